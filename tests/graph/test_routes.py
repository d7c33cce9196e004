import shutil
from pathlib import Path

import pytest

from bridge import UsageError
from bridge.base import verbs
from bridge.front.text import page
from bridge.syntax.routes.frameworks import frameworks

FIXTURES = Path(__file__).parents[2] / "fixtures" / "routes"


@pytest.fixture
def app(repo):
    def copy(name):
        shutil.copytree(FIXTURES / name, repo.root, dirs_exist_ok=True)
        return repo

    return copy


def lines(routes):
    return [f"{route.method} {route.pattern} {route.handler}" for route in routes]


@pytest.mark.parametrize("framework", frameworks().values(), ids=lambda framework: framework.file)
def test_every_route_of_a_small_application(app, framework):
    answer = app(framework.file).bridge.routes()
    routes = answer.results[0].routes
    expected = (FIXTURES / framework.file / "routes.txt").read_text().splitlines()
    assert answer.complete == all("${" not in line for line in expected), answer.gaps
    assert [f"{line} {route.confidence}" for line, route in zip(lines(routes), routes, strict=True)] == expected
    assert {route.framework for route in routes} == {framework.name}


@pytest.mark.parametrize(
    ("name", "question", "patterns"),
    [
        ("django", "https://example.com/shop/orders/17?page=2#top", ["/shop/orders/<int:pk>/"]),
        ("django", "/shop/orders/new/", ["/shop/orders/new/"]),
        ("django", "/archive/2024/", ["/archive/(?P<year>[0-9]{4})/"]),
        ("django", "/archive/24/", []),
        ("django", "/shop/files/a/b.txt", ["/shop/files/<path:name>"]),
        ("django", "DELETE /api/carts/3/", ["/api/carts/<pk>/"]),
        ("django", "orders", ["/shop/orders/<int:pk>/", "/shop/orders/new/"]),
        ("django", "/shop/orders/<int:pk>/", ["/shop/orders/<int:pk>/"]),
        ("rails", "get /orders/search", ["/orders/search", "/orders/:id"]),
        ("rails", "POST /help/a/b", ["(/:locale)/help/*topic"]),
        ("rails", "POST /de/help/a", ["(/:locale)/help/*topic"]),
        ("laravel", "POST localhost:8000/staff/old/orders", ["/staff/old/orders/{order?}"]),
        ("aspnet", "/api/Orders/7", ["/api/Orders/{id:int}"]),
        ("aspnet", "/api/orders/pay", ["/api/Orders/Pay"]),
    ],
)
def test_a_url_or_a_part_finds_its_patterns(app, name, question, patterns):
    assert [route.pattern for route in app(name).bridge.routes(question).results[0].routes] == patterns


@pytest.mark.parametrize(
    ("name", "selector", "expected"),
    [
        ("flask", "show", ["GET /api/v1/orders/<int:id> shop/orders.py::show"]),
        ("flask", "create_app", []),
        ("django", "order", ["ANY /shop/orders/<int:pk>/ shop/views.py::order"]),
        ("django", "Checkout.post", ["POST /shop/orders/new/ shop/views.py::Checkout.post"]),
        ("django", "CartViewSet.list", ["GET /api/carts/ shop/views.py::CartViewSet.list"]),
        ("express", "remove", ["DELETE /users/:id controller.js::remove"]),
        ("express", "authenticate", []),
        ("rails", "pay", ["POST /orders/:id/pay app/controllers/orders_controller.rb::OrdersController.pay"]),
    ],
)
def test_callers_of_a_handler_shows_its_route(app, name, selector, expected):
    assert lines(app(name).bridge.callers(selector).results[0].routes) == expected


def test_a_namesake_of_a_handler_has_no_route(app):
    repo = app("django").write({"other.py": "def report(): ...\n"})
    assert repo.result("callers", "other.py::report").routes == ()


def test_impact_reaches_routes_through_named_and_inline_handlers(repo):
    repo.write({
        "app.js": """
            const app = require("express")();
            function rate() {}
            function quote() { rate(); }
            app.get("/quote", quote);
            app.get("/rate", () => rate());
            app.get("/ping", () => {});
        """,
    })  # fmt: skip
    assert sorted(lines(repo.result("impact", "rate").routes)) == ["GET /quote app.js::quote", "GET /rate app.js"]


def test_an_edited_prefix_shows_at_once(app):
    repo = app("flask")
    assert repo.result("routes", "/api/v1/orders/1").total == 1
    base = repo.root / "shop/base.py"
    base.write_text(base.read_text().replace("/v1", "/v2"))
    assert [repo.result("routes", f"/api/{version}/orders/1").total for version in ("v1", "v2")] == [0, 1]


def test_a_prefix_that_cannot_be_read_is_shown_as_unknown(repo):
    repo.write({
        "app.py": """
            import os, flask
            api = flask.Blueprint("api", __name__, url_prefix=os.environ["ROOT"])
            @api.get("/ping")
            def ping(): ...
        """,
    })  # fmt: skip
    (route,) = repo.bridge.routes("/any/where/ping").results[0].routes
    assert repo.bridge.routes("/ping").results[0].routes == (route,)
    assert (route.pattern, route.confidence) == ('/${os.environ["ROOT"]}/ping', "possible")


