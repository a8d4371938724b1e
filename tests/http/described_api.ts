// A client that knows the REST API only from its OpenAPI description, and holds the server to it.
import assert from "node:assert/strict";
import { Ajv2020 } from "ajv/dist/2020.js";

type Schema = Record<string, unknown>;
type Content = { "application/json": { schema: Schema } };
export type Input = Record<string, unknown>;

interface Operation {
  operationId: string;
  parameters?: { name?: string; schema?: Schema }[];
  requestBody?: { content: Content };
  responses: { "200": { content: Content } };
}
interface Description {
  servers: { url: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

export class DescribedApi {
  /** The ids of the operations that have not yet succeeded. */
  readonly untried = new Set<string>();
  private readonly operations = new Map<string, Operation & { method: string; url: string }>();
  private readonly ajv = new Ajv2020({ strict: false });
  private readonly headers: Record<string, string>;

  constructor(text: string, origin: string, token: string) {
    const description = JSON.parse(text) as Description;
    for (const [route, methods] of Object.entries(description.paths)) {
      for (const [method, operation] of Object.entries(methods)) {
        const url = origin + description.servers[0].url + route;
        this.operations.set(operation.operationId, { ...operation, method, url });
        this.untried.add(operation.operationId);
      }
    }
    // Responses may gain members, but the description must then gain them too.
    for (const schema of Object.values(description.components.schemas)) {
      if (schema.properties) schema.additionalProperties = false;
    }
    this.ajv.addSchema({ components: description.components }, "api");
    this.headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  }

  /** A call that must succeed. Its input and its answer must fit the description. */
  async call<T = Input>(id: string, { repo, ...input }: Input = {}): Promise<T> {
    const operation = this.operation(id);
    const properties = (operation.parameters ?? []).flatMap(({ name, schema }) => (name ? [[name, schema]] : []));
    const query = { type: "object", properties: Object.fromEntries(properties) as Schema, additionalProperties: false };
    this.assertFits(operation.requestBody?.content["application/json"].schema ?? query, input, id);
    const response = await this.send(id, { repo, ...input });
    const answer: unknown = await response.json();
    assert.equal(response.status, 200, `${id}: ${JSON.stringify(answer)}`);
    this.assertFits(operation.responses["200"].content["application/json"].schema, answer, id);
    this.untried.delete(id);
    return answer as T;
  }

  async assertFails(id: string, input: Input, status: number, message: RegExp): Promise<void> {
    const response = await this.send(id, input);
    const answer = (await response.json()) as { error: { message: string } };
    this.assertFits({ $ref: "#/components/schemas/Failure" }, answer, id);
    assert.match(answer.error.message, message);
    assert.equal(response.status, status, answer.error.message);
  }

  send(id: string, { repo, ...input }: Input): Promise<Response> {
    const { method, url } = this.operation(id);
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries({ repo, ...(method === "get" ? input : {}) })) {
      for (const item of [value ?? []].flat()) query.append(name, `${item as string}`);
    }
    const body = method === "get" ? undefined : JSON.stringify(input);
    return fetch(`${url}?${query.toString()}`, { method, headers: this.headers, body });
  }

  private operation(id: string) {
    const operation = this.operations.get(id);
    assert.ok(operation, `the description has no operation ${id}`);
    return operation;
  }

  private assertFits(schema: Schema, value: unknown, id: string): void {
    const fits = this.ajv.validate(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')) as Schema, value);
    assert.ok(fits, `${id}: ${this.ajv.errorsText()} in ${JSON.stringify(value).slice(0, 300)}`);
  }
}
