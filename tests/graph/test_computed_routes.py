"""Routes that helpers, loops, settings and classes make."""

import pytest

from bridge.semantics.flow import cells, members

FLASK = "from flask import Blueprint, Flask\nfrom flask.views import MethodView\napp = Flask(__name__)\n"
DJANGO = "from django.conf import settings\nfrom django.urls import include, path\n"
FASTAPI = "from fastapi import APIRouter, FastAPI\napp = FastAPI()\n"
VIEWS = "def a(): ...\ndef b(): ...\n"


def listed(repo):
    answer = repo.bridge.routes(limit=0)
    assert answer.complete, answer.gaps
    return sorted(f"{row.method} {row.pattern} {row.handler.rpartition('::')[2]}" for row in answer.results[0].routes)


def test_callers_finds_the_routes_of_a_file_that_only_calls_a_helper(repo):
    repo.write({
        "app.py": FLASK + "def add(url, view):\n    app.add_url_rule(url, view_func=view)\n",
        "views.py": """
            from flask.views import MethodView
            class Topic(MethodView):
                def get(self): ...
            def make():
                return lambda: 1
        """,
        "table.py": 'import views\nfrom app import add\nadd("/a", views.Topic.as_view("a"))\nadd("/b", views.make())\n',
    })  # fmt: skip
    results = repo.bridge.callers(["Topic.get", "make"]).results
    assert [[row.pattern for row in one.routes] for one in results] == [["/a"], ["/b"]]


def test_a_helper_in_another_file_registers_class_views(repo):
    repo.write({
        "helpers.py": """
            def register(router, urls, view, **options):
                for url in urls:
                    router.add_url_rule(url, view_func=view, **options)
        """,
        "config.py": 'class Default:\n    FORUM_PREFIX = "/forum"\n',
        "views.py": """
            from flask.views import MethodView
            class Form(MethodView):
                def post(self): ...
            class Topic(Form):
                def get(self): ...
            def ping(): ...
        """,
        "app.py": FLASK + """
from helpers import register
from views import Topic, ping
def load():
    forum = Blueprint("forum", __name__)
    register(forum, ["/topic", "/thread"], Topic.as_view("topic"))
    register(app, urls=["/ping"], view=ping, methods=["PUT"])
    app.register_blueprint(forum, url_prefix=app.config["FORUM_PREFIX"])
""",
        "test_a.py": 'def test_a(client):\n    client.post(url_for("forum.topic"))  # dispatch\n    client.get("/forum/thread")\n',
    })  # fmt: skip
    topics = [f"{method} /forum/{word} Topic" for method in ("GET", "POST") for word in ("thread", "topic")]
    assert listed(repo) == [*topics, "PUT /ping ping"]
    assert repo.callers("Form.post") == repo.marked()
    assert [row.pattern for row in repo.result("callers", "ping").routes] == ["/ping"]
    repo.commit()
    repo.edit("app.py", ', "/thread"', "")
    assert [(row.path, row.line) for row in repo.result("check").problems] == [("test_a.py", 3)]


@pytest.mark.parametrize(
    "source",
    [
        FLASK + VIEWS + 'for url, view in [("/a", a), ("/b", b)]:\n    app.add_url_rule(url, view_func=view)',
        FLASK + VIEWS + 'T = {"a": a, "b": b}\nfor k, v in T.items():\n    app.add_url_rule(f"/{k}", k, v)',
        FLASK + VIEWS + 'T = [("/a", a)]\nT.append(("/b", b))\nfor r in T:\n    app.route(r[0])(r[1])',
        FASTAPI + VIEWS + 'for r in [R(url="/a", run=a), R(url="/b", run=b)]:\n    app.add_api_route(r.url, r.run)',
        FASTAPI + VIEWS + 'def add(v, url="/a"):\n    app.add_api_route(url, v)\nadd(a)\nadd(b, "/b")',
        FASTAPI
        + VIEWS
        + 'def x(u, v):\n    app.add_api_route(u, v)\ndef y(v, n):\n    x("/" + n, v)\ny(a, "a")\ny(b, "b")',
        FASTAPI + 'x, y = APIRouter(), APIRouter()\n@x.get("")\ndef a(): ...\n@y.get("")\ndef b(): ...\n'
        'for r, p in ((x, "/a"), (y, "/b")):\n    app.include_router(r, prefix=p)',
    ],
)
def test_each_row_and_each_call_keeps_its_own_handler(repo, source):
    assert listed(repo.write({"app.py": source})) == ["GET /a a", "GET /b b"]