def test_includes_that_loop_end_and_a_lost_one_is_a_gap(repo):
    repo.write({
        "root.py": 'urlpatterns = [path("", include("a"))]\n',
        "a.py": 'urlpatterns = [path("b/", include("b")), path("gone/", include("a.missing"))]\n',
        "b.py": 'def view(): ...\nurlpatterns = [path("a/", include("a")), path("end", view)]\n',
    })  # fmt: skip
    answer = repo.bridge.routes()
    assert lines(answer.results[0].routes) == ["ANY /b/end b.py::view"]
    assert any("a.missing at a.py:1" in gap.detail for gap in answer.gaps)


def test_without_its_server_a_handler_is_found_by_its_import_and_the_answer_says_so(app):
    repo = app("django")
    repo.configure('[servers.ty]\ncommand = ["no-such-server"]')
    answer = repo.bridge.routes("/shop/orders/1/")
    assert [(route.handler, route.confidence) for route in answer.results[0].routes] == [
        ("shop/views.py::order", "possible")
    ]
    assert [gap.reason for gap in answer.gaps] == ["server_missing"]


def test_routes_are_narrowed_paged_and_owned(app):
    repo = app("flask").write({"CODEOWNERS": "shop/ @shop\n"})
    result = repo.result("routes", within="shop", limit=1, owners=True)
    assert (result.total, [(route.path, route.owners) for route in result.routes]) == (
        2,
        [("shop/orders.py", ("@shop",))],
    )


def test_a_pattern_that_is_too_long_is_refused(repo):
    with pytest.raises(UsageError, match="1000"):
        repo.bridge.routes("/a" * 1000)


def test_the_text_groups_routes_by_file(app):
    text = page(app("django").bridge.routes("/shop/"), verbs.Routes(pattern="/shop/")).text()
    assert text.splitlines()[1:3] == ["shop/urls.py", "  9 ANY /shop/  TemplateView (possible)"]


def test_a_minified_bundle_is_not_read_for_routes(repo):
    source = 'const app = require("express")(); app.get("/ping", () => {});'
    repo.write({"app.js": source, "bundle.js": source + "app.x = 1;" * 1000})
    assert [route.path for route in repo.result("routes").routes] == ["app.js"]


def test_a_placeholder_is_not_filled_from_a_variable_of_the_same_name(repo):
    repo.write({
        "Keys.java": """
            @RequestMapping("${server.prefix}")
            class Keys { String prefix = "/wrong"; @GetMapping("/key") void key() {} }
        """,
    })  # fmt: skip
    assert lines(repo.bridge.routes().results[0].routes) == ["GET /${server.prefix}/key Keys.java::Keys.key"]


def test_a_laravel_group_takes_in_another_file(repo):
    repo.write({
        "routes/web.php": "<?php Route::prefix('v2')->group(base_path('routes/api.php'));",
        "routes/api.php": "<?php Route::resource('photos.notes', Notes::class)->only('show');",
    })  # fmt: skip
    assert lines(repo.result("routes").routes) == ["GET /v2/photos/{photo}/notes/{note} Notes.show"]


def test_a_router_and_its_prefix_come_through_a_star_import(repo):
    repo.write({
        "api/__init__.py": "from .users import *\nfrom .paths import *\n",
        "api/paths.py": 'ROOT = "/v1"\n',
        "old/paths.py": 'ROOT = "/v0"\n',
        "api/users.py": """
            from fastapi import APIRouter
            router = APIRouter()
            @router.get("/users")
            def users(): ...
        """,
        "old/main.py": """
            from fastapi import FastAPI
            from api import *
            app = FastAPI()
            app.include_router(router, prefix=ROOT)
        """,
    })  # fmt: skip
    assert lines(repo.result("routes").routes) == ["GET /v1/users api/users.py::users"]


def test_a_module_is_found_by_the_paths_that_a_tsconfig_inherits(repo):
    router = 'import express from "express";\nconst router = express.Router();\nrouter.get("/%s", () => {});\n'
    repo.write({
        "shared/base.json": '{"compilerOptions": {"paths": {"#routes": ["../lib/new.ts"]}}}',
        "web/tsconfig.json": '{"extends": "../shared/base"}',
        "lib/new.ts": router % "new" + "export default router;\n",
        "lib/old.ts": router % "old" + "export default router;\n",
        "web/main.ts": 'import express from "express";\nimport part from "#routes";\n'
        'const app = express();\napp.use("/api", part);\n',
    })  # fmt: skip
    assert {route.pattern for route in repo.result("routes").routes} == {"/api/new", "/old"}
    repo.edit("shared/base.json", "new.ts", "old.ts")
    assert {route.pattern for route in repo.result("routes").routes} == {"/new", "/api/old"}
