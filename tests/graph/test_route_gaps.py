"""Routes that are not understood are a gap where they bear on the answer, and nowhere else."""

import pytest

APP = """
    from fastapi import FastAPI
    app = FastAPI()
    def price(): ...
    def unrelated(): ...
    @app.get("/orders")
    def orders():
        return price()
"""


def requests(count, url):
    return "def test_all(client):\n" + f'    client.get("{url}")\n' * count


def gaps(answer):
    return " ".join(gap.detail for gap in answer.gaps)


def said(repo, words):
    """The questions whose answers have a gap with these words."""
    bridge = repo.bridge
    answers = {
        "routes": bridge.routes(),
        **{verb: getattr(bridge, verb)("orders") for verb in ("callers", "references", "tests", "impact")},
        "tests below": bridge.tests("price"),
        "callers below": bridge.callers("price"),
        "tests elsewhere": bridge.tests("unrelated"),
        "rename": bridge.rename("orders", "list_orders"),
        "unused": bridge.unused(),
    }
    return {name for name, answer in answers.items() if words in gaps(answer)}


BEARING = {"routes", "callers", "references", "tests", "impact", "tests below"}


def test_most_requests_fit_no_route(repo):
    repo.write({"app.py": APP, "test_a.py": requests(11, "/lost"), "test_b.py": requests(9, "/orders")})
    assert said(repo, "11 of the tree's 20 requests") == BEARING
    repo.commit()
    repo.edit("app.py", "return price()", "return price() or 0")
    assert "11 of the tree's 20 requests" in gaps(repo.bridge.check())


@pytest.mark.parametrize(("lost", "served"), [(10, 10), (19, 0)])
def test_half_or_a_few_are_no_gap(repo, lost, served):
    repo.write(
        {"app.py": APP, "test_a.py": requests(lost, "/lost"), "test_b.py": requests(served, "/orders") + "    ..."}
    )
    assert repo.bridge.callers("orders").complete


def test_requests_to_other_servers_are_not_counted(repo):
    calls = "import os, requests\n" + 'requests.get(os.environ["PAY"] + "/v1/charges")\n' * 20
    assert repo.write({"app.py": APP, "pay.py": calls}).bridge.routes().complete


def test_requests_that_the_change_strands_are_problems_and_no_gap(repo):
    repo.write({"app.py": APP, "test_a.py": requests(20, "/orders")}).commit()
    repo.edit("app.py", '"/orders"', '"/sales"')
    assert repo.result("check").total == 20


@pytest.mark.parametrize("path", ["url_of(1)", "URLS[0]", "settings.ORDERS"])
def test_a_route_whose_url_is_unknown(repo, path):
    app = APP.replace('"/orders"', path) + '    @app.get("/health")\n    def health(): ...\n'
    repo.write({"app.py": app, "test_a.py": requests(1, "/anything")})
    assert said(repo, "could not be worked out") == BEARING
    assert repo.bridge.callers("orders").results[0].callers == ()
    assert repo.bridge.routes("/anything").results[0].routes == ()
    assert [row.url for row in repo.bridge.routes(unserved=True).results[0].requests] == ["/anything"]
    assert repo.bridge.callers("health").complete


@pytest.mark.parametrize(
    "files",
    [
        {"urls.py": "from django.urls import path\ndef v(): ...\nurlpatterns = [path(url_of(1), v)]\n"},
        {"urls.py": 'from django.urls import re_path\ndef v(): ...\nurlpatterns = [re_path(rf"^{X}$", v)]\n'},
        {"app.py": "import flask\napp = flask.Flask('a')\n@app.route(url_of(1))\ndef v(): ...\n"},
        {"app.js": 'const app = require("express")();\nfunction v() {}\napp.get(urlOf(1), v);\n'},
        {"app.js": 'const app = require("express")();\nfunction v() {}\napp.get(/^\\/\\d+$/, v);\n'},
    ],
)
def test_an_unknown_url_in_other_frameworks(repo, files):
    answer = repo.write(files).bridge.routes("/any/thing")
    assert (answer.results[0].routes, "could not be worked out" in gaps(answer)) == ((), True)


def test_check_when_what_gives_an_unknown_url_changes(repo):
    app = "    from paths import url_of" + APP.replace('"/orders"', 'url_of("orders")')
    repo.write(
        {"app.py": app, "paths.py": 'def url_of(name):\n    return "/" + slug(name)\n', "other.py": "A = 1\n"}
    ).commit()
    assert repo.write({"other.py": "A = 2\n"}).bridge.check().complete
    repo.edit("paths.py", '"/"', '"/v2/"')
    assert "could not be worked out" in gaps(repo.bridge.check())


def test_a_prefix_that_the_requests_do_without_is_no_gap_and_swallows_nothing(repo):
    repo.write({
        "urls.py": """
            from django.urls import include, path
            def home(request): ...
            def orders(request): ...
            def api_orders(request): ...
            own = [path("", home), path("orders/", orders), path("api/orders/", api_orders)]
            urlpatterns = [path(f"{settings.FOLDER}/", include(own))]
        """,
        "test_a.py": 'def test_a(client):\n    client.get("/")\n    client.get("/orders/")\n    client.get("/api/orders/")\n',
    })  # fmt: skip
    assert [[line for _, line in repo.callers(name)] for name in ("home", "orders", "api_orders")] == [[2], [3], [4]]