@pytest.mark.parametrize(
    "loop",
    [
        "for (const r of all) app[r.method](r.path, r.run);",
        "all.forEach(({ method, path, run }) => app[method](path, run));",
    ],
)
def test_a_table_in_javascript(repo, loop):
    table = '[{ method: "get", path: "/a", run: a }, { method: "post", path: "/b", run: b }]'
    source = f'const app = require("express")();\nfunction a() {{}}\nfunction b() {{}}\nconst all = {table};\n{loop}\n'
    assert listed(repo.write({"app.js": source})) == ["GET /a a", "POST /b b"]


def test_a_method_of_a_subclass_that_takes_any_number_of_urls(repo):
    repo.write({"app.py": """
        import flask
        from flask_restful import Api, Resource
        class Versioned(Api):
            def add_versioned(self, resource, *urls, **options):
                urls = ["/v1" + url for url in urls]
                self.add_resource(resource, *urls, **options)
        class Cat(Resource):
            def get(self): ...
        api = Versioned()
        api.add_versioned(Cat, "/cat", "/kitten", endpoint="cat")
    """})  # fmt: skip
    assert listed(repo) == ["GET /v1/cat Cat", "GET /v1/kitten Cat"]


@pytest.mark.parametrize(
    ("prefix", "pattern"),
    [
        ('""\nif folder := os.environ.get("F"):\n    prefix = f"{folder}/"', "/a"),
        ('os.environ.get("F", "shop/")', "/shop/a"),
        ('f"{settings.FOLDER}/"', "/site/a"),
        ('_("shop/")', "/shop/a"),
    ],
)
def test_a_prefix_has_its_default(repo, prefix, pattern):
    urls = f'import os\n{DJANGO}{VIEWS}prefix = {prefix}\nurlpatterns = [path(prefix, include([path("a", a)]))]\n'
    assert listed(repo.write({"urls.py": urls, "settings.py": 'FOLDER = "site"\n'})) == [f"ANY {pattern} a"]


def test_an_edited_setting_moves_the_routes(repo):
    urls = f'{DJANGO}{VIEWS}urlpatterns = [path(settings.FOLDER.strip("/") + "/a", a)]\n'
    assert listed(repo.write({"urls.py": urls, "settings.py": 'FOLDER = "/x/"\n'})) == ["ANY /x/a a"]
    assert listed(repo.write({"settings.py": 'FOLDER = "/y/"\n'})) == ["ANY /y/a a"]


def test_methods_in_a_constant_and_a_view_in_a_variable(repo):
    repo.write({"app.py": FLASK + """
WRITING = ["POST", "PUT"]
@app.route("/a", methods=WRITING)
def a(): ...
class Cat(MethodView):
    def delete(self): ...
view = Cat.as_view("cat")
app.add_url_rule("/cat", view_func=view)
"""})  # fmt: skip
    assert listed(repo) == ["DELETE /cat Cat", "POST /a a", "PUT /a a"]


def test_a_router_that_a_function_is_given(repo):
    source = 'def fill(router):\n    @router.route("/a")\n    def a(): ...\n'
    source += 'shop = Blueprint("shop", __name__, url_prefix="/shop")\nfill(shop)\n'
    (row,) = repo.write({"app.py": FLASK + source}).result("routes").routes
    assert (row.pattern, row.confidence) == ("/shop/a", "resolved")


def test_a_loop_over_what_is_not_known_is_a_gap(repo):
    repo.write({"app.py": FLASK + "for url, view in plugins():\n    app.add_url_rule(url, view_func=view)\n"})
    assert "could not be worked out" in repo.bridge.routes().gaps[0].detail


def test_view_sets_have_the_actions_of_their_bases(repo):
    repo.write({
        "urls.py": DJANGO + """
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action
from rest_framework_nested.routers import NestedSimpleRouter
class Exports:
    @action(detail=False)
    def export(self, request): ...
    def create(self, request): ...
class Shops(viewsets.ReadOnlyModelViewSet): ...
class Items(Exports, mixins.ListModelMixin, viewsets.GenericViewSet): ...
router = routers.SimpleRouter()
router.register("shops", Shops)
inner = NestedSimpleRouter(router, "shops", lookup="shop")
inner.register(prefix="items", viewset=Items)
urlpatterns = [path("", include(router.urls)), path("", include(inner.urls))]
""",
        "test_a.py": 'def test_a(client):\n    client.post("/shops/1/items/")  # dispatch\n',
    })  # fmt: skip
    assert listed(repo) == [
        "GET /shops/ Shops",
        "GET /shops/<pk>/ Shops",
        "GET /shops/<shop_pk>/items/ Items",
        "GET /shops/<shop_pk>/items/export/ Exports.export",
        "POST /shops/<shop_pk>/items/ Exports.create",
    ]
    assert repo.callers("Exports.create") == repo.marked()


