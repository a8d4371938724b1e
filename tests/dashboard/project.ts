// The source tree that the tests of the dashboard and of its maps look at.
import type { Files } from "../support/sandbox.ts";

/** It would run a script and show a picture, were it ever taken for HTML. */
export const markup = `<img src=x onerror="document.title='ran'">`;

export const prices = `def apply_discount(price, percent):
    """Lowers a price by a percentage."""
    return price * (100 - percent) / 100


def round_price(price):
    return round(price, 2)
`;

const handlers = Array.from(
  { length: 25 },
  (_, i) => `def handle_order_number_${i}():\n    return checkout()\n`,
);

export const store = {
  "README.md": "# Store\n",
  "docs/guide.md": "# Guide\n",
  "logo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]),
  "store/billing/prices.py": prices,
  "store/billing/methods.py": `class Method:
    def charge(self, amount):
        return amount


class Card(Method):
    def charge(self, amount):
        return amount + 1
`,
  "store/orders/cart.py": `from store.billing.methods import Method
from store.billing.prices import apply_discount, round_price


class Cart:
    def total(self):
        return round_price(apply_discount(10, 5))

    def pay(self, method: Method):
        return method.charge(self.total())


def checkout():
    return Cart().total()
`,
  "store/web/api/v1/handlers.py": `from store.orders.cart import checkout\n\n\n${handlers.join("\n\n")}`,
  [`store/odd/${markup}.py`]: `def odd():\n    """${markup} """\n    return 1\n`,
  "tests/test_cart.py": `from store.orders.cart import checkout


def test_checkout():
    assert checkout() > 0
`,
} satisfies Files;
