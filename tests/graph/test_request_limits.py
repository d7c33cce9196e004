"""With any limit lowered, a request only becomes `possible`, or the answer has a gap."""

import ast
import importlib
import itertools
from pathlib import Path

import pytest

import bridge

PACKAGE = Path(bridge.__file__).parent
AREAS = ("graph/http/**/*.py", "syntax/routes/*.py", "features/check/re*s.py", "features/check/links.py")
LIMITS = [
    (
        ".".join(["bridge", *path.relative_to(PACKAGE).with_suffix("").parts]).removesuffix(".__init__"),
        node.targets[0].id,
    )
    for area in AREAS
    for path in sorted(PACKAGE.glob(area))
    for node in ast.parse(path.read_bytes()).body
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant) and type(node.value.value) is int
] + [("bridge.base.limits", "NESTING_DEPTH")]


def api(count):
    routes = "".join(f'@app.get("/api/r{n}")\ndef h{n}(): ...\n' for n in range(count))
    return {"server/app.py": f"from fastapi import FastAPI\napp = FastAPI()\n{routes}"}


def requested(repo):
    return [row.clients + row.tests for row in repo.result("routes", limit=0).routes]


def test_any_number_of_wrappers(repo):
    layers = "".join(f"def w{n + 1}(path):\n    return w{n}(path)\n" for n in range(9))
    source = f'import requests\ndef w0(path):\n    return requests.get(path)\n{layers}def use():\n    w9("/api/r0")  # dispatch\n'
    repo.check_callers("h0", api(1) | {"client.py": source})


@pytest.mark.parametrize(
    ("export", "imported"), [("export", "{ call as go }"), ("export default", "go")], ids=["alias", "default"]
)
def test_any_number_of_urls_through_a_wrapper_under_another_name(repo, export, imported):
    users = {f"web/u{n}.js": f'import {imported} from "./c.js";\ngo("/api/r{n}");\n' for n in range(35)}
    repo.write(api(35) | users | {"web/c.js": f"{export} function call(path) {{ return fetch(path); }}\n"})
    assert requested(repo) == [1] * 35


def test_namesakes_hide_no_call_of_a_wrapper(repo):
    files = {f"other{n}.py": "def load(name): ...\n" for n in range(5)}
    files["client.py"] = 'import requests\ndef load(name):\n    requests.get("/api/" + name)\nload("r0")  # dispatch\n'
    repo.check_callers("h0", api(1) | files)


def test_a_client_of_many_classes_behind_one_factory(repo):
    parts = "".join(f'export class P{n} extends Part {{ path = "/api/r{n}"; }}\n' for n in range(30))
    made = "".join(f"store(new P{n}(axios));\n" for n in range(30))
    client = f"""import axios from "axios";
class Part {{
  constructor(client) {{ this.client = client; }}
  one(id) {{ return this.client.get(this.path + id); }}
}}
{parts}function store(part) {{ return {{ load() {{ return part.one(""); }} }}; }}
class Files extends Part {{ grab(url) {{ return this.client.get(url); }} }}
const files = new Files(axios);
export function download() {{ files.grab(`/api/${{window.kind}}/${{window.name}}/raw`); files.grab(window.chosen); }}
{made}"""
    repo.write(api(30) | {"web/a.js": client})
    answer = repo.bridge.callers(["h0", "h29"])
    assert (answer.gaps, repo.bridge.routes().gaps) == ((), ())
    assert [{row.path for row in one.callers} for one in answer.results] == [{"web/a.js"}] * 2


def test_any_number_of_cases(repo):
    cases = ", ".join(f'("/api/r{n}", 200)' for n in range(15))
    test = f'import pytest\n@pytest.mark.parametrize("url, code", [{cases}])\ndef test_it(client, url, code):\n    client.get(url)\n'
    assert requested(repo.write(api(15) | {"test_it.py": test})) == [1] * 15


def test_any_number_of_routes_that_an_unknown_word_may_mean(repo):
    assert requested(repo.write(api(9) | {"web/a.js": "fetch(`/api/${window.kind}`);\n"})) == [1] * 9


