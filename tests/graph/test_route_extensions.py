"""The routes of frameworks' extensions, compared with those that the application really has."""

import json
import re
import subprocess
import sys

import pytest

DJANGO = """
import django
from django.conf import settings
settings.configure(ROOT_URLCONF="app", SECRET_KEY="x", ALLOWED_HOSTS=["*"], LANGUAGE_CODE="en", INSTALLED_APPS=["ninja_extra"],
                   REST_FRAMEWORK={"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []})
django.setup()
from django.test import Client
def serve(method, url):
    response = Client(raise_request_exception=False).generic(method, url)
    return response.status_code == 200 and response.content.decode()
"""
FLASK = """
from app import app
def serve(method, url):
    response = app.test_client().open(url, method=method)
    return response.status_code == 200 and response.text
"""
STARLETTE = """
from app import app
from starlette.testclient import TestClient
def serve(method, url):
    response = TestClient(app, follow_redirects=False).request(method, url)
    return response.status_code == 200 and response.text
"""
ASK = "import json, sys\nprint(json.dumps([serve(*one) for one in json.load(sys.stdin)]))"

# Each handler replies with its own name.
APPLICATIONS = {
    "rest framework": (DJANGO, """
        from django.urls import include, path
        from rest_framework import routers, viewsets
        from rest_framework.decorators import action
        from rest_framework.response import Response
        from rest_framework_nested.routers import NestedSimpleRouter
        class Shops(viewsets.ViewSet):
            def list(self, request): return Response("Shops.list")
            def retrieve(self, request, pk): return Response("Shops.retrieve")
        class Items(viewsets.ViewSet):
            def create(self, request, **keys): return Response("Items.create")
            @action(detail=True, methods=["post"])
            def sell(self, request, **keys): return Response("Items.sell")
        class Tags(viewsets.ViewSet):
            def destroy(self, request, pk): return Response("Tags.destroy")
            @action(detail=False)
            def most(self, request): return Response("Tags.most")
        class Notes(viewsets.ViewSet):
            def list(self, request): return Response("Notes.list")
        router = routers.SimpleRouter()
        router.register("shops", Shops, basename="shop")
        for prefix, view_set, name in [("tags", Tags, "tag"), ("notes", Notes, "note")]:
            router.register(prefix, view_set, basename=name)
        inner = NestedSimpleRouter(router, "shops", lookup="shop")
        inner.register("items", Items, basename="item")
        urlpatterns = [path("api/", include(router.urls)), path("api/", include(inner.urls))]
    """),
    "ninja": (DJANGO, """
        from django.urls import path
        from ninja import NinjaAPI, Router
        api, shops, items = NinjaAPI(), Router(), Router()
        @api.get("/ping")
        def ping(request): return "ping"
        @shops.api_operation(["PUT", "PATCH"], "/{int:shop_id}")
        def change(request, shop_id: int): return "change"
        @shops.get("")
        def every(request): return "every"
        @items.post("/")
        def add(request): return "add"
        def drop(request, name): return "drop"
        items.add_api_operation("/{name}", ["DELETE"], drop)
        shops.add_router("/items", items)
        api.add_router("/shops/", shops)
        urlpatterns = [path("api/", api.urls)]
    """),
    "ninja-extra": (DJANGO, """
        from django.urls import path
        from ninja_extra import NinjaExtraAPI, api_controller, http_post, route
        @api_controller("/shops")
        class Shops:
            @route.get("/{int:shop_id}")
            def one(self, shop_id: int): return "Shops.one"
            @http_post("")
            def add(self): return "Shops.add"
        @api_controller
        class Health:
            @route.get("/ping")
            def ping(self): return "Health.ping"
        api = NinjaExtraAPI()
        api.register_controllers(Shops, Health)
        urlpatterns = [path("api/", api.urls)]
    """),
    "languages": (DJANGO, """
        from django.conf.urls.i18n import i18n_patterns
        from django.http import HttpResponse
        from django.urls import path
        def about(request): return HttpResponse("about")
        def ping(request): return HttpResponse("ping")
        urlpatterns = [path("ping/", ping), *i18n_patterns(path("about/", about))]
    """),
    "flask-admin": (FLASK, """
        from flask import Flask
        from flask_admin import Admin, AdminIndexView, BaseView, expose
        class Home(AdminIndexView):
            @expose("/")
            def index(self): return "Home.index"
        class SalesReport(BaseView):
            @expose()
            def index(self): return "SalesReport.index"
            @expose("/<int:year>", methods=["POST"])
            def close(self, year): return "SalesReport.close"
        class Stock(BaseView):
            @expose("/")
            def index(self): return "Stock.index"
        class Help(BaseView):
            @expose("/")
            def index(self): return "Help.index"
        app = Flask("app")
        admin = Admin(app, index_view=Home())
        admin.add_view(SalesReport(name="Sales"))
        admin.add_view(Stock("Stock", endpoint="shelves"))
        admin.add_view(Help(url="/help"))
    """),
    "starlette": (STARLETTE, """
        from starlette.applications import Starlette
        from starlette.responses import PlainTextResponse as Text
        from starlette.routing import Mount, Route
        def ping(request): return Text("ping")
        def one(request): return Text("one")
        def add(request): return Text("add")
        items = [Route("/", endpoint=add, methods=["POST"])]
        app = Starlette(routes=[
            Route("/ping", ping), Mount("/shops", routes=[Route("/{id:int}", one)]), Mount("/items", routes=items),
        ])
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", APPLICATIONS)
def test_each_handler_is_served_where_it_is_listed(repo, name):
    asking, source = APPLICATIONS[name]
    routes = repo.write({"app.py": source}).result("routes", limit=0).routes
    # A URL without its language is only redirected.
    routes = [row for row in routes if row.pattern != "/about/"]
    urls = [re.sub(r"<[^>]*>|\{[^}]*\}", "7", row.pattern.replace("<language:language>", "en")) for row in routes]
    asked = [(row.method.replace("ANY", "GET"), url) for row, url in zip(routes, urls, strict=True)]
    command = [sys.executable, "-B", "-c", asking + ASK]
    real = subprocess.run(
        command, cwd=repo.root, input=json.dumps(asked), stdout=subprocess.PIPE, text=True, check=True
    )
    served = [
        (*request, reply and reply.strip('"')) for request, reply in zip(asked, json.loads(real.stdout), strict=True)
    ]
    assert served == [(*request, row.handler.partition("::")[2]) for request, row in zip(asked, routes, strict=True)]
    assert {one[2] for one in served} == set(re.findall(r'return (?:\w+\()?"([\w.]+)"', source))
    assert {row.confidence for row in routes} == {"resolved"}


def test_the_names_of_view_sets_in_a_loop(repo):
    test = 'def test_a(client):\n    client.get(reverse("tag-most"))\n    client.get(reverse("note-list"))\n'
    repo.write({"app.py": APPLICATIONS["rest framework"][1], "test_a.py": "from django.urls import reverse\n" + test})
    assert repo.callers("Tags.most") == {("test_a.py", 3): "dispatch"}
    assert repo.callers("Notes.list") == {("test_a.py", 4): "dispatch"}


def test_an_admin_view_has_its_own_routes_and_those_of_its_library(repo):
    repo.write({"app.py": """
        from flask import Flask
        from flask_admin import Admin, expose
        from flask_admin.contrib.sqla import ModelView
        class OrderView(ModelView):
            @expose("/refund/")
            def refund(self): ...
        admin = Admin(Flask("app"))
        admin.add_view(OrderView(Order, session))
    """}).commit()  # fmt: skip
    repo.write({"test_a.py": """
        from flask import url_for
        def test_a(client):
            client.get(url_for("order.refund"))  # dispatch
            client.get("/admin/order/refund/")  # dispatch
            client.get(url_for("order.edit_view"))
            client.get(url_for("admin.index"))
            client.get("/admin/order/new/")
            client.get("/admin/")
    """})  # fmt: skip
    assert repo.callers("refund") == repo.marked()
    assert repo.result("check").problems == ()
