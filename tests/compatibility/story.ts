// What happens to a tiny bakery in the stored data folders: on a laptop, and on a team server.
// stored_data.test.ts expects this of every format's folder, so add to it and change nothing.
import * as fs from "node:fs";
import * as path from "node:path";
import type { Sandbox } from "../support/sandbox.ts";
import type { TeamServer } from "../support/server.ts";

/** Gives the variables under which a process that starts now finds its clock at that moment. */
export type Clock = (moment: string) => Record<string, string>;

const prices = (name: string, result: string) => `PRICES = {"rye": 310, "wheat": 280}


def ${name}(loaf: str) -> int:
    """The price of one loaf, in cents."""
    return ${result}
`;

const orders = (name: string) => `from bakery.prices import ${name}


class Order:
    def __init__(self, loaves: list[str]):
        self.loaves = loaves

    def total(self) -> int:
        return sum(${name}(loaf) for loaf in self.loaves)
`;

const opening = { "bakery/prices.py": prices("price_of", "PRICES[loaf]"), "bakery/orders.py": orders("price_of") };
const lenient = { "bakery/prices.py": prices("price_of", "PRICES[loaf.lower()]") };
const renamed = { "bakery/prices.py": prices("unit_price", "PRICES[loaf.lower()]"), "bakery/orders.py": orders("unit_price") };
const delivery = { "web/fee.ts": "export function deliveryFee(miles: number): number {\n  return 50 * miles;\n}\n" };

const handbook = (hour: string) => `# Handbook

## Opening

The shop opens at ${hour}.

## Crumbs

Yesterday's loaves become crumbs. Crème brûlée is sold on Fridays.
`;

const conversation = `[2025-03-03 06:00] Baker: The sourdough starter needs feeding twice a day.
[2025-03-03 06:02] Driver: The van leaves at seven, so pack the crates before that.
`;

const taxNote = "Prices include tax, because the till cannot add it.";

const fact = (head: string, type: string, tail: string, since: string) =>
  ["store", "--head-text", head, "--type", type, "--tail-text", tail, "--valid-from", since, "--source", "rota"];

interface Written {
  items: { id: string }[];
}

export async function workOnLaptop(box: Sandbox, clock: Clock): Promise<void> {
  let now = "";
  const turnTo = (moment: string) => Object.assign(box.env, clock((now = moment)));
  // Git and the file system keep the real time, so what they wrote is dated by hand.
  const run = (...args: string[]) => {
    for (const file of fs.readdirSync(box.project, { recursive: true, encoding: "utf8" })) {
      const place = path.join(box.project, file);
      if (fs.statSync(place).mtime.getTime() > Date.parse(now) + 60_000) fs.utimesSync(place, new Date(now), new Date(now));
    }
    return box.ask("--no-daemon", ...args);
  };
  const know = async (...args: string[]) => (JSON.parse(await run("knowledge", ...args, "--json")) as Written).items[0].id;
  const commit = (files: Record<string, string>, subject: string) => {
    box.write(files);
    box.commit(subject, now);
    return run("index");
  };
  const checkOut = (...args: string[]) => box.git(["checkout", ...args], { GIT_COMMITTER_DATE: now });

  turnTo("2024-10-01T09:00Z");
  box.git(["init", "-b", "main", "--template="]);
  box.git(["remote", "add", "origin", "https://example.com/acme/bakery.git"]);
  box.git(["config", "user.name", "Baker"]);
  await commit(opening, "Open the bakery");
  await run("mark", "opening");

  turnTo("2025-03-03T09:00Z");
  await commit(lenient, "Take any case");
  await know("store", taxNote, "--about", "price_of", "--source", "review");
  await know(...fact("Ovens", "OWNED_BY", "Morning shift", "2024-01-01"));
  const mistake = await know(...fact("Rye flour", "SUPPLIED_BY", "North Mill", "2024-06-01"));
  const kept = await know("store", "Proofing room", "--type", "Place", "--properties", '{"celsius": 27}');
  const twin = await know("store", "Warm room", "--type", "Place");
  const secret = await know("store", "The safe opens with 4711.");
  box.write({ "docs/handbook.md": handbook("seven") });
  await know("add", "docs/handbook.md");
  await know("ingest-conversation", conversation, "--source", "morning-chat");

  turnTo("2025-03-05T09:00Z");
  await commit({ ...renamed, "docs/handbook.md": handbook("six") }, "Rename price_of");
  await run("mark", "renamed");
  await know("add", "docs/handbook.md");
  await know(...fact("Ovens", "OWNED_BY", "Night shift", "2025-02-01"));
  await run("knowledge", "retract", mistake);
  await know(...fact("Rye flour", "SUPPLIED_BY", "South Mill", "2024-06-01"));
  await run("knowledge", "resolve", "--merge", kept, twin);
  await run("knowledge", "erase", secret);

  turnTo("2025-03-06T09:00Z");
  checkOut("-b", "delivery");
  await commit(delivery, "Charge for delivery");
  await run("mark", "with-delivery");
  fs.writeFileSync(path.join(box.root, "graph.json"), await run("export"));
  await run("import", path.join(box.root, "graph.json"), "imported");

  turnTo("2025-03-07T09:00Z");
  checkOut("main");
  box.write({ "bakery/stamps.py": "def free_loaf(stamps: int) -> bool:\n    return stamps >= 10\n" });
  await run("mark", "draft");
  box.write({ "bakery/stamps.py": "def free_loaf(stamps: int) -> bool:\n    return stamps >= 12\n" });
  await run("relations", "unit_price");
  fs.rmSync(path.join(box.project, "bakery/stamps.py"));
  await run("call", "codebase", '{"action": "configure", "projectAction": "add"}');
}

