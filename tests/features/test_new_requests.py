"""Links in pages, and requests that a change writes."""

import pytest

APP = """
    from django.contrib import admin
    from django.shortcuts import render
    from django.urls import path
    def page(request):
        return render(request, "page.html")
    def order(request, id): ...
    urlpatterns = [path("page/", page), path("orders/<int:id>/", order, name="order"), path("admin/", admin.site.urls)]
"""
PAGE = """
    <a class="x" href="/orders/{{ order.id }}/?a=1&amp;b=2">one</a>
    <form method="post" action="{% url "order" order.id %}"></form>
    <button {% if a > b %}disabled{% endif %} hx-delete="/orders/1/">
    <!-- <a href="/orders/2/"> -->
    <a href="https://example.org/orders/3/"> <link href="/orders/4/"> <a href="/gone/">
"""
TEST = 'def test_page(client):\n    client.get("/page/")\n    client.get("/old/")\n'


@pytest.fixture
def shop(repo):
    repo.write({"urls.py": APP, "templates/page.html": PAGE, "test_page.py": TEST}).commit()
    return repo


def places(rows):
    return [(row.path, row.line) for row in rows]


def test_links_are_requests_that_no_test_sends(shop):
    assert shop.callers("urls.py::order") == {("templates/page.html", line): "dispatch" for line in (1, 2, 3)}
    assert shop.result("tests", "urls.py::order").tests == ()
    shop.edit("templates/page.html", 'hx-delete="/orders/1/"', "")
    assert len(shop.callers("urls.py::order")) == 2


def test_a_route_that_moves_strands_its_links(shop):
    shop.edit("urls.py", "orders/<", "sales/<")
    assert places(shop.result("check").problems) == [("templates/page.html", 1), ("templates/page.html", 3)]


def test_a_new_request_that_no_route_serves_is_a_problem_and_an_old_one_is_not(shop):
    shop.edit("test_page.py", "/page/", "/pages/")
    shop.edit("templates/page.html", "/orders/1/", "/order/1/")
    result = shop.result("check")
    assert (places(result.problems), result.doubts) == ([("templates/page.html", 3), ("test_page.py", 2)], ())
    assert result.problems[1].message == "no route serves GET /pages/; the nearest is /page/"


@pytest.mark.parametrize(
    "line",
    [
        'client.get("/orders/7/")',
        'client.get("/static/a.css")',
        'client.options("/nothing/")',
        'client.get("/admin/shop/order/")',
        'assert client.get("/nothing/").status_code == 404',
        'client.get("https://api.example.net/nothing/")',
    ],
)
def test_a_new_request_that_is_no_mistake(shop, line):
    result = shop.write({"test_new.py": f"def test_new(client):\n    {line}\n"}).result("check")
    assert (result.problems, result.doubts) == ((), ())


def test_it_is_a_doubt_where_a_dependency_may_serve_it(shop):
    shop.edit(
        "urls.py",
        "urlpatterns = [",
        'from django.urls import include\nurlpatterns = [path("", include("allauth.urls")), ',
    )
    shop.commit()
    shop.edit("test_page.py", "/page/", "/login/")
    result = shop.result("check")
    assert (result.problems, places(result.doubts)) == ((), [("test_page.py", 2)])
