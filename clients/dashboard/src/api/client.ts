// Calls the REST API, with the caller's token and in the current repository.
import { currentRoute } from "../app/route.ts";
import { token } from "../app/settings.ts";
import { Store } from "../app/store.ts";
import type { Routes } from "./schema.ts";

export type Route = keyof Routes;
export type RequestOf<R extends Route> = Routes[R]["request"];
export type ResponseOf<R extends Route> = Routes[R]["response"];

export class ApiError extends Error {
  /** The name of a gRPC code, such as "NOT_FOUND". */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Whether the same call may well succeed later. */
export const isPassing = (error: Error): boolean =>
  error instanceof ApiError && ["UNREACHABLE", "UNAVAILABLE", "RESOURCE_EXHAUSTED"].includes(error.code);

/** The last token that the server did not accept. */
export const refusedToken = new Store<string | undefined>(undefined);

function addParameters(query: URLSearchParams, name: string, value: unknown): void {
  if (value === undefined || value === "") return;
  if (Array.isArray(value)) {
    for (const item of value) addParameters(query, name, item);
  } else if (typeof value === "object" && value !== null) {
    for (const [key, item] of Object.entries(value))
      addParameters(query, name ? `${name}.${key}` : key, item);
  } else {
    query.append(name, String(value));
  }
}

export interface CallOptions {
  signal?: AbortSignal;
  /** In place of the current repository. Empty for none. */
  repo?: string;
  /** In place of the stored token. */
  secret?: string;
}

export async function call<R extends Route>(
  route: R,
  request: RequestOf<R>,
  { signal, repo = currentRoute().params.repo, secret = token.value }: CallOptions = {},
): Promise<ResponseOf<R>> {
  const [method, path] = route.split(" ");
  const query = new URLSearchParams();
  addParameters(query, "", method === "GET" ? { repo, ...request } : { repo });
  const headers: Record<string, string> = secret ? { Authorization: `Bearer ${secret}` } : {};
  if (method !== "GET") headers["Content-Type"] = "application/json";
  const body = method === "GET" ? undefined : JSON.stringify(request);

  const response = await fetch(`api/v1${path}?${query}`, { method, headers, body, signal }).catch(() => {
    throw new ApiError("UNREACHABLE", "The server does not answer. Check that it is still running.");
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  if (response.status === 401 && secret === token.value) refusedToken.set(secret);
  throw new ApiError(
    answer?.error?.code ?? "UNKNOWN",
    answer?.error?.message ?? `The server answered with status ${response.status}.`,
  );
}

/** Runs a tool as an agent would, and throws if the tool fails. */
export async function callTool(tool: string, args: Record<string, unknown>, options?: CallOptions) {
  const result = await call("POST /tools/call", { tool, arguments: args }, options);
  if (result.errorCode) throw new ApiError("TOOL_FAILED", result.text);
  return result;
}
