// A gRPC client that knows only what a server's reflection tells it. Messages are in their JSON form.
import * as http2 from "node:http2";
import {
  create,
  createFileRegistry,
  type DescMethod,
  type FileRegistry,
  fromBinary,
  fromJson,
  type JsonObject,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { type FileDescriptorProto, FileDescriptorProtoSchema, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

const CODES = (
  "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED " +
  "RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED"
).split(" ");

// Fields of the reflection service's request, and of its response.
const [FILE_BY_NAME, FILE_WITH_SYMBOL, LIST_SERVICES] = [3, 4, 7];
const [FILES_ANSWER, SERVICES_ANSWER] = [4, 6];

export const codeName = (code: number): string => CODES[code];

export interface Reply<Message = JsonObject> {
  /** Such as "OK" or "NOT_FOUND". */
  code: string;
  error: string;
  messages: Message[];
  trailers: http2.IncomingHttpHeaders;
}

export interface OpenCall {
  send(message: Uint8Array): void;
  end(): void;
  cancel(): void;
  reply: Promise<Reply<Uint8Array>>;
}

export class GrpcClient {
  private readonly session: http2.ClientHttp2Session;
  private registry: FileRegistry = createFileRegistry();
  /** Those that reflection lists, as "GraphService.Explore". */
  readonly listed: string[] = [];

  private readonly reflectionHeaders: Record<string, string>;

  private constructor(address: string, reflectionHeaders: Record<string, string>) {
    this.reflectionHeaders = reflectionHeaders;
    this.session = http2.connect(`http://${address}`, { maxSessionMemory: 500 }).on("error", () => {});
  }

  static async connect(address: string, reflectionHeaders: Record<string, string> = {}): Promise<GrpcClient> {
    const client = new GrpcClient(address, reflectionHeaders);
    const [list] = await client.reflect(LIST_SERVICES, "*", SERVICES_ANSWER);
    const services = fieldsOf(list, 1).map((service) => Buffer.from(fieldsOf(service, 1)[0]).toString());
    const ours = services.filter((name) => name.startsWith("codelore."));
    await client.learn(ours);
    for (const name of ours) {
      const service = client.registry.getService(name)!;
      client.listed.push(...service.methods.map((method) => `${service.name}.${method.name}`));
    }
    return client;
  }

  private async learn(services: string[]): Promise<void> {
    const files = new Map<string, FileDescriptorProto>();
    const add = async (file: FileDescriptorProto) => {
      for (const name of file.dependency) if (!files.has(name)) await fetch(FILE_BY_NAME, name);
      if (!files.has(file.name)) files.set(file.name, file);
    };
    const fetch = async (field: number, name: string) => {
      const [found] = await this.reflect(field, name, FILES_ANSWER);
      if (found === undefined) throw new Error(`the server does not know ${name}`);
      await add(fromBinary(FileDescriptorProtoSchema, fieldsOf(found, 1)[0]));
    };
    for (const name of services) await fetch(FILE_WITH_SYMBOL, name);
    for (const file of files.values()) file.messageType.forEach(addJsonNames);
    this.registry = createFileRegistry(create(FileDescriptorSetSchema, { file: [...files.values()] }));
  }

  /** For a name such as "GraphService.Explore". */
  method(name: string): DescMethod {
    const [service, method] = name.split(".");
    const found = this.registry.getService(`codelore.v1.${service}`)?.methods.find((each) => each.name === method);
    if (found === undefined) throw new Error(`no method ${name}`);
    return found;
  }

  encode(name: string, request: JsonObject): Uint8Array {
    const { input } = this.method(name);
    return toBinary(input, fromJson(input, request));
  }

  /** A list of requests is a stream. */
  async call(name: string, request: JsonObject | JsonObject[], headers: Record<string, string> = {}): Promise<Reply> {
    const call = this.open(name, headers);
    for (const each of [request].flat()) call.send(this.encode(name, each));
    call.end();
    const reply = await call.reply;
    const { output } = this.method(name);
    return {
      ...reply,
      messages: reply.messages.map((bytes) => toJson(output, fromBinary(output, bytes)) as JsonObject),
    };
  }

  /** `name` may also be a whole path. */
  open(name: string, headers: Record<string, string> = {}): OpenCall {
    const stream = this.session.request({
      ":method": "POST",
      ":path": name.startsWith("/") ? name : `/codelore.v1.${name.replace(".", "/")}`,
      "content-type": "application/grpc",
      te: "trailers",
      ...headers,
    });
    const chunks: Buffer[] = [];
    const trailers: http2.IncomingHttpHeaders = {};
    const reply = new Promise<Reply<Uint8Array>>((resolve) => {
      const finish = () => {
        const error = decodeURIComponent(String(trailers["grpc-message"] ?? ""));
        resolve({ code: codeName(Number(trailers["grpc-status"] ?? 1)), error, messages: unframe(chunks), trailers });
      };
      stream.on("response", (given) => Object.assign(trailers, given));
      stream.on("trailers", (given) => Object.assign(trailers, given));
      stream.on("data", (chunk: Buffer) => chunks.push(chunk));
      stream.on("end", finish).on("close", finish).on("error", finish);
    });
    return {
      send(message) {
        const header = Buffer.alloc(5);
        header.writeUInt32BE(message.length, 1);
        stream.write(Buffer.concat([header, message]));
      },
      end: () => stream.end(),
      // Unlike close(), this does not end the stream in good order first.
      cancel: () => stream.destroy(new Error("cancelled")),
      reply,
    };
  }

  close(): void {
    this.session.destroy();
  }

  private async reflect(field: number, value: string, answerField: number): Promise<Uint8Array[]> {
    const call = this.open("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", this.reflectionHeaders);
    call.send(new BinaryWriter().tag(field, WireType.LengthDelimited).string(value).finish());
    call.end();
    return fieldsOf((await call.reply).messages[0], answerField);
  }
}

/** Reflection leaves out the JSON names that follow the usual rule. */
function addJsonNames(message: FileDescriptorProto["messageType"][number]): void {
  for (const field of message.field) field.jsonName ||= field.name.replace(/_(.)/g, (_, c: string) => c.toUpperCase());
  message.nestedType.forEach(addJsonNames);
}

function fieldsOf(message: Uint8Array, wanted: number): Uint8Array[] {
  const found: Uint8Array[] = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [field, type] = reader.tag();
    if (field === wanted) found.push(reader.bytes());
    else reader.skip(type);
  }
  return found;
}

function unframe(chunks: Buffer[]): Uint8Array[] {
  const messages: Uint8Array[] = [];
  for (let rest = Buffer.concat(chunks); rest.length >= 5;) {
    const end = 5 + rest.readUInt32BE(1);
    messages.push(rest.subarray(5, end));
    rest = rest.subarray(end);
  }
  return messages;
}
