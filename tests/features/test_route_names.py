"""`check` on the uses of a route's name that is gone. Each is marked `problem` or `doubt` on its line."""

import re

import pytest


def found(repo, kind="name"):
    (result,) = repo.bridge.check(limit=0).results
    levels = (("problem", result.problems), ("doubt", result.doubts))
    return {(row.path, row.line): level for level, rows in levels for row in rows if row.kind == kind}


def marked(repo):
    return {
        (path, number): mark[1]
        for path in repo.git("ls-files").splitlines()
        for number, line in enumerate((repo.root / path).read_text().splitlines(), 1)
        if (mark := re.search(r"\b(problem|doubt)$", line))
    }


DJANGO = {
    "urls.py": """
        from django.urls import include, path
        urlpatterns = [path("shop/", include("shop.urls")), path("blog/", include("blog.urls", namespace="news"))]
    """,
    "shop/urls.py": """
        from django.urls import path
        from shop import views
        app_name = "shop"
        urlpatterns = [path("<int:pk>/", views.order, name="detail")]
    """,
    "blog/urls.py": """
        from django.urls import path
        app_name = "blog"
        def post(request): ...
        urlpatterns = [path("<int:pk>/", post, name="detail")]
    """,
    "shop/views.py": """
        from django.shortcuts import redirect
        from django.urls import reverse, reverse_lazy
        AFTER = "shop:detail"  # doubt
        def order(request, pk):
            # reverse("shop:detail")
            reverse("shop:detail", args=[pk])  # problem
            reverse_lazy(
                viewname="shop:detail")  # problem
            reverse("blog:detail"), reverse("news:detail")
            print({"detail": 1})
            return redirect("shop:detail", pk)  # problem
    """,
    "templates/a.html": """
        <a class="detail" href="{% url 'shop:detail' 1 %}"> problem
        <a href="{% url 'blog:detail' 1 %}">
        {# {% url 'shop:detail' 1 %} #}
    """,
    "README.md": 'Call reverse("shop:detail").\n',
}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("shop/urls.py", 'name="detail"', 'name="order"'),
        ("shop/urls.py", ', name="detail"', ""),
        ("shop/urls.py", 'app_name = "shop"', 'app_name = "store"'),
        ("shop/urls.py", 'path("<int:pk>/", views.order, name="detail")', ""),
    ],
)
def test_django(repo, path, old, new):
    repo.write(DJANGO).commit()
    repo.edit(path, old, new)
    assert found(repo) == marked(repo)


def test_a_new_path_or_an_updated_use_breaks_no_name(repo):
    repo.write(DJANGO).commit()
    repo.edit("shop/urls.py", "<int:pk>/", "orders/<int:pk>/")
    assert found(repo) == {}
    repo.edit("shop/urls.py", '"detail"', '"order"')
    for path in ("shop/views.py", "templates/a.html"):
        repo.edit(path, "shop:detail", "shop:order")
    assert found(repo) == {}


def test_the_message_has_the_new_name_and_an_instances_namespace_counts(repo):
    repo.write(DJANGO).commit()
    repo.edit("urls.py", '"news"', '"press"')
    (row,) = repo.result("check").problems
    message = "no route is named news:detail now; /blog/<int:pk>/ is named press:detail"
    assert (row.line, row.message, row.cause) == (9, message, "blog/urls.py::post")


def test_a_name_that_a_dependency_may_now_give_is_a_doubt(repo):
    urls = 'from django.urls import *\ndef v(): ...\nurlpatterns = [path("in/", v, name="login")]\n'
    repo.write({"urls.py": urls, "a.py": 'reverse("login")  # doubt\nLOGIN_URL = "login"  # doubt\nprint("login")\n'})
    repo.commit()
    repo.edit("urls.py", 'v, name="login"', 'include("django.contrib.auth.urls")')
    assert found(repo) == marked(repo)


