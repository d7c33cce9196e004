"""A URL goes where the framework sends it. Django, Flask and FastAPI are asked themselves, about generated URLs."""

import itertools
import json
import random
import subprocess
import sys

import pytest

from bridge.base.facts.routing import Endpoint, Handler, Segment
from bridge.graph.http.requests.fitting import Destination, Destinations
from bridge.graph.http.requests.urls import url_of
from bridge.graph.http.routes.table import DeclaredRoute
from bridge.graph.http.routes.urls import pattern_of
from bridge.syntax.routes.frameworks import frameworks

UUID = "123e4567-e89b-12d3-a456-426614174000"
WORDS = ["a", "new", "a:b", "7", "1.5", "x_y", UUID]
ANGLES = ["a", "new", "a:b", "<N>", "<int:N>", "<uuid:N>"]
PARTS = {
    "django": [*ANGLES, "<slug:N>"],
    "flask": [*ANGLES, "<float:N>"],
    "fastapi": ["a", "new", "a:b", "{N}", "{N:int}", "{N:uuid}", "{N:float}"],
}
# Each defines `serve`, which gives the name of the handler without following a redirect.
ASKING = {
    "django": """
from django.conf import settings
settings.configure(ROOT_URLCONF="app")
from django.urls import Resolver404, resolve
def serve(method, url):
    try:
        return resolve(url).func.__name__
    except Resolver404:
        return None
""",
    "flask": """
from app import app
from werkzeug.exceptions import HTTPException
def serve(method, url):
    try:
        return app.url_map.bind("").match(url, method)[0].rpartition(".")[2]
    except HTTPException:
        return None
""",
    "fastapi": """
from app import app
from fastapi.testclient import TestClient
client = TestClient(app, follow_redirects=False)
def serve(method, url):
    response = client.request(method, url)
    return response.headers.get("handler")
""",
}
ASK = "import json, sys\nprint(json.dumps([serve(*one) for one in json.load(sys.stdin)]))"


def patterns(name, chance):
    shapes = [parts for count in (1, 2) for parts in itertools.product(PARTS[name], repeat=count)]
    numbered = ([part.replace("N", f"p{at}") for at, part in enumerate(parts)] for parts in chance.sample(shapes, 16))
    return ["/".join(parts) + chance.choice(["", "/"]) for parts in numbered]


def application(name, paths):
    """Two routers under one prefix, of which the one that is declared last is included first."""
    routes = [(number, "xy"[number % 2], path) for number, path in enumerate(paths)]
    if name == "django":
        lines = ["from django.urls import include, path", *(f"def h{n}(): ..." for n, _, _ in routes)]
        for router in "xy":
            lines.append(f"{router} = [{', '.join(f'path({path!r}, h{n})' for n, r, path in routes if r == router)}]")
        return [*lines, 'urlpatterns = [path("r/", include(y)), path("r/", include(x))]']
    if name == "flask":
        lines = [
            "from flask import Blueprint, Flask",
            "app = Flask('app')",
            "x, y = Blueprint('x', 'x'), Blueprint('y', 'y')",
        ]
        lines += [f"@{router}.get('/{path}')\ndef h{n}(): ..." for n, router, path in routes]
        return [*lines, *(f"app.register_blueprint({router}, url_prefix='/r')" for router in "yx")]
    lines = ["from fastapi import APIRouter, FastAPI, Response", "app, x, y = FastAPI(), APIRouter(), APIRouter()"]
    lines += [
        f"@{r}.get('/{path}')\ndef h{n}(): return Response(headers=dict(handler='h{n}'))" for n, r, path in routes
    ]
    return [*lines, *(f"app.include_router({router}, prefix='/r')" for router in "yx")]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", PARTS)
