// What a change to a JSON Schema breaks. An input may come to accept more, and an output to say more.
import { isDeepStrictEqual } from "node:util";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  additionalProperties?: Schema | boolean;
  [keyword: string]: unknown;
}

export type Flow = "input" | "output";

const PROSE = ["description", "title", "examples", "deprecated"];
const STRUCTURE = ["$ref", "type", "enum", "properties", "required", "items", "additionalProperties"];

/** Whether each type that `narrow` allows, `wide` does too. */
function coversTypes(wide: Schema, narrow: Schema): boolean {
  if (!wide.type || !narrow.type) return !wide.type;
  const allowed = [wide.type].flat();
  return [narrow.type].flat().every((type) => allowed.includes(type) || (type === "integer" && allowed.includes("number")));
}

/** The same for any other keyword. One that is no bound must stay as it is, or be absent from the wider schema. */
function coversKeyword(keyword: string, wide: unknown, narrow: unknown): boolean {
  if (isDeepStrictEqual(wide, narrow)) return true;
  if (keyword === "default" || keyword === "contentEncoding") return false;
  if (typeof wide !== "number" || typeof narrow !== "number") return wide === undefined;
  return keyword.startsWith("min") ? wide < narrow : keyword.startsWith("max") && wide > narrow;
}

/** A reference is not followed: it must keep its name, which generated clients use. */
export function* schemaBreaks(where: string, flow: Flow, before: Schema, now: Schema): Generator<string> {
  const [wide, narrow] = flow === "input" ? [now, before] : [before, now];
  const changed = (key: string) => `${where}: ${key} was ${JSON.stringify(before[key])}, and is now ${JSON.stringify(now[key])}`;
  if (before.$ref !== now.$ref) return yield changed("$ref");
  if (!coversTypes(wide, narrow)) return yield changed("type");
  for (const keyword of new Set([...Object.keys(before), ...Object.keys(now)])) {
    if (PROSE.includes(keyword) || STRUCTURE.includes(keyword)) continue;
    if (!coversKeyword(keyword, wide[keyword], narrow[keyword])) yield changed(keyword);
  }

  // An output may gain values too.
  if (wide.enum && !narrow.enum) yield changed("enum");
  for (const value of before.enum ?? []) if (now.enum && !now.enum.includes(value)) yield `${where} has lost the value ${value}`;

  for (const [name, property] of Object.entries(before.properties ?? {})) {
    if (!now.properties?.[name]) yield `${where}.${name} is gone`;
    else yield* schemaBreaks(`${where}.${name}`, flow, property, now.properties[name]);
  }
  for (const name of wide.required ?? []) {
    if (narrow.required?.includes(name) || (flow === "output" && !now.properties?.[name])) continue;
    yield `${where}.${name} ${flow === "input" ? "is now required" : "may now be missing"}`;
  }

  if (flow === "input" && now.additionalProperties === false && before.additionalProperties !== false) {
    yield `${where} no longer takes other members`;
  }
  for (const part of ["items", "additionalProperties"] as const) {
    const [inner, innerNow] = [before[part] ?? {}, now[part] ?? {}];
    if (typeof inner !== "object" || typeof innerNow !== "object" || !(before[part] || now[part])) continue;
    yield* schemaBreaks(`${where}[]`, flow, inner, innerNow);
  }
}
