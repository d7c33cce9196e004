"""What a framework hands to the code that asks for it. No framework is installed."""

RIVALS = "class Card:\n    def pay(self): ...\nclass Debt:\n    def pay(self): ...\n"

APP = """
    from typing import Annotated
    from fastapi import APIRouter, Depends, FastAPI
    def user(): ...
    class Paging:
        def __init__(self): ...
    class Guard:
        def __call__(self): ...
    guard = Guard()
    User = Annotated[str, Depends(user)]
    checks = [Depends(user)]
    app, plain = FastAPI(), APIRouter()
    admin = APIRouter(dependencies=checks)
    inner = APIRouter()
    late = APIRouter()
    @app.get("/alias")
    def by_alias(who: User): ...
    @app.get("/default")
    def by_default(who=Depends(user), page: Paging = Depends()): ...
    @app.get("/decorator", dependencies=[Depends(dependency=user), Depends(guard)])
    def by_decorator(page: Annotated[Paging, Depends()]): ...
    @admin.get("/router")
    def by_router(): ...
    @inner.get("/inner")
    def by_outer_router(): ...
    @late.get("/included")
    def by_inclusion(): ...
    class View:
        who: str = Depends(user)
        @plain.get("/attribute")
        def by_attribute(self):
            return self.who
    @app.get("/open")
    def public(): ...
    admin.include_router(inner)
    app.include_router(admin)
    app.include_router(late, dependencies=[Depends(user)])
"""


def injected(repo, selector):
    rows = repo.result("callers", selector, limit=0).callers
    return {
        row.caller.partition("::")[2] for row in rows if row.through == "injection" and row.confidence != "possible"
    }


def test_depends_in_each_form(repo):
    repo.write({"app.py": APP})
    routes = {route.pattern for route in repo.result("impact", "app.py::user").routes}
    assert routes == {"/alias", "/default", "/decorator", "/router", "/inner", "/included", "/attribute"}
    assert not repo.result("callers", "app.py::user").unseen
    assert injected(repo, "Paging.__init__") == {"by_default", "by_decorator"}
    assert injected(repo, "Guard.__call__") == {"by_decorator"}
    assert [row.callee for row in repo.result("callees", "by_alias").callees] == ["app.py::user"]


def test_a_provider_gives_its_value(repo):
    repo.check_callers("Card.pay", RIVALS + """\
from fastapi import Depends
def card():
    yield Card()
def debt():
    return Debt()
def view(first=Depends(card), second=Depends(debt)):
    first.pay()  # dispatch
    second.pay()
""")  # fmt: skip


def test_the_nearest_fixture_gives_its_value(repo):
    fixtures = """
        import pytest
        from kinds import Card
        @pytest.fixture
        def card():
            yield Card()
        @pytest.fixture(name="means")
        def make_means(card):
            return card
    """
    far = """
        import pytest
        from kinds import Debt
        def test_one(means):
            means.pay()  # dispatch
        @pytest.mark.parametrize("card", [Debt()])
        def test_two(card):
            card.pay()  # possible
    """
    near = """
        import pytest
        from kinds import Debt
        @pytest.fixture
        def means():
            return Debt()
        def test_one(means):
            means.pay()
    """
    repo.check_callers("Card.pay", {"kinds.py": RIVALS, "conftest.py": fixtures, "test_a.py": far, "test_b.py": near})
