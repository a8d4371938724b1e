// The least of a gRPC client: enough to see whether a port lets a call in.
import * as http2 from "node:http2";

export const OK = 0;
export const INVALID_ARGUMENT = 3;
export const NOT_FOUND = 5;
export const UNAUTHENTICATED = 16;

/** The status of a call with an empty request, or "no connection". */
export function statusOf(
  url: string,
  method: string,
  metadata: Record<string, string> = {},
  tls: http2.SecureClientSessionOptions = {},
): Promise<number | "no connection"> {
  return new Promise((resolve) => {
    const session = http2.connect(url, tls).on("error", () => resolve("no connection"));
    const headers = { ":method": "POST", ":path": method, "content-type": "application/grpc", te: "trailers" };
    const settle = (fields: http2.IncomingHttpHeaders) => fields["grpc-status"] && resolve(Number(fields["grpc-status"]));
    const call = session.request({ ...headers, ...metadata }).on("response", settle).on("trailers", settle);
    call.on("error", () => {}).on("close", () => (resolve("no connection"), session.destroy()));
    call.resume().end(Buffer.alloc(5));
  });
}
