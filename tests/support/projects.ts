// Source trees that the tests index.
import type { Files } from "./sandbox.ts";

export const shop = {
  "shop/__init__.py": "",
  "shop/prices.py": `def apply_discount(price, percent):
    """Lowers a price by a percentage."""
    return price * (100 - percent) / 100
`,
  "shop/cart.py": `from shop.prices import apply_discount


class Cart:
    def total(self):
        return apply_discount(10, 5)


def checkout():
    return Cart().total()
`,
  "tests/test_cart.py": `from shop.cart import checkout


def test_checkout():
    assert checkout() > 0
`,
} satisfies Files;

/** Each of `files` modules has `functions` functions, and all of them call `hub`. */
export function manyCallers(files: number, functions: number): Files {
  const tree: Files = { "hub.py": "def hub(value):\n    return value\n" };
  for (let file = 0; file < files; file++) {
    let text = "from hub import hub\n";
    for (let i = 0; i < functions; i++) text += `\ndef caller_${file}_${i}():\n    return hub(${i})\n`;
    tree[`module_${file}.py`] = text;
  }
  return tree;
}
