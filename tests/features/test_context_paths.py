"""`context` lays a task out from its entry points."""

import pytest

from bridge.base.tokens import estimate

pytestmark = pytest.mark.usefixtures("no_model")

APPLICATION = {
    "app/routes.py": """
        from fastapi import APIRouter

        from app import service

        router = APIRouter(prefix="/api/recipes")

        @router.post("/from-url")
        def import_recipe(url: str):
            page = service.download(url)
            return service.save(service.scrape(page))

        @router.delete("/{slug}")
        def drop_one(slug: str):
            return service.erase(slug)

        @router.get("/{slug}")
        def one(slug: str):
            return slug
    """,
    "app/service.py": """
        from app.storage import Table

        def download(address):
            return address

        def scrape(page):
            return {"page": page}

        def save(row):
            return Table().insert(row)

        def erase(slug):
            return slug
    """,
    "app/storage.py": """
        class Table:
            def insert(self, row):
                return row
    """,
    "app/migrations/0002_recipe_url.py": """
        def import_recipe_url_into_database():
            return "recipe url imported into the database"
    """,
    "app/schema_gen.py": """
        # This file was automatically generated.
        def import_recipe_from_url():
            return "recipe imported from a url"
    """,
    "web/api.ts": """
        export async function addByLink(url: string) {
          return fetch("/api/recipes/from-url", { method: "POST", body: url });
        }
    """,
}
TASK = "how does a recipe imported from a URL end up in the database"


@pytest.fixture
def kitchen(repo):
    return repo.write(APPLICATION)


def path_of(result, number=1):
    steps = (one for one in result.symbols if one.place and one.place.path == number)
    return [(one.id.partition("::")[2], one.place.depth) for one in steps]


def test_a_path_runs_from_the_client_down_to_storage_in_call_order(kitchen):
    result = kitchen.result("context", TASK, budget=4000)
    assert path_of(result) == [
        ("addByLink", -1),
        ("import_recipe", 0),
        ("download", 1),
        ("scrape", 1),
        ("save", 1),
        ("Table", 2),
        ("Table.insert", 2),
    ]
    client, entry = result.symbols[:2]
    assert (client.role, entry.role, entry.place.ways) == ("client", "entry", ("POST /api/recipes/from-url",))
    assert "service.save(" in entry.source
    assert (client.id, entry.id) in {(edge.caller, edge.callee) for edge in result.edges}


def test_generated_code_and_migrations_take_nothing_unless_asked_for(kitchen):
    paths = {one.path for one in kitchen.result("context", TASK).symbols}
    assert not paths & {"app/schema_gen.py", "app/migrations/0002_recipe_url.py"}
    asked = kitchen.result("context", "the migration that adds a recipe's url")
    assert "app/migrations/0002_recipe_url.py" in {one.path for one in asked.symbols}


def test_the_text_says_each_call_once(kitchen, run):
    lines = [line for line in run("context", TASK)[1].splitlines() if not line[0].isdigit()]
    assert lines[1:8] == [
        "path 1: POST /api/recipes/from-url",
        "web/api.ts:1 addByLink (client)",
        "app/routes.py:8 import_recipe",
        "> app/service.py:3 download",
        "> service.py:6 scrape",
        "> service.py:9 save",
        ">> app/storage.py:1 Table",
    ]
    assert not any("import_recipe ->" in line for line in lines)


def test_the_method_tells_handlers_apart_whose_names_say_nothing(kitchen):
    kitchen.edit("app/routes.py", "import_recipe", "create_one")
    assert path_of(kitchen.result("context", "remove a recipe"))[:2] == [("drop_one", 0), ("erase", 1)]


def test_a_request_s_validators_and_a_record_that_is_handed_on_are_on_the_path(repo):
    repo.write({"app.py": """
        from fastapi import FastAPI
        from pydantic import BaseModel, field_validator
        app = FastAPI()
        class Titled(BaseModel):
            @field_validator("title")
            def not_empty(cls, title): ...
            def shout(self): ...
        class NoteIn(Titled): ...
        class NoteRow:
            def __init__(self): ...
        class Refused(Exception):
            def __init__(self): ...
        def insert(table, values): ...
        @app.post("/notes")
        def create_note(note: NoteIn):
            try:
                return insert(NoteRow, note)
            except Refused:
                return None
    """})  # fmt: skip
    steps = [("create_note", 0), ("Titled.not_empty", 1), ("NoteRow.__init__", 1), ("insert", 1)]
    assert path_of(repo.result("context", "create a note")) == steps


def test_the_best_hit_comes_first_where_a_handler_only_mentions_the_task(kitchen):
    kitchen.write({"app/guard.py": 'def verify_token(token):\n    """Checks that a token is signed."""\n'})
    kitchen.edit("app/routes.py", "    return slug\n", "    return slug  # needs no token\n")
    first, *rest = kitchen.result("context", "how is a token checked", budget=4000).symbols
    assert (first.name, first.place, first.cut_lines) == ("verify_token", None, 0)
    assert "one" in [one.name for one in rest if one.role == "entry"]


def test_a_task_about_other_code_gets_no_path(kitchen):
    kitchen.write({"app/units.py": "def grams_to_ounces(grams):\n    return grams / 28.35\n"})
    result = kitchen.result("context", "convert grams to ounces")
    assert [(one.name, one.place) for one in result.symbols] == [("grams_to_ounces", None)]


@pytest.mark.parametrize(
    ("path", "text", "entry"),
    [
        ("cli.py", "import click\n@click.command()\ndef purge_carts():\n    sweep()\n", "purge_carts"),
        (
            "shop/management/commands/purge_carts.py",
            "class Command:\n    help = 'Deletes old carts'\n    def handle(self):\n        sweep()\n",
            "Command.handle",
        ),
    ],
)
def test_a_command_is_an_entry_point(repo, path, text, entry):
    repo.write({path: f"from broom import sweep\n{text}", "broom.py": "def sweep(): ...\n"})
    result = repo.result("context", "purge the old carts")
    assert path_of(result) == [(entry, 0), ("sweep", 1)]
    assert [one.place.ways for one in result.symbols if one.role == "entry"] == [("command",)]


def test_a_long_handler_keeps_its_calls_in_under_a_quarter_of_the_budget(kitchen):
    filler = "".join(f"    value_{number} = len(slug) + {number}\n" for number in range(300))
    kitchen.edit("app/routes.py", "    return service.erase(slug)", f"{filler}    return service.erase(slug)")
    (entry,) = (
        one for one in kitchen.result("context", "remove a recipe", budget=2000).symbols if one.name == "drop_one"
    )
    parts = [entry, *entry.excerpts]
    text = "\n".join(part.source for part in parts)
    assert "def drop_one" in text
    assert "service.erase(slug)" in text
    assert estimate(text) < 2000 / 4
    lines = (kitchen.root / "app/routes.py").read_text().split("\n")
    for part in parts:
        assert part.source.split("\n") == lines[part.first_line - 1 :][: part.source.count("\n") + 1]


def test_the_scope_holds_for_every_step(kitchen):
    result = kitchen.result("context", TASK, exclude=["web", "app/storage.py"])
    assert [name for name, _ in path_of(result)] == ["import_recipe", "download", "scrape", "save"]