def test_a_view_sets_base_name(repo):
    repo.write({
        "urls.py": """
            from rest_framework.decorators import action
            from rest_framework.routers import SimpleRouter
            class Marks:
                @action(detail=True)
                def put_away(self, request, pk): ...
            router = SimpleRouter()
            router.register("marks", Marks, basename="mark")
            urlpatterns = router.urls
        """,
        "a.py": 'reverse("mark-list")  # problem\nreverse("mark-put-away")  # problem\nreverse("other-list")\n',
    }).commit()  # fmt: skip
    repo.edit("urls.py", '"mark"', '"bookmark"')
    assert found(repo) == marked(repo)


FLASK = {
    "mail.py": """
        from flask import Blueprint, url_for
        pages = Blueprint("mail", __name__)
        @pages.get("/inbox")
        def inbox(): ...
        def links():
            url_for("mail.inbox")  # problem
            url_for(".inbox")  # problem
    """,
    "templates/a.html": "<a href=\"{{ url_for('mail.inbox') }}\"> problem\n",
}


@pytest.mark.parametrize(("old", "new"), [("def inbox", "def letters"), ('"/inbox"', '"/inbox", endpoint="letters"')])
def test_flask(repo, old, new):
    repo.write(FLASK).commit()
    repo.edit("mail.py", old, new)
    assert found(repo) == marked(repo)


def test_a_blueprints_name(repo):
    repo.write(FLASK).commit()
    repo.edit("mail.py", '("mail"', '("post"')
    assert found(repo) == {("mail.py", 6): "problem", ("templates/a.html", 1): "problem"}


def test_fastapi(repo):
    app = 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/a")\ndef home(): ...\n'
    repo.write({"app.py": app, "a.py": 'def link(request):\n    request.url_for("home")  # problem\n'}).commit()
    repo.edit("app.py", '"/a"', '"/a", name="start"')
    assert found(repo) == marked(repo)


def test_laravel(repo):
    repo.write({
        "routes/web.php": """
            <?php
            Route::prefix('admin')->name('admin.')->group(function () {
                Route::get('/users', [Users::class, 'index'])->middleware('auth')->name('users');
                Route::resource('photos', Photos::class);
            });
        """,
        "app/a.php": "<?php\nroute('admin.users'); // problem\nto_route('admin.photos.show'); // problem\n",
    }).commit()  # fmt: skip
    repo.edit("routes/web.php", "'admin.'", "'staff.'")
    assert found(repo) == marked(repo)


def test_links_to_a_route_that_is_gone(repo):
    page = """
        <a href="/shop/{{ order.pk }}/"> problem
        <form action="/shop/7/?next=1"> problem
        <a href="/blog/7/">
    """
    script = 'location.assign("/shop/" + id); // doubt\n'
    repo.write(DJANGO | {"templates/a.html": page, "shop/views.py": "def order(): ...", "a.js": script}).commit()
    repo.edit("urls.py", '"shop/"', '"store/"')
    assert found(repo, "request") == marked(repo)


def test_a_name_that_an_unread_route_had_is_a_doubt_once_it_is_gone(repo):
    repo.write({
        "app.py": "from flask import Flask\napp = Flask(__name__)\napp.add_url_rule('/sum', 'summary', build_only=True)\n"
        "KIND = 'home'\n@app.get('/')\ndef home(): ...\n",
        "mail.py": "from flask import url_for\ndef link():\n    return url_for('summary'), url_for('home')\n",
    }).commit()  # fmt: skip
    repo.edit("app.py", "'home'", "'other'")
    assert repo.result("check").doubts == ()
    repo.edit("app.py", "'summary'", "'total'")
    assert [(row.path, row.line, row.kind) for row in repo.result("check").doubts] == [("mail.py", 3, "name")]


def test_a_templates_name_that_is_handed_on_is_a_doubt_once_it_is_gone(repo):
    repo.write({
        "templates/mail/hello.txt": "Hello",
        "templates/other/hello.txt": "Hello",
        "mail.py": """
            from flask import render_template
            def send(*names):
                return [render_template(name) for name in names]
            def greet(queue):
                queue.later("mail/hello.txt")
                queue.later("other/hello.txt", "hello.txt.bak", "mail/say_hello.txt")
        """,
    }).commit()  # fmt: skip
    repo.git("mv", "templates/mail/hello.txt", "templates/mail/welcome.txt")
    assert [(row.path, row.line) for row in repo.result("check").doubts] == [("mail.py", 5)]