def test_a_prefix_that_is_not_read_leaves_a_possible_request_and_a_gap_in_the_list(repo):
    repo.write({
        "urls.py": """
            from django.urls import path
            def home(request): ...
            def about(request): ...
            urlpatterns = [path("", home), path("about/", about)]
            FORCE_SCRIPT_NAME = "/de"
        """,
        "test_a.py": 'def test_a(client):\n    client.get("/de/about/")  # possible\n    client.get("/de/")\n',
    })  # fmt: skip
    assert repo.callers("about") == repo.marked()
    assert "FORCE_SCRIPT_NAME" in gaps(repo.bridge.callers("home"))
    assert "at urls.py:5" in gaps(repo.bridge.routes())
    assert repo.bridge.routes("/about/").complete


@pytest.mark.parametrize(
    ("path", "source", "words"),
    [
        ("a.js", 'const app = require("express")();\nfor (const r of all) app[r.method](r.path, r.run);\n', "a.js:2"),
        ("a.js", 'require("express");\nmodule.exports = (x) => {\n  x.get("/a", (req, res) => {});\n};\n', "a.js:3"),
        ("config/routes.rb", "Rails.application.routes.draw do\n  devise_for :users\nend\n", "devise_for"),
        ("routes/web.php", "<?php\nRoute::view('/about', 'about');\n", "Route::view("),
        ("a.py", "import falcon\n", "falcon"),
    ],
)
def test_routes_that_are_declared_in_a_way_that_is_not_read(repo, path, source, words):
    assert words in gaps(repo.write({path: source}).bridge.routes())


def test_check_when_such_a_declaration_changes(repo):
    repo.write({"routes/web.php": "<?php\nRoute::view('/about', 'about');\nRoute::get('/a', A::class);\n"}).commit()
    repo.edit("routes/web.php", "'/a'", "'/b'")
    assert "not read" not in gaps(repo.bridge.check())
    repo.edit("routes/web.php", "'/about'", "'/us'")
    assert "Route::view(" in gaps(repo.bridge.check())


def test_the_routes_of_a_dependency_are_no_gap(repo):
    urls = 'from django.urls import include, path\nurlpatterns = [path("auth/", include("allauth.urls"))]\n'
    assert repo.write({"urls.py": urls}).bridge.routes().complete


def test_routes_whose_place_is_not_known_are_possible(repo):
    head = "from django.urls import path\ndef view(request): ...\n"
    repo.write({
        "settings.py": 'ROOT_URLCONF = "shop.urls"\n',
        "shop/urls.py": head + 'urlpatterns = [path("in/", view)]\ndef get_urls():\n    return [path("returned/", view)]\n',
        "old/urls.py": head + 'urlpatterns = [path("out/", view)]\n',
    })  # fmt: skip
    assert [row.pattern for row in repo.result("routes").routes if row.confidence == "resolved"] == ["/in/"]


def test_flask_restx_and_restful(repo):
    repo.write({
        "api.py": """
            from flask import Blueprint, Flask
            from flask_restx import Api, Namespace, Resource
            pages = Blueprint("api", __name__, url_prefix="/api")
            api = Api(pages)
            cats, dogs = Namespace("cats"), Namespace("dogs")
            @cats.route("/<id>")
            class Cat(Resource):
                def delete(self, id): ...
            @dogs.route("")
            class Dogs(Resource): ...
            class Fish(Resource): ...
            api.add_namespace(cats)
            api.add_namespace(dogs, "/hounds")
            api.add_resource(Fish, "/fish", "/fishes")
        """,
        "test_a.py": 'def test_a(client):\n    client.delete("/api/cats/1")  # dispatch\n',
    })  # fmt: skip
    patterns = [row.pattern for row in repo.result("routes").routes]
    assert patterns == ["/api/cats/<id>", "/api/hounds", "/api/fish", "/api/fishes"]
    assert repo.callers("Cat.delete") == repo.marked()


def test_a_url_that_is_asked_for_by_its_resource(repo):
    repo.write({
        "app.py": """
            from flask import Flask
            from flask_restful import Api, Resource
            api = Api(Flask(__name__))
            class Fish(Resource):
                def delete(self, *, id): ...
            class Birds(Resource):
                def delete(self): ...
            api.add_resource(Fish, "/fish/<id>", endpoint="one_fish")
            api.add_resource(Birds, "/birds")
        """,
        "test_a.py": """
            from app import *
            def test_a(client):
                client.delete(api.url_for(Fish, id=1))  # dispatch
                client.delete(api.url_for(Birds))
        """,
    })  # fmt: skip
    assert repo.callers("Fish.delete") == repo.marked()


def test_an_action_of_the_admin_site_is_no_route(repo):
    source = 'import rest_framework\nclass A:\n    @admin.action(description="Send")\n    def send(self): ...\n'
    assert repo.write({"admin.py": source}).result("routes").routes == ()