export interface Secrets {
  valid: string;
  expired: string;
  revoked: string;
}

/** The server is still running afterwards. */
export async function workOnServer(server: TeamServer, clock: Clock, backup: string): Promise<Secrets> {
  const [process] = server.processes;
  const restartAt = async (moment: string) => {
    await process.stop();
    Object.assign(process.env, clock(moment));
    await server.start();
  };
  const token = async (principal: string, grant: string, expires: string) =>
    (await server.ask("token", "create", principal, "--grant", grant, "--expires", expires)).trim();
  const name = "acme/bakery";
  const origin = server.origin.create(name, opening);
  origin.git(["commit", "--amend", "--reset-author", "-m", "Open the bakery"], datedAt("2024-10-01T09:00Z"));

  await restartAt("2024-10-01T10:00Z");
  await server.ask("repo", "add", origin.url, "--name", name, "--branch", "deliver*", "--wait");

  await restartAt("2024-10-02T10:00Z");
  origin.commit(lenient, "Take any case", "2024-10-02T09:00Z");
  await server.ask("repo", "sync", name, "--wait");

  // On stopping, it finds that the first commit has expired, and keeps only how its symbols changed.
  await restartAt("2025-03-03T10:00Z");
  const secrets = {
    valid: await token("baker", "acme/*:write", "never"),
    expired: await token("apprentice", "acme/bakery:read", "1d"),
    revoked: await token("driver", "acme/bakery:read", "never"),
  };
  await server.ask("token", "revoke", secrets.revoked);
  await server.askTool("knowledge", { action: "store", text: taxNote, about: ["price_of"] }, secrets.valid);
  await server.ask("knowledge", "store", "Nobody deploys on a market day.", "--team");

  await restartAt("2025-03-05T10:00Z");
  origin.commit(renamed, "Rename price_of", "2025-03-05T09:00Z");
  origin.git(["checkout", "-b", "delivery"], datedAt("2025-03-05T09:30Z"));
  origin.commit(delivery, "Charge for delivery", "2025-03-05T09:30Z");
  origin.git(["checkout", "main"]);
  await server.ask("repo", "sync", name, "--wait");
  await server.ask("mark", "mine");
  fs.writeFileSync(path.join(server.root, "spring.json"), await server.ask("export"));
  await server.ask("import", "spring.json");
  await server.ask("backup", backup);
  await server.ask("knowledge", "store", "The backup lacks this.", "--team");
  return secrets;
}

const datedAt = (moment: string) => ({ GIT_AUTHOR_DATE: moment, GIT_COMMITTER_DATE: moment });