def test_long_declarations_and_long_sums(repo):
    options = "".join(f"  option{n}: {{ n: {n} }},\n" for n in range(60))
    repo.write({
        "server/app.js": f'const fastify = require("fastify")();\nfunction save() {{}}\n'
        f'fastify.route({{\n  method: "POST", url: "/api/save",\n{options}  handler: save }});\n',
        "web/a.js": f'send({{ // dispatch\n{options}  url: "/api/save", method: "POST" }});\n',
        "a_test.rb": 'post "/api" + "/save"' + ' + ""' * 20 + " # dispatch\n",
    })  # fmt: skip
    assert repo.callers("save") == repo.marked()


def test_what_a_wrapper_sends_whatever_it_is_given_is_not_its_callers_request(repo):
    source = """
        import requests
        def post(url, body):
            requests.post(url, json=body)
        def notify(event):
            post("/hooks/chat", event)
        def report(event):
            notify(event)
    """
    repo.write(api(1) | {"client.py": source})
    assert [row.line for row in repo.result("routes", unserved=True).requests] == [5]


SHOP = {
    "server/words.py": 'ROOT = "/api"\nSHOP = ROOT + "/shop"\n',
    "server/app.py": """
        from fastapi import APIRouter, FastAPI
        from server.words import SHOP
        app, outer, inner = FastAPI(), APIRouter(prefix=SHOP), APIRouter()
        FIRST = "/or"
        ORDERS = FIRST + "ders"
        @inner.get(ORDERS)
        def orders(): ...
        @inner.get("/orders/latest")
        def latest(): ...
        @inner.get("/orders/{id}")
        def order(id): ...
        outer.include_router(inner)
        app.include_router(outer, prefix="/v1")
        app.include_router(outer, prefix="/v2")
    """,
    "paths.py": 'BASE = "/v2/api/shop"\ndef one(id):\n    return f"{BASE}/orders/{id}"\n',
    "test_shop.py": """
        from paths import BASE, one
        def send(client, path):
            return client.get(BASE + path)
        def send_again(client, path):
            return send(client, path)
        class Page:
            def __init__(self, path):
                self.path = path
            def show(self, client):
                return client.get(self.path)
        def test_all(client):
            send_again(client, "/orders")
            send(client, "/orders/1")
            client.get(one("latest"))
            client.get("/v1/api/shop/orders")
            Page("/v1/api/shop/orders/2").show(client)
    """,
    "shop_test.rb": 'BASE = "/v1/api"\nget BASE + "/shop" + "/orders"\n',
}


def test_a_lowered_limit_only_demotes_a_row_or_leaves_a_gap(repo, monkeypatch):
    edits = itertools.count()

    def answers():
        # Nothing that was worked out under other limits may be reused.
        repo.write({path: f"{repo.root.joinpath(path).read_text()}# {next(edits)}\n" for path in SHOP})
        answer = repo.bridge.callers(["orders", "latest", "order"], limit=0)
        rows = {(one.query, row.path, row.line): row.confidence for one in answer.results for row in one.callers}
        return rows, answer.complete

    repo.write(SHOP)
    whole, is_complete = answers()
    assert is_complete
    assert len(whole) == 6
    for value in (0, 1):
        for module, name in LIMITS:
            if (name, value) == ("_FILES_PER_TURN", 0):  # A step, and no limit.
                continue
            with monkeypatch.context() as patch:
                patch.setattr(importlib.import_module(module), name, value)
                rows, is_complete = answers()
            assert all(whole.get(key) == level for key, level in rows.items() if level != "possible"), (name, value)
            assert not is_complete or rows.keys() >= whole.keys(), (module, name, value)


def test_a_call_that_was_cut_is_a_gap_only_for_the_routes_that_it_may_go_to(repo, monkeypatch):
    monkeypatch.setattr("bridge.graph.http.requests.finding._MOST_IN_FULL", 0)
    source = api(1)["server/app.py"] + '@app.get("/pages/home")\ndef home(): ...\ndef helper(): ...\n'
    repo.write({"server/app.py": source, "web/a.js": 'const load = (name) => fetch(`/api/${name}`);\nload("r0");\n'})
    assert [repo.bridge.callers(name).complete for name in ("h0", "home", "helper")] == [False, True, True]
