"""What a request reaches besides its handler, and what the verbs say of requests."""

SHOP = {
    "api/models.py": """
        from pydantic import BaseModel, field_validator
        def tidy(text): ...
        class Step(BaseModel):
            total_time: int
            @field_validator("total_time")
            def check(cls, value):
                return tidy(value)
        class Recipe(BaseModel):
            steps: list[Step]
        class NewRecipe(Recipe): ...
    """,
    "api/app.py": """
        from fastapi import FastAPI
        from models import NewRecipe
        app = FastAPI()
        def log(): ...
        @app.middleware("http")
        def logged(request, onward):
            log()
        @app.post("/api/recipes")
        def add(recipe: NewRecipe): ...
        @app.delete("/api/recipes/{id}")
        def drop(id: int): ...
    """,
    "api/test_app.py": """
        def test_add(client):
            client.post("/api/recipes")
        def test_drop(client):
            client.delete("/api/recipes/1")
        def test_nothing(): ...
    """,
    "web/page.js": """
        export const add = () => fetch("/api/recipes", { method: "POST" });
        export const drop = (id) => fetch(`/api/recipes/${id}`, { method: "DELETE" });
        export const lost = () => fetch("/api/menus/today");
        export function show(step) { return step.totalTime; }
    """,
}


def names_of_tests(repo, symbol):
    return {row.name for row in repo.bridge.tests(symbol).results[0].tests}


def test_middleware_and_validators_run_for_a_request(repo):
    repo.write(SHOP)
    assert names_of_tests(repo, "log") == {"test_add", "test_drop"}
    assert names_of_tests(repo, "tidy") == {"test_add"}
    assert repo.bridge.callers("logged").results[0].callers == ()


def test_express_middleware_tables_and_handlers_in_place(repo):
    repo.write({
        "users.js": """
            const router = require("express").Router();
            function audit() {}
            function purge() {}
            function guard() {}
            function list() {}
            router.use(guard);
            router.route("/").get(audit, list).delete((request) => purge());
            module.exports = router;
        """,
        "app.js": """
            const express = require("express");
            const users = require("./users");
            const app = express();
            function health() {}
            const table = [{ path: "/users", route: users }];
            table.forEach((row) => { app.use(row.path, row.route); });
            app.get("/health", health);
        """,
        "app.test.js": """
            const request = require("supertest");
            test("lists", () => request(app).get("/users"));
            test("purges", () => request(app).delete("/users"));
            test("lives", () => request(app).get("/health"));
        """,
    })  # fmt: skip
    assert names_of_tests(repo, "audit") == {"lists"}
    assert names_of_tests(repo, "purge") == {"purges"}
    assert names_of_tests(repo, "guard") == {"lists", "purges"}


def test_a_field_reaches_the_routes_that_carry_it_and_what_clients_read(repo):
    (result,) = repo.write(SHOP).bridge.impact("Step.total_time").results
    affected = {row.id: row.confidence for row in result.affected}
    assert affected["web/page.js::show"] == "possible"
    assert "web/page.js::drop" not in affected
    assert [(route.method, route.pattern) for route in result.routes] == [("POST", "/api/recipes")]


def test_a_url_is_a_selector(repo):
    found, several, missing = repo.write(SHOP).bridge.callers(
        ["DELETE /api/recipes/1", "http://localhost:8000/api/recipes?a=1", "GET /api/recipes"]
    ).results  # fmt: skip
    assert [(row.path, row.line) for row in found.callers] == [("web/page.js", 2), ("api/test_app.py", 4)]
    assert several.symbol.id == "api/app.py::add"
    assert missing.status == "not_found"
    assert "no route" in missing.detail


def test_routes_count_their_requests_and_list_the_unserved(repo):
    (result,) = repo.write(SHOP).bridge.routes().results
    assert [(row.clients, row.tests) for row in result.routes] == [(1, 1), (1, 1)]
    (result,) = repo.bridge.routes(unserved=True).results
    assert [(row.method, row.url, row.line) for row in result.requests] == [("GET", "/api/menus/today", 3)]


def test_a_diff_lists_a_removed_route_with_those_who_still_request_it(repo):
    repo.write(SHOP).commit()
    repo.edit("api/app.py", "/api/recipes/{id}", "/api/recipes/{id}/gone")
    (result,) = repo.bridge.impact(diff=True).results
    (removed,) = result.removed_routes
    assert (removed.method, removed.pattern) == ("DELETE", "/api/recipes/{id}")
    assert {row.caller for row in removed.requests} == {"web/page.js::drop", "api/test_app.py::test_drop"}
    assert "web/page.js::drop" in {row.id for row in result.affected}
    assert "test_drop" in {row.name for row in result.tests}


def test_a_hook_on_an_imported_blueprint_runs_for_its_routes_alone(repo):
    repo.write({
        "shop/__init__.py": 'from flask import Blueprint\napi = Blueprint("api", "a")\npages = Blueprint("pages", "a")\n',
        "shop/hooks.py": "from shop import api\n@api.before_request\ndef authorise(): ...\n",
        "shop/views.py": """
            from shop import api, pages
            @api.route("/orders")
            def orders(): ...
            @pages.route("/about")
            def about(): ...
        """,
        "test_shop.py": """
            from flask import url_for
            def test_orders(client):
                client.get(url_for("api.orders"))
            def test_about(client):
                client.get("/about")
        """,
    })  # fmt: skip
    assert names_of_tests(repo, "authorise") == {"test_orders"}


def test_middleware_that_the_settings_name(repo):
    repo.write({
        "shop/timing.py": "def timed(onward): ...\n",
        "shop/settings.py": 'MIDDLEWARE = ["shop.timing.timed"]\n',
        "shop/urls.py": 'from django.urls import path\ndef home(request): ...\nurlpatterns = [path("home/", home)]\n',
        "test_shop.py": 'def test_home(client):\n    client.get("/home/")\n',
    })  # fmt: skip
    assert names_of_tests(repo, "timed") == {"test_home"}
