// Just enough of Kafka's protocol to do to a topic what Codelore never would.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";

const [PRODUCE, CREATE_TOPICS] = [0, 19];

function int(bytes: number, value: number): Buffer {
  const whole = Buffer.alloc(8);
  whole.writeBigInt64BE(BigInt(value));
  return whole.subarray(8 - bytes);
}

const text = (value: string) => Buffer.concat([int(2, value.length), Buffer.from(value)]);
const sized = (...parts: Buffer[]) => Buffer.concat([int(4, Buffer.concat(parts).length), ...parts]);

function crc32c(bytes: Buffer): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc;
}

/** Gives the response, without its size and correlation id. */
async function request(broker: string, api: number, version: number, ...body: Buffer[]): Promise<Buffer> {
  const [host, port] = broker.split(":");
  const socket = connect(Number(port), host);
  socket.write(sized(int(2, api), int(2, version), int(4, 1), text("test"), ...body));
  const [response] = (await once(socket, "data")) as [Buffer];
  socket.destroy();
  return response.subarray(8);
}

/** Appends a value of under 50 bytes. */
export async function append(broker: string, topic: string, partition: number, value: Buffer): Promise<void> {
  // Lengths within a record are zigzag varints, so 1 stands for a null key.
  const record = Buffer.from([0, 0, 0, 1, 2 * value.length, ...value, 0]);
  const [now, noProducer] = [int(8, Date.now()), [int(8, -1), int(2, -1), int(4, -1)]];
  const checked = Buffer.concat([int(2, 0), int(4, 0), now, now, ...noProducer, int(4, 1), int(1, 2 * record.length), record]);
  const batch = sized(int(8, 0), sized(int(4, -1), int(1, 2), int(4, crc32c(checked)), checked));
  const where = [int(4, 1), text(topic), int(4, 1), int(4, partition)];
  const response = await request(broker, PRODUCE, 3, int(2, -1), int(2, -1), int(4, 30_000), ...where, batch);
  assert.equal(response.readInt16BE(Buffer.concat(where).length), 0);
}

/** With one partition, and the broker's default settings. */
export async function createTopic(broker: string, topic: string): Promise<void> {
  const layout = [int(4, 1), int(2, 1), int(4, 0), int(4, 0)];
  const response = await request(broker, CREATE_TOPICS, 2, int(4, 1), text(topic), ...layout, int(4, 30_000), int(1, 0));
  assert.equal(response.readInt16BE(8 + text(topic).length), 0);
}
