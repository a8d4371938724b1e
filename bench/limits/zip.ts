// Writes ZIP archives, for DOCX files of any shape.
import { crc32, deflateRawSync } from "node:zlib";

/** Little-endian numbers, each with its width in bytes. */
function pack(...fields: [value: number, width: number][]): Buffer {
  return Buffer.concat(
    fields.map(([value, width]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );
}

export function zip(files: Record<string, string | Buffer>): Buffer {
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const packed = deflateRawSync(content, { level: 1 });
    const sizes = pack([crc32(content), 4], [packed.length, 4], [Buffer.byteLength(content), 4], [name.length, 2], [0, 2]);
    const common = Buffer.concat([pack([20, 2], [0, 2], [8, 2], [0, 4]), sizes]);
    const entry = Buffer.concat([pack([0x04034b50, 4]), common, Buffer.from(name), packed]);
    const place = pack([0, 6], [0, 4], [offset, 4]);
    directory.push(Buffer.concat([pack([0x02014b50, 4], [20, 2]), common, place, Buffer.from(name)]));
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = pack([0x06054b50, 4], [0, 4], [entries.length, 2], [entries.length, 2], [listing.length, 4], [offset, 4], [0, 2]);
  return Buffer.concat([...entries, listing, end]);
}
