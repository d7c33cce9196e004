"""A small application in three languages, and edits to it that each change some answer from afar."""

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "",
    "shop/pay.py": """
        class Card:
            def charge(self): ...
            def fee(self): ...
            def handle(self, kind):
                return kind
        class Cash:
            def charge(self): ...
    """,
    "shop/wallet.py": """
        from shop.pay import Card, Cash
        def preferred() -> Card: ...
        def untyped():
            return Card()
        class Wallet:
            def __init__(self):
                first = Card()
                self.method = first
                self.spare = None
        class Gift(Card): ...
    """,
    "shop/kinds.py": "from shop.pay import Card as Usual\n",
    "shop/current.py": "from shop.wallet import preferred\nchosen = preferred()\n",
    "shop/orders.py": """
        from shop.current import chosen
        from shop.wallet import untyped
        def by_variable():
            chosen.charge()
        def idle():
            return 0
        def by_result():
            untyped().charge()
        def settle(method):
            method.charge()
    """,
    "shop/held.py": """
        from shop.kinds import Usual
        from shop.pay import Cash
        from shop.wallet import Gift, Wallet
        def stock(wallet: Wallet):
            return wallet
        def by_spare():
            Wallet().spare.charge()
        def by_field(wallet: Wallet):
            wallet.method.charge()
        def by_heir(gift: Gift):
            gift.charge()
        def by_alias(usual: Usual):
            usual.charge()
    """,
    "shop/api.py": """
        from fastapi import APIRouter, FastAPI
        from shop import orders, pay
        router = APIRouter(prefix="/orders")
        @router.post("/{id}/pay")
        def pay_order(id):
            orders.settle(pay.Card())
        @router.post("/{id}/cancel")
        def cancel_order(id): ...
        app = FastAPI()
        app.include_router(router)
    """,
    "shop/makers/__init__.py": "from .cards import *\nfrom .cash import *\n",
    "shop/makers/cards.py": "from shop.pay import Card\ndef make() -> Card: ...\n",
    "shop/makers/cash.py": "from shop.pay import Cash\n__all__ = ['other']\ndef make() -> Cash: ...\ndef other(): ...\n",
    "shop/makers/user.py": "from . import make\nmake().fee()\n",
    "web/factory.js": 'import { Grid, List } from "./shapes";\n/** @returns {List} */\nexport function made() {}\n',
    "web/user.js": 'import { made } from "./factory";\nmade().draw();\n',
    "templates/order.html": "<p>{{ card.fee }}</p>\n",
    "tests/urls.py": 'PAY = "/orders/1/pay"\n',
    "tests/test_api.py": """
        from tests.urls import PAY
        def test_nothing():
            pass
        def test_pay(client):
            client.post(PAY)
    """,
    "tsconfig.json": '{"compilerOptions": {"allowJs": true, "paths": {"#view": ["./web/list.ts"]}}}',
    "web/shapes.ts": "export class List { draw() {} }\nexport class Grid { draw() {} }\n",
    "web/list.ts": 'import { Grid, List } from "./shapes";\nexport function view() { return new List(); }\n',
    "web/grid.ts": 'import { Grid } from "./shapes";\nexport function view() { return new Grid(); }\n',
    "web/page.ts": 'import { view } from "#view";\nexport function show() { view().draw(); }\n',
    "go.mod": "module example.com/shop\n\ngo 1.21\n",
    "book/kinds.go": "package book\n\ntype Day struct{}\ntype Year struct{}\n\nfunc (Day) Close() {}\nfunc (Year) Close() {}\n",
    "book/open.go": "package book\n\nfunc Open() (period Day) { return }\n",
    "book/end.go": "package book\n\nfunc End() { Open().Close() }\n",
}
PYTHON = ["Card.charge", "Cash.charge", "Card.fee", "pay_order", "cancel_order"]
SYMBOLS = [*PYTHON, "List.draw", "Day.Close"]
# Each is a file, a text in it and what replaces that. With no old text the file is new, and with no new one it goes.
EDITS = {
    "a declared result": ("shop/wallet.py", "-> Card", "-> Cash"),
    "a result that only flow sees": ("shop/wallet.py", "return Card()", "return Cash()"),
    "a field by way of a local": ("shop/wallet.py", "first = Card()", "first = Cash()"),
    "lines that move the rest": (
        "shop/orders.py",
        "():\n    chosen.",
        "():\n    print(1)\n    print(2)\n    chosen.",
    ),
    "lines that move a request": ("tests/test_api.py", "    pass\n", "    client = None\n    del client\n"),
    "a call of a word that the file has": ("shop/orders.py", "    return 0\n", "    return chosen.charge()\n"),
    "a store in another function": ("shop/held.py", "    return wallet\n", "    wallet.spare = Cash()\n"),
    "a lookup by a built name": ("shop/pay.py", "        return kind\n", '        getattr(self, "char" + kind)()\n'),
    "a base": ("shop/wallet.py", "Gift(Card)", "Gift(Cash)"),
    "an import that is handed on": ("shop/kinds.py", "Card as", "Cash as"),
    "a list of exports": ("shop/makers/cash.py", "['other']", "['make']"),
    "an import that is added": (
        "shop/makers/__init__.py",
        "cash import *\n",
        "cash import *; from .cash import make\n",
    ),
    "a type in a comment": ("web/factory.js", "{List}", "{Grid}"),
    "an argument in another file": ("shop/api.py", "pay.Card()", "pay.Cash()"),
    "a route's prefix": ("shop/api.py", '"/orders"', '"/bills"'),
    "a constant in a URL": ("tests/urls.py", "/pay", "/cancel"),
    "a template": ("templates/order.html", "card.fee", "card.charge"),
    "a new template": ("templates/bill.html", "", "{{ card.fee }}\n"),
    "a new caller": ("shop/more.py", "", "from shop.pay import Cash\ndef more():\n    Cash().charge()\n"),
    "a package that shadows a module": ("shop/kinds/__init__.py", "", "from shop.pay import Cash as Usual\n"),
    "a file that goes": ("shop/current.py", FILES["shop/current.py"], None),
    "an inferred result in TypeScript": ("web/list.ts", "new List", "new Grid"),
    "a tsconfig": ("tsconfig.json", "list.ts", "grid.ts"),
    "a result in Go": ("book/open.go", "period Day", "period Year"),
}


def toggle(repo, name):
    """Makes an edit, or undoes it."""
    path, old, new = EDITS[name]
    file = repo.root / path
    if not old or new is None:
        file.unlink() if file.exists() else repo.write({path: old or new})
    elif file.exists():
        repo.edit(path, *((old, new) if old in file.read_text() else (new, old)))


def answers(bridge, symbols=SYMBOLS):
    found = bridge.references(symbols, limit=0), bridge.tests(symbols, limit=0), bridge.impact(symbols, limit=0)
    return [(answer.results, answer.gaps) for answer in found]
