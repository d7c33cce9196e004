"""Whatever stands where a path, a handler or a URL is expected, routes and requests are read without a crash."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge.base.facts.routing import Endpoint, Handler, Segment
from bridge.graph.http.requests.fitting import Destination, Destinations
from bridge.graph.http.requests.urls import url_of
from bridge.graph.http.routes.table import DeclaredRoute
from bridge.graph.http.routes.urls import pattern_of
from bridge.syntax.routes.frameworks import frameworks

PIECES = [
    *[
        "/",
        "/",
        "/",
        "a",
        "b",
        ".",
        "..",
        ":",
        ":id",
        "*",
        "?",
        "+",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "<",
        ">",
        "^",
        "$",
        "|",
        "%",
        "#",
        "é",
    ],
    *[
        r"{id}",
        r"<int:pk>",
        r"${x}",
        r"${",
        r"(?P<a>",
        r"(a+)+",
        r"{9999999999}",
        r"(?i)",
        r"\\",
        r"\\d",
        r"%s",
        r"//",
        r"http://",
        r"[[",
    ],
    *("", " ", "\0", "\1", "GET "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
strings = texts.map(lambda text: '"' + text.replace("\0", "").replace("\1", "") + '"')
expressions = st.recursive(
    strings | st.sampled_from(["A", "B", "view", "app", "a.b", "_", "é", "1", "[]", "{}", '{"": 1}']),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{} + {}", "f({}, {})", "[{}, {}]", "{}[{}]", "{}.format({})", "({})"]),
        inner,
        inner,
    ),
    max_leaves=3,
)
TEMPLATES = {
    "urls.py": "from django.urls import *\nA = @\nB = A + B\napp_name = @\ndef view(r): ...\nrouter.register(@, view, @)\n"
    "urlpatterns = [path(@, view, name=@), re_path(@, @), path(@, include(@)), path(@, include((urlpatterns, @)))]\n",
    "api.py": "import flask\nb = flask.Blueprint(@, url_prefix=@)\n§b.route(@, methods=@)\ndef page(): ...\n"
    "b.add_url_rule(@, @, @)\nb.register_blueprint(@, name=@)\n",
    "test_a.py": "def send(c, p):\n    c.request(@, p + @)\ndef test_a(client):\n    client.get(@)\n    send(client, @)\n"
    "    client.post(reverse(@))\n    client.send(Request(@, @))\n",
    "app.js": 'const app = require("express")();\nconst A = @;\napp.get(@, @);\napp.use(@, @);\nfetch(@, @);\n',
    "config/routes.rb": "Rails.application.routes.draw do\n  scope @ do\n    get @, to: @\n    resources :a, path: @\n  end\nend\n",
    "routes/web.php": "<?php\nRoute::prefix(@)->group(function () { Route::get(@, @)->name(@); Route::resource(@, @); });\n",
    "a_test.rb": "A = @\nB = A + B\nget @\npost format(@, B)\n",
}


@settings(max_examples=600)
@given(
    framework=st.sampled_from(sorted(frameworks())),
    segments=st.lists(
        st.builds(Segment, texts, st.sampled_from(["after", "regex", "alone", "for_parameter"])), max_size=3
    ),
    text=texts,
)
def test_any_pattern_against_any_url(framework, segments, text):
    pattern = pattern_of(segments, frameworks()[framework])
    declared = DeclaredRoute("a.py", Endpoint(framework, ("GET",), 0, 0, Handler()))
    destinations = Destinations([route := Destination(declared, pattern, "", ())])
    if url := url_of(text, in_test=True):
        route.may_take(url)
        unsure = [*destinations.guesses("GET", url), *destinations.endings("GET", url, "a.py")]
        assert not any(fit.is_sure for fit in unsure)
        assert pattern.is_known or not any(fit.is_sure for fit in destinations.fits("GET", url, "a.py"))


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_expression_in_any_place(repo, data):
    def filled(template):
        first, *rest = template.split("@")
        return (first + "".join(data.draw(expressions) + piece for piece in rest)).replace("§", "@")

    repo.configure('[languages.javascript]\nserver = ""\n[languages.php]\nserver = ""\n')
    repo.commit()
    bridge = repo.write({path: filled(template) for path, template in TEMPLATES.items()}).bridge
    answers = [
        bridge.routes(),
        bridge.routes(unserved=True),
        bridge.routes("/a/b"),
        bridge.callers("view"),
        bridge.check(),
    ]
    assert [gap for answer in answers for gap in answer.gaps if gap.reason == "internal_error"] == []
