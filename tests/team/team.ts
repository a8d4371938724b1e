// Developers with clones and tokens of their own, for the tests of a team server's client side.
import type { TestContext } from "node:test";
import type { OriginRepository } from "../support/origin.ts";
import { Sandbox } from "../support/sandbox.ts";
import type { TeamServer } from "../support/server.ts";

export const shop = {
  ".gitignore": "build/\n__pycache__\n.pytest_cache\n",
  "pytest.ini": "[pytest]\npythonpath = .\naddopts = -rA\n",
  "cart.py": "def total(items):\n    return sum(items)\n",
  "mail.py": "def send():\n    pass\n",
  "checkout.py": "from cart import total\n\n\ndef pay(items):\n    return total(items)\n",
  "tests/test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total([]) == 0\n",
  "tests/test_mail.py": "from mail import send\n\n\ndef test_send():\n    send()\n",
};

export const callerOfTotal = (name: string): string => `from cart import total\n\n\ndef ${name}():\n    total([])\n`;

export async function createToken(server: TeamServer, name: string, ...grants: string[]): Promise<string> {
  return (await server.json<{ secret: string }>("token", "create", name, "--grant", ...grants)).secret;
}

/** A sandbox whose commands ask the server. Its project is a clone of `origin`, or else empty. */
export function developer(t: TestContext, server: TeamServer, token: string, origin?: OriginRepository): Sandbox {
  const box = new Sandbox(t, {});
  origin?.cloneInto(box.project);
  Object.assign(box.env, server.variables(token));
  return box;
}

/** Flags that make a command index and answer by itself. */
export const locally = ["--server", "", "--no-daemon"];
