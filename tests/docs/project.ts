// A project that has every symbol and file that the docs and --help give as an example.
import { pdf } from "../documents/support.ts";
import type { Files } from "../support/sandbox.ts";

const document = pdf([[[72, 700, "Sessions follow at most thirty redirects."]]]);

export const project: Files = {
  ".gitignore": "node_modules/\n",
  "src/db.py": "def save(row):\n    return row\n",
  "src/app.py": "from src.db import save\n\ndef create_app():\n    return save(1)\n\ndef main():\n    return create_app()\n",
  "src/cart.py": "class Cart:\n    def total(self):\n        return 1\n\n    def amount(self):\n        return 2\n",
  "src/sessions.py": "class Session:\n    def send(self):\n        return self.retry()\n\n    def retry(self):\n        return 1\n",
  "tests/test_cart.py": "from src.cart import Cart\n\ndef test_total():\n    assert Cart().total()\n",
  "package.json": '{"name": "app", "dependencies": {"zod": "^3.0.0"}}',
  "docs/design.pdf": document,
  "docs/spec.pdf": document,
  "docs/adr/0007-use-jwt.md": "# Use JWT\n\nWe decided to use JWT.\n",
  "docs/decisions/0001-cents.md": "# Cents\n\nWe keep prices in cents.\n",
  "standup.txt": "Lead: We ship on Friday.\nTester: The build is green.\n",
  "facts.jsonl": '{"text": "Payments", "type": "Team"}\n',
};

/** What git does not bring. */
export const installed: Files = {
  "node_modules/zod/package.json": '{"name": "zod", "version": "3.0.0", "types": "index.d.ts"}',
  "node_modules/zod/index.d.ts": "export declare function parseAsync(text: string): void;\n",
};

export const home: Files = {
  "Downloads/postmortem.pdf": document,
  ".claude.json": "{}",
  ".config/fish/completions/other.fish": "",
  ".zfunc/_other": "",
  "backups/README": "",
  "src/shop/main.py": "",
};
