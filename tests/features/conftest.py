from pathlib import Path

import pytest

from bridge.front.cli import main

STORE = {
    "shop/__init__.py": "",
    "shop/tax.py": '''
        RATE = 0.2

        def tax_of(amount):
            """The value added tax on an amount."""
            return amount * RATE
    ''',
    "shop/orders.py": """
        from shop.tax import tax_of

        class Order:
            def __init__(self, prices):
                self.prices = prices

            def total(self):
                subtotal = sum(self.prices)
                return subtotal + tax_of(subtotal)
    """,
    "shop/payments.py": '''
        from shop.orders import Order
        from shop.tax import tax_of

        def retryFailedCharge(order: Order, attempts=3):
            """Tries the card again after the bank declined it."""
            for _ in range(attempts):
                order.total()

        def refund(order: Order):
            return order.total() - tax_of(1)
    ''',
    "shop/mail.py": """
        def send_newsletter(subscribers):
            # Bounced addresses are dropped.
            return [address for address in subscribers if "@" in address]
    """,
    "tests/test_payments.py": """
        from shop.orders import Order
        from shop.payments import refund

        def test_refund_returns_the_money():
            assert refund(Order([1]))
    """,
}


@pytest.fixture
def no_model(tmp_path, monkeypatch):
    """Whatever model the developer has installed stays out of these tests. Python's server needs no data folder."""
    monkeypatch.setenv("CODEBRIDGE_DATA", str(tmp_path / "data"))


@pytest.fixture
def store(repo):
    return repo.write(STORE)


@pytest.fixture
def run(repo, capfd):
    """The exit code, output and errors of a command about the repository."""

    def run(command, *arguments):
        where = [] if command == "embeddings" else ["--root", str(repo.root), "--no-daemon"]
        code = main([command, *where, *map(str, arguments)])
        return code, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def downloads(pytestconfig):
    """Kept between runs, so that models are downloaded once."""
    return Path(pytestconfig.cache.mkdir("downloads"))


@pytest.fixture(scope="session")
def tokenizer_file(downloads):
    from bridge.front.benchmark.tokenizer import DEFAULT
    from bridge.front.models import download as hub

    if not (file := downloads / "tokenizer.json").exists():
        hub.download(DEFAULT, file.name, file)
    return file


@pytest.fixture(scope="session")
def count_tokens(tokenizer_file):
    from bridge.front.benchmark.tokenizer import token_counter

    return token_counter(str(tokenizer_file))
