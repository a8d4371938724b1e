// Makes src/api/schema.ts from the REST API's OpenAPI description:
//
//   node clients/dashboard/generate_schema.ts openapi.json
//
// It covers the routes that the sources name, and the types that those need.
import * as fs from "node:fs";
import * as path from "node:path";

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: string[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

type Body = { content: { "application/json": { schema: Schema } } };

interface Operation {
  operationId: string;
  parameters?: { name?: string; schema?: Schema }[];
  requestBody?: Body;
  responses: { 200: Body };
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation | undefined> | undefined>;
  components: { schemas: Record<string, Schema> };
}

const sources = path.join(import.meta.dirname, "src");
export const schemaFile = path.join(sources, "api/schema.ts");

function usedRoutes(): string[] {
  const files = fs
    .readdirSync(sources, { recursive: true, encoding: "utf8" })
    .map((name) => path.join(sources, name));
  const texts = files
    .filter((file) => /\.tsx?$/.test(file) && file !== schemaFile)
    .map((file) => fs.readFileSync(file, "utf8"));
  return [...new Set(texts.flatMap((text) => text.match(/(?<=")(GET|POST) \/[a-z/]+(?=")/g) ?? []))].sort();
}

/** Query parameters such as "window.limit" become nested objects. */
function parametersAsObject({ parameters = [] }: Operation): Schema {
  const root: Schema = { properties: {} };
  for (const { name, schema } of parameters) {
    if (!name || !schema) continue;
    const names = name.split(".");
    const last = names.pop()!;
    names.reduce((object, inner) => (object.properties![inner] ??= { properties: {} }), root).properties![
      last
    ] = schema;
  }
  return root;
}

export function generateSchema({ paths, components }: OpenApi): string {
  const declarations = new Map<string, string>();
  const membersOf = ({ properties = {}, required = [] }: Schema) =>
    Object.entries(properties).map(
      ([name, value]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(value)}`,
    );

  function declare(name: string, schema: Schema): string {
    if (declarations.has(name)) return name;
    declarations.set(name, "");
    const members = membersOf(schema).map((member) => `  ${member};\n`);
    const choices = schema.enum?.map((value) => `\n  | "${value}"`).join("");
    const alias = () => (schema.properties ? " Record<string, never>" : (choices ?? ` ${typeOf(schema)}`));
    declarations.set(
      name,
      members.length > 0
        ? `export interface ${name} {\n${members.join("")}}`
        : `export type ${name} =${alias()};`,
    );
    return name;
  }

  function typeOf(schema: Schema): string {
    const { $ref, type, items, additionalProperties: values, oneOf = schema.anyOf } = schema;
    if ($ref) return declare(path.basename($ref), components.schemas[path.basename($ref)]);
    if (oneOf) return oneOf.map(typeOf).join(" | ");
    if (Array.isArray(type)) return type.map((each) => typeOf({ type: each })).join(" | ");
    if (schema.enum) return schema.enum.map((value) => `"${value}"`).join(" | ");
    if (schema.properties) return `{ ${membersOf(schema).join("; ")} }`;
    if (items) return `${typeOf(items)}[]`;
    if (type === "object")
      return `Record<string, ${typeof values === "object" ? typeOf(values) : "unknown"}>`;
    return type === "integer" ? "number" : (type ?? "unknown");
  }

  const routes = usedRoutes().map((route) => {
    const [method, address] = route.split(" ");
    const operation = paths[address]?.[method.toLowerCase()];
    if (!operation) throw new Error(`The dashboard calls ${route}, which the API does not have.`);
    const { operationId: id, requestBody, responses } = operation;
    const request = requestBody
      ? typeOf(requestBody.content["application/json"].schema)
      : declare(`${id[0].toUpperCase()}${id.slice(1)}Request`, parametersAsObject(operation));
    return `  "${route}": { request: ${request}; response: ${typeOf(responses[200].content["application/json"].schema)} };\n`;
  });
  const types = [...declarations.keys()].sort().map((name) => declarations.get(name));
  return `// Made by generate_schema.ts. Do not edit.\n\nexport interface Routes {\n${routes.join("")}}\n\n${types.join("\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename) {
  fs.writeFileSync(schemaFile, generateSchema(JSON.parse(fs.readFileSync(process.argv[2], "utf8"))));
}