def test_flask_smorest(repo):
    repo.write({"app.py": """
        from flask.views import MethodView
        from flask_smorest import Api, Blueprint
        pets = Blueprint("pets", "pets", url_prefix="/pets")
        @pets.route("/<id>")
        class Pet(MethodView):
            def put(self, id): ...
        Api(app).register_blueprint(pets)
    """})  # fmt: skip
    assert listed(repo) == ["PUT /pets/<id> Pet"]


def test_django_keywords(repo):
    urls = 'urlpatterns = [path(route="x/", view=include([path(route="a", view=a)]))]\n'
    assert listed(repo.write({"urls.py": DJANGO + VIEWS + urls})) == ["ANY /x/a a"]


def test_spring_clients_are_no_routes_and_a_class_gives_its_method(repo):
    head = "import org.springframework.web.bind.annotation.*;\n"
    repo.write({
        "stock/Api.java": head + """@RequestMapping(value = "/stock", method = RequestMethod.POST)
            class Api { @RequestMapping("/hold") void hold() {} }""",
        "shop/Feign.java": head + '@FeignClient(value = "stock", path = "/stock") interface Feign { @PostMapping("/hold") void a(); }',
        "shop/Http.java": head + '@HttpExchange("/stock") interface Http { @PostExchange("/hold") void a(); }',
    })  # fmt: skip
    assert [(row.method, row.pattern, row.clients) for row in repo.result("routes").routes] == [
        ("POST", "/stock/hold", 2)
    ]


def test_a_view_set_is_named_after_its_model_and_a_name_may_be_continued(repo):
    repo.write({
        "urls.py": DJANGO + """
from rest_framework import routers, viewsets
from rest_framework.decorators import action
class Plans(viewsets.ModelViewSet):
    queryset = models.MealPlan.objects.all()
    def retrieve(self, request, pk): ...
    @action(detail=True, url_name="copying")
    def copy(self, request, pk): ...
router = routers.SimpleRouter()
router.register("meals", Plans)
urlpatterns = router.urls
""",
        "test_a.py": """
            def test_a(client, id):
                client.get(reverse("mealplan-detail", args=[1]))
                client.get(f"{reverse('mealplan-list')}{id}/?a=1")
                client.get(reverse("mealplan-copying", args=[1]))
        """,
    })  # fmt: skip
    assert repo.callers("Plans.retrieve") == {("test_a.py", 2): "dispatch", ("test_a.py", 3): "dispatch"}
    assert repo.callers("Plans.copy") == {("test_a.py", 4): "dispatch"}


def test_an_unknown_url_beside_a_known_one_is_a_gap(repo):
    source = (
        'class Cat: ...\ndef add(view, *urls):\n    api.add_resource(view, *urls)\nadd(Cat, "/cat", "/x/" + other())\n'
    )
    answer = repo.write({"app.py": FLASK + source}).bridge.routes()
    assert [row.pattern for row in answer.results[0].routes] == ["/cat", "/x/${…}"]
    assert not answer.complete


def test_modules_that_a_loop_includes(repo):
    repo.write({f"{app}/urls.py": f'{DJANGO}def {app}(): ...\nurlpatterns = [path("x", {app})]\n' for app in "ab"})
    repo.write({"urls.py": DJANGO + 'urlpatterns = [path(f"{app}/", include(f"{app}.urls")) for app in ("a", "b")]\n'})
    assert listed(repo) == ["ANY /a/x a", "ANY /b/x b"]


def test_a_call_that_a_limit_leaves_open_makes_no_route_of_its_own(repo, monkeypatch):
    """Nothing says that `thing.add` is the helper, so its argument is no URL."""
    monkeypatch.setattr(cells, "_FARTHEST", 0)
    repo.write({
        "app.py": FLASK + VIEWS + 'def add(url):\n    app.add_url_rule(url, view_func=a)\nadd("/a")\n',
        "other.py": 'def fill(thing):\n    thing.add("/etc")\nfill(set())\n',
    })  # fmt: skip
    answer = repo.bridge.routes(limit=0)
    assert [row.pattern for row in answer.results[0].routes if row.confidence != "possible"] == ["/a"]
    assert not answer.complete


def test_what_other_files_export_is_no_name_of_a_helper(repo, monkeypatch):
    """The calls of `log` and `warn` are cut, so only their names rule them out."""
    monkeypatch.setattr(members, "_LONGEST_NAME", 0)
    repo.write({
        "mount.js": "module.exports = function (app, name) {\n  app.get(`/${name}`, (req, res) => 1);\n};\n",
        "log.js": "const log = module.exports;\n",
        "warn.js": 'export default require("winston").warn;\n',
        "jobs.js": 'const log = require("winston").log;\nlog(1, "started");\n',
        "app.js": """
            import express from "express";
            import mount from "./mount";
            import warn from "./warn";
            mount(express(), "a");
            warn(1, "late");
        """,
    })  # fmt: skip
    assert [row.pattern for row in repo.bridge.routes().results[0].routes] == ["/a"]
