// Asks a laptop's data folder or a server, through public commands and routes only.
import { type LocalUi, startUi } from "../http/support.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { TeamServer } from "../support/server.ts";
import type { Ask } from "./answers.ts";

/** The server fetches from nowhere, and shows audit entries for a century. */
export const serverVariables = { CODELORE_POLL_INTERVAL: "0", CODELORE_AUDIT_RETENTION_DAYS: "36500" };

async function bodyOf(response: Response): Promise<unknown> {
  if (!response.ok) throw new Error(`${response.url}: ${await response.text()}`);
  return response.json();
}

export function askLaptop(box: Sandbox): Ask & { stop(): Promise<unknown> } {
  let ui: Promise<LocalUi> | undefined;
  const ask: Ask = async (question) => {
    if (typeof question !== "string") return box.json(...question);
    const { origin, token } = await (ui ??= startUi(box));
    return bodyOf(await fetch(`${origin}/api/v1/${question}`, { headers: { authorization: `Bearer ${token}` } }));
  };
  const stop = async () => {
    await (await ui)?.stop();
    ui = undefined;
    await box.ask("stop");
  };
  return Object.assign(ask, { stop });
}

export function askServer(server: TeamServer): Ask {
  return async (question) => (typeof question === "string" ? bodyOf(await server.fetch(`/api/v1/${question}`)) : server.json(...question));
}
