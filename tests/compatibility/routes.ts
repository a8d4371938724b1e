// What a change to the REST API's OpenAPI description breaks.
import { isDeepStrictEqual } from "node:util";
import { type Flow, type Schema, schemaBreaks } from "./schemas.ts";

interface Part {
  $ref?: string;
  required?: boolean;
}
interface Parameter extends Part {
  name?: string;
  in?: string;
  schema?: Schema;
}
interface Body extends Part {
  content?: Record<string, { schema: Schema }>;
  headers?: Record<string, Part>;
}
export interface Operation {
  operationId: string;
  parameters?: Parameter[];
  requestBody?: Body;
  responses: Record<string, Body>;
  security?: unknown;
}
export interface OpenApi {
  servers: unknown;
  security: unknown;
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> } & Record<string, Record<string, object>>;
}

function resolved<T extends Part>(api: OpenApi, part: T): T {
  const [kind, name] = part.$ref?.split("/").slice(2) ?? [];
  return part.$ref ? (api.components[kind][name] as T) : part;
}

class Comparison {
  readonly breaks = new Set<string>();
  private readonly compared = new Set<string>();
  private readonly released: OpenApi;
  private readonly present: OpenApi;

  constructor(released: OpenApi, present: OpenApi) {
    this.released = released;
    this.present = present;
  }

  operation(route: string, before: Operation, now: Operation): void {
    if (before.operationId !== now.operationId) this.breaks.add(`${route} is no longer named ${before.operationId}`);
    if (!isDeepStrictEqual(before.security ?? this.released.security, now.security ?? this.present.security)) {
      this.breaks.add(`${route} takes other credentials`);
    }
    this.schema(`${route} parameters`, "input", parametersOf(this.released, before), parametersOf(this.present, now));
    if (now.requestBody?.required && !before.requestBody?.required) this.breaks.add(`${route} now requires a body`);
    this.body(`${route} body`, "input", before.requestBody ?? {}, now.requestBody ?? {});
    for (const [status, response] of Object.entries(before.responses)) {
      this.body(`${route} response ${status}`, "output", response, now.responses[status] ?? {});
    }
  }

  private body(where: string, flow: Flow, given: Body, givenNow: Body): void {
    const [before, now] = [resolved(this.released, given), resolved(this.present, givenNow)];
    for (const [type, { schema }] of Object.entries(before.content ?? {})) {
      if (!now.content?.[type]) this.breaks.add(`${where} as ${type} is gone`);
      else this.schema(where, flow, schema, now.content[type].schema);
    }
    for (const header of Object.keys(before.headers ?? {})) {
      if (!now.headers?.[header]) this.breaks.add(`${where} has lost the header ${header}`);
    }
  }

  /** Also compares each named schema that `before` refers to, once for each flow. */
  private schema(where: string, flow: Flow, before: Schema, now: Schema): void {
    for (const each of schemaBreaks(where, flow, before, now)) this.breaks.add(each);
    for (const [, name] of JSON.stringify(before).matchAll(/"\$ref":"#\/components\/schemas\/(\w+)"/g)) {
      if (this.compared.has(`${flow} ${name}`)) continue;
      this.compared.add(`${flow} ${name}`);
      const named = this.present.components.schemas[name];
      if (named) this.schema(name, flow, this.released.components.schemas[name], named);
      else this.breaks.add(`the schema ${name} is gone`);
    }
  }
}

/** As the members of one object. */
function parametersOf(api: OpenApi, operation: Operation): Schema {
  const parameters = (operation.parameters ?? []).map((parameter) => resolved(api, parameter));
  const nameOf = (parameter: Parameter) => (parameter.in === "query" ? parameter.name! : `${parameter.name} (${parameter.in})`);
  return {
    properties: Object.fromEntries(parameters.map((parameter) => [nameOf(parameter), parameter.schema ?? {}])),
    required: parameters.filter((parameter) => parameter.required).map(nameOf),
  };
}

export function routeBreaks(released: OpenApi, present: OpenApi): Iterable<string> {
  const comparison = new Comparison(released, present);
  if (!isDeepStrictEqual(released.servers, present.servers)) comparison.breaks.add("the API's address has changed");
  for (const [address, methods] of Object.entries(released.paths)) {
    for (const [method, before] of Object.entries(methods)) {
      const [route, now] = [`${method.toUpperCase()} ${address}`, present.paths[address]?.[method]];
      if (now) comparison.operation(route, before, now);
      else comparison.breaks.add(`${route} is gone`);
    }
  }
  return comparison.breaks;
}
