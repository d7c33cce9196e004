"""A Django site with dotted route names, a prefix from its settings, and a view set under no prefix."""

import pytest


@pytest.fixture
def site(repo):
    return repo.write({
        "views.py": """
            from rest_framework.decorators import action
            def root(request): ...
            def merge(request): ...
            class Marks:
                @action(methods=["post"], detail=True)
                def archive(self, request, pk): ...
        """,
        "urls.py": """
            from django.conf import settings
            from django.urls import include, path
            from rest_framework.routers import SimpleRouter
            import views
            router = SimpleRouter()
            router.register("", views.Marks, basename="mark")
            urlpatterns = [
                path("", views.root, name="root"),
                path("tags/merge", views.merge, name="tags.merge"),
                path("api/marks/", include(router.urls)),
            ]
            if settings.PREFIX:
                urlpatterns = [path(settings.PREFIX, include(urlpatterns))]
        """,
        "test_views.py": """
            from django.urls import reverse
            def test_merge(client):
                client.post(reverse("site:tags.merge"))
        """,
    })  # fmt: skip


def test_a_name_with_a_dot_and_a_namespace_leads_to_its_view(site):
    assert list(site.callers("merge")) == [("test_views.py", 3)]


@pytest.mark.parametrize(
    ("url", "handler"),
    [("POST /tags/merge", "views.py::merge"), ("POST /api/marks/1/archive/", "views.py::Marks.archive")],
)
def test_a_url_means_the_route_with_its_words(site, url, handler):
    assert site.result("callers", url).symbol.id == handler


@pytest.mark.parametrize("selector", ["Timing", "Timing.__call__"])
def test_middleware_that_only_tests_call_is_open(repo, selector):
    repo.write({
        "shop/timing.py": "class Timing:\n    def __call__(self, request): ...\n",
        "settings.py": 'MIDDLEWARE = ["shop.timing.Timing"]\n',
        "test_timing.py": "from shop.timing import Timing\ndef test_it():\n    Timing()(None)\n",
    })  # fmt: skip
    assert [one.detail for one in repo.result("callers", selector).unseen] == ["settings.py names it as middleware"]


def test_a_call_beside_the_word_middleware_lists_none(repo):
    repo.write({
        "password.py": "def compare(): ...\n",
        "auth.py": "import password\ndef middleware():\n    password.compare()\n",
    })  # fmt: skip
    assert repo.result("callers", "compare").unseen == ()