def test_a_request_goes_where_the_framework_sends_it(repo, name, seed):
    chance = random.Random(seed)
    ends = ["/".join(words) for count in (1, 2) for words in itertools.product(WORDS, repeat=count)]
    asked = [(chance.choice(["GET", "GET", "HEAD"]), f"/r/{end}{slash}") for end in ends for slash in ("", "/")]
    test = "def test_all(client):\n" + "".join(f'    client.{method.lower()}("{url}")\n' for method, url in asked)
    repo.write({"app.py": "\n".join(application(name, patterns(name, chance))) + "\n", "test_all.py": test})
    command = [sys.executable, "-B", "-c", ASKING[name] + ASK]
    done = subprocess.run(
        command, cwd=repo.root, input=json.dumps(asked), stdout=subprocess.PIPE, text=True, check=True
    )
    real = dict(zip(asked, json.loads(done.stdout), strict=True))
    sure, listed = dict.fromkeys(asked), set()
    for result in repo.bridge.callers([f"h{number}" for number in range(16)], limit=0).results:
        listed |= {(*asked[row.line - 2], result.symbol.name) for row in result.callers if row.through == "http"}
        rows = (row for row in result.callers if row.through == "http" and row.confidence == "dispatch")
        sure |= {asked[row.line - 2]: result.symbol.name for row in rows}
    assert sum(map(bool, real.values())) > 15
    for (method, url), handler in real.items():
        other = url.removesuffix("/") if url.endswith("/") else f"{url}/"
        # Where the framework redirects, the request counts for the handler that it ends at.
        may_redirect = not handler and (name == "fastapi" or not url.endswith("/"))
        if handler and not sure[method, url] and UUID in url and name == "flask":  # Two converters may take it.
            assert (method, url, handler) in listed
        elif sure[method, url] != handler:
            assert may_redirect, (method, url, handler)
            assert sure[method, url] == real.get((method, other), sure[method, url]), (method, url)


def served_by(name, routes, method, url):
    framework = frameworks()[name]
    every = [
        Destination(
            DeclaredRoute("a", Endpoint(name, ("GET",), at, at, Handler(at))),
            pattern_of([Segment(text)], framework),
            "",
            (),
            (("a", at, 0),),
        )
        for at, text in enumerate(routes)
    ]
    fits = Destinations(every).fits(method, url_of(url, in_test=True))
    return [routes[one.declared.endpoint.offset] + "?" * (not is_sure) for one, is_sure in fits]


@pytest.mark.parametrize(
    ("name", "routes", "url", "expected"),
    [
        ("express", ["/users{/:id}"], "/users", ["/users{/:id}"]),
        ("express", ["/users{/:id}"], "/Users/7/", ["/users{/:id}"]),
        ("express", ["/users{/:id}"], "/users/7/8", []),
        ("express", ["/a/:id/", "/a/b"], "/a/b", ["/a/:id/"]),
        ("express", [r"/a/:id([a-c]+)", "/a/:other"], "/a/z", ["/a/:other"]),
        ("nextjs", ["/u/:user-id"], "/u/7", ["/u/:user-id"]),
        ("nextjs", ["/:a/b/c", "/a/:b/:c"], "/a/b/c", ["/a/:b/:c"]),
        ("spring", ["/a/*/c"], "/a/b/c", ["/a/*/c"]),
        ("spring", ["/a/*/c"], "/a/b/b/c", []),
        ("spring", ["/a/b/**"], "/a/b/c/d", ["/a/b/**"]),
        ("spring", ["/jobs/{id}:stop", "/jobs/{id}:start"], "/jobs/7:start", ["/jobs/{id}:start"]),
        ("spring", ["/a/{id:[a-c]*}"], "/a/z", []),
        ("flask", ["/<any(a, b):x>/c"], "/z/c", []),
        ("flask", ["/a"], "/a/", ["/a?"]),
        ("django", ["a/<own:x>", "a/new"], "/a/new", ["a/new"]),
        ("django", ["a/<int:x>", "a/<slug:x>"], "/a/\0", ["a/<int:x>", "a/<slug:x>?"]),
        ("django", [r"a/(?P<x>\d+)/b"], "/a/7/b", [r"a/(?P<x>\d+)/b"]),
    ],
)
def test_the_syntax_of_each_framework(name, routes, url, expected):
    assert served_by(name, routes, "GET", url) == expected


@pytest.mark.parametrize(("name", "expected"), [("express", ["/a"]), ("spring", ["/a"]), ("gin", [])])
def test_head_for_get(name, expected):
    assert served_by(name, ["/a"], "HEAD", "/a") == expected
