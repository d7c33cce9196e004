"""Names that a framework looks up, as rows of the graph and as findings of `check`."""

import pytest

HOME, ROW = "library/templates/library/home.html", "library/templates/library/row.html"
WRITER = "library/templates/library/writer.html"
LIBRARY = {
    "site/settings.py": """
        INSTALLED_APPS = ["library"]
        ROOT_URLCONF = "library.urls"
        LOAN_DAYS = 14
    """,
    "library/__init__.py": "",
    "library/models.py": """
        from django.db import models
        class Author(models.Model):
            title = models.CharField()
            surname = models.CharField()
            def initials(self): ...
        class Book(models.Model):
            title = models.CharField()
            author = models.ForeignKey("library.Author", models.CASCADE, related_name="books")
            def is_lent(self): ...
            class Meta:
                ordering = ["-title", "author__surname"]
    """,
    "library/views.py": """
        from django.conf import settings
        from django.db.models import Count, Q
        from django.shortcuts import redirect, render
        from django.views.generic import DetailView
        from library.models import Author, Book
        def home(request):
            wanted = Q(title__startswith="A") | Q(author__title="Dr")
            books = Book.objects.filter(wanted).order_by("author_id")
            Author.objects.annotate(total=Count("books")).filter(total=1, books__title="x")
            return render(request, "library/home.html", {"books": books, "days": settings.LOAN_DAYS})
        def back(request):
            Book(title="x").save(update_fields=["title"])
            return redirect("library:home")
        class Writer(DetailView):
            model = Author
            template_name = "library/writer.html"
    """,
    "library/urls.py": """
        from django.urls import path
        from library import views
        app_name = "library"
        urlpatterns = [
            path("", views.home, name="home"),
            path("back", views.back, name="back"),
            path("writer", views.Writer.as_view(), name="writer"),
        ]
    """,
    "library/forms.py": """
        from django import forms
        from django.contrib import admin
        from library.models import Book
        class BookForm(forms.ModelForm):
            class Meta:
                model = Book
                fields = ["title"]
            def clean_title(self):
                return self.cleaned_data["title"]
        class BookAdmin(admin.ModelAdmin):
            list_display = ("is_lent",)
            search_fields = ["^author__surname"]
        admin.site.register(Book, BookAdmin)
    """,
    "library/templatetags/shelf.py": """
        from django import template
        register = template.Library()
        @register.filter(name="shout")
        def upper_case(text): ...
        @register.simple_tag(takes_context=True)
        def badge(context, book, size=1): ...
    """,
    HOME: """
        {% for book in books %}
          {% include "library/row.html" with item=book %}
        {% endfor %}
        {# {{ book.is_lent }} #}
    """,
    ROW: """
        {% load shelf %}
        {{ item.title|shout }} {% badge item size=2 %}
        {% with who=item.author %}{{ who.initials }}{% endwith %}
        {% if item.is_lent %}<a href="{% url 'library:back' %}">{% endif %}
    """,
    WRITER: "{{ object.title }} {{ author.surname }}\n",
    "test_home.py": 'def test_home(client):\n    client.get("/")\n',
}
NOTES = {
    "app.py": """
        from flask import Flask, render_template, url_for
        from flask_sqlalchemy import SQLAlchemy
        app, db = Flask(__name__), SQLAlchemy()
        class Note(db.Model):
            __tablename__ = "notes"
            key = db.Column(db.Integer)
            pinned = db.Column(db.Boolean)
            tags = db.relationship("Tag", back_populates="note")
            def preview(self): ...
        class Tag(db.Model):
            note_key = db.Column(db.ForeignKey("notes.key"))
            note = db.relationship("Note")
        @app.template_filter()
        def shorten(text): ...
        @app.route("/")
        def listing():
            Note.query.filter_by(pinned=True)
            return render_template("list.html", notes=[Note(pinned=False)], size=app.config["PAGE_SIZE"])
    """,
    "config.py": "class Config:\n    PAGE_SIZE = 5\n",
    "templates/macros.html": "{% macro card(text) %}{{ text }}{% endmacro %}\n",
    "templates/list.html": """
        {% from "macros.html" import card %}
        {% for note in notes|reverse %}
          {{ card(note.preview()|shorten) }}
        {% else %}<a href="{{ url_for('listing') }}">{% endfor %}
    """,
}


def sure(repo, selector):
    rows = repo.result("references", selector, limit=0).references
    return {(row.path.rpartition("/")[2], row.line) for row in rows if row.confidence != "possible"}


def findings(repo):
    result = repo.result("check")
    return [(row.path, row.line, row.message) for row in result.problems], result.doubts


@pytest.mark.parametrize(("selector", "places"), [
    ("Book.title", {("models.py", 11), ("views.py", 7), ("views.py", 9), ("views.py", 12), ("row.html", 2),
                    ("forms.py", 7), ("forms.py", 8), ("forms.py", 9)}),
    ("Author.title", {("views.py", 7), ("writer.html", 1)}),
    ("Author.surname", {("models.py", 11), ("forms.py", 12), ("writer.html", 1)}),
    ("Book.is_lent", {("forms.py", 11), ("row.html", 4)}),
    ("Author.initials", {("row.html", 3)}),
    ("upper_case", {("shelf.py", 3), ("row.html", 2)}),
    ("route:library:back", {("row.html", 4)}),
    ("route:home", {("views.py", 13)}),
    (ROW, {("home.html", 2)}),
    ("LOAN_DAYS", {("views.py", 10)}),
])  # fmt: skip
def test_the_uses_of_a_name_in_django(repo, selector, places):
    assert sure(repo.write(LIBRARY), selector) == places


@pytest.mark.parametrize(("selector", "places"), [
    ("Note.pinned", {("app.py", 17), ("app.py", 18)}),
    ("Note.key", {("app.py", 11)}),
    ("Tag.note", {("app.py", 8)}),
    ("Note.preview", {("list.html", 3)}),
    ("shorten", {("list.html", 3)}),
    ("route:listing", {("list.html", 4)}),
    ("PAGE_SIZE", {("app.py", 18)}),
])  # fmt: skip
def test_the_uses_of_a_name_in_flask(repo, selector, places):
    assert sure(repo.write(NOTES), selector) == places


@pytest.mark.parametrize(("task", "template"), [("the home page", HOME), ("show a writer", WRITER)])
def test_a_path_ends_at_the_template_that_is_rendered(repo, task, template):
    symbols = repo.write(LIBRARY).result("context", task).symbols
    assert [row.place.depth for row in symbols if row.id == template] == [1]


@pytest.mark.parametrize("name", ["thank-you.html", "_thank__you.html", "dänke.v2.html"])
def test_a_templates_name_need_not_be_a_word(repo, name):
    repo.write(NOTES | {f"templates/{name}": "", "templates/page.html": f'{{% include "{name}" %}}'})
    repo.edit("app.py", "list.html", name)
    assert sure(repo, f"templates/{name}") == {("app.py", 18), ("page.html", 1)}
    repo.commit()
    repo.write({f"templates/{name}": None})
    problems = repo.bridge.check().results[0].problems
    assert {(row.path, row.line) for row in problems} == {("app.py", 18), ("templates/page.html", 1)}


def test_a_generic_view_renders_the_template_that_is_named_after_its_model(repo):
    detail, visit = (
        "library/templates/library/author_detail.html",
        'def test_writer(client):\n    client.get("/writer")\n',
    )
    repo.write(LIBRARY | {detail: "{{ object.initials }}\n", "test_writer.py": visit})
    repo.edit("library/views.py", '    template_name = "library/writer.html"\n', "")
    repo.commit()
    assert sure(repo, detail) == {("views.py", 15)}
    assert ("author_detail.html", 1) in sure(repo, "Author.initials")
    assert [row.id for row in repo.result("tests", detail).tests] == ["test_writer.py::test_writer"]
    assert any("named after its model" in gap.detail for gap in repo.bridge.rename("Author", "Poet").gaps)
    repo.write({detail: None})
    assert [(row.path, row.line) for row in repo.bridge.check().results[0].problems] == [("library/views.py", 14)]


def test_a_link_that_names_its_handler_is_one_use(repo):
    assert [(row.path, row.line) for row in repo.write(NOTES).result("references", "listing").references] == [
        ("templates/list.html", 4)
    ]


def test_a_tag_leads_through_its_templates_to_the_test(repo):
    assert [row.id for row in repo.write(LIBRARY).result("tests", "badge").tests] == ["test_home.py::test_home"]


@pytest.mark.parametrize(("files", "selector", "new", "wanted"), [
    (LIBRARY, "Book.title", "heading", ["def clean_heading", "heading__startswith", "books__heading", "item.heading"]),
    (LIBRARY, "Book.author", "maker", ['"maker_id"', "maker__title", "^maker__surname", "item.maker"]),
    (LIBRARY, "badge", "stamp", ["{% stamp item"]),
    (LIBRARY, "route:library:back", "go-back", ["url 'library:go-back'", 'path("back", views.back, name="go-back")']),
    (NOTES, "listing", "index", ["url_for('index')", "def index"]),
])  # fmt: skip
def test_a_rename_edits_them(repo, files, selector, new, wanted):
    added = "".join(
        line for line in repo.write(files).result("rename", selector, new).patch.splitlines() if line[0] == "+"
    )
    assert [text for text in wanted if text not in added] == []


def test_a_rename_stops_at_a_string_that_means_two_fields(repo):
    repo.write(LIBRARY).edit("library/forms.py", "    class Meta:", "    title = forms.CharField()\n    class Meta:")
    assert "library/forms.py:8" in " ".join(gap.detail for gap in repo.bridge.rename("Book.title", "heading").gaps)


def test_a_rename_stops_at_a_routes_name_in_a_setting(repo):
    repo.write(LIBRARY).edit("site/settings.py", "LOAN_DAYS", 'LOGIN_URL = "library:back"\nLOAN_DAYS')
    assert [gap.detail.split()[0] for gap in repo.bridge.rename("route:back", "away").gaps] == ["site/settings.py:3"]


@pytest.mark.parametrize("files", [LIBRARY, NOTES])
def test_a_healthy_application_has_no_findings(repo, files):
    repo.commit()
    result = repo.write(files).bridge.check().results[0]
    assert [row for row in (*result.problems, *result.doubts) if row.kind == "name"] == []


@pytest.mark.parametrize(("files", "path", "old", "new", "line", "message"), [
    (LIBRARY, "library/views.py", "author__title", "author__titel", 7, "Author has no field titel; did you mean title?"),
    (LIBRARY, "library/views.py", "total=1", "amount=1", 9, "Author has no field amount"),
    (LIBRARY, "library/views.py", "library/home", "library/house", 10, "no template is named library/house.html"),
    (LIBRARY, "library/views.py", "settings.LOAN_DAYS", "settings.LOAN_DAY", 10, "did you mean LOAN_DAYS?"),
    (LIBRARY, "library/views.py", "library:home", "library:start", 13, "no route is named library:start"),
    (LIBRARY, "library/forms.py", '["title"]', '["name"]', 7, "Book has no field name"),
    (LIBRARY, "library/models.py", "library.Author", "library.Autor", 8, "did you mean Author?"),
    (LIBRARY, ROW, "who.initials", "who.age", 3, "Author has no member age"),
    (LIBRARY, ROW, "size=2", "width=2", 2, "takes no width"),
    (LIBRARY, ROW, "|shout", "|shouts", 2, "did you mean shout?"),
    (LIBRARY, ROW, "{% load shelf %}", "", 2, "needs {% load shelf %}"),
    (LIBRARY, ROW, "{% endwith %}", "", 3, "{% with %} has no {% endwith %}"),
    (LIBRARY, HOME, "endfor", "endif", 3, "{% endif %} ends nothing that is open"),
    (NOTES, "app.py", "pinned=True", "pined=True", 17, "did you mean pinned?"),
    (NOTES, "app.py", "notes.key", "notes.id", 11, "Note has no field id"),
    (NOTES, "templates/list.html", "import card %}", "import card, tile %}{{ tile() }}", 1, "macros.html has no macro tile"),
    (NOTES, "templates/list.html", "'listing'", "'listings'", 4, "did you mean listing?"),
    (NOTES, "templates/list.html", "|shorten)", "|shorten", 3, "unexpected '}'"),
])  # fmt: skip
def test_a_new_use_of_what_does_not_exist_is_a_problem(repo, files, path, old, new, line, message):
    repo.write(files).commit()
    repo.edit(path, old, new)
    ((*place, said),), _ = findings(repo)
    assert place == [path, line] and message in said


@pytest.mark.parametrize(("files", "path", "old", "new", "places"), [
    (LIBRARY, "library/models.py", "def initials", "def letters", {(ROW, 3)}),
    (LIBRARY, "library/models.py", '"books"', '"works"', {("library/views.py", 9)}),
    (LIBRARY, "library/models.py", "def is_lent", "def is_out", {(ROW, 4), ("library/forms.py", 11)}),
    (LIBRARY, "library/templatetags/shelf.py", '"shout"', '"yell"', {(ROW, 2)}),
    (LIBRARY, "library/templatetags/shelf.py", "book, size", "book, shelf, size", {(ROW, 2)}),
    (LIBRARY, "site/settings.py", "LOAN_DAYS", "LOAN_WEEKS", {("library/views.py", 10)}),
    (LIBRARY, ROW, None, None, {(HOME, 2)}),
    (NOTES, "templates/macros.html", "macro card", "macro tile", {("templates/list.html", 1)}),
    (NOTES, "app.py", "def shorten", "def cut", {("templates/list.html", 3)}),
])  # fmt: skip
def test_a_use_that_the_change_left_dangling_is_a_problem(repo, files, path, old, new, places):
    repo.write(files).commit()
    repo.edit(path, old, new) if old else repo.write({path: None})
    assert {(row.path, row.line) for row in repo.bridge.check().results[0].problems} == places


def test_an_old_mistake_is_not_listed_and_a_template_is_read_anew(repo):
    repo.write(LIBRARY).edit(ROW, "who.initials", "who.age")
    repo.commit()
    repo.edit(ROW, "size=2", "size=3")
    assert findings(repo) == ([], ())
    assert repo.callers("Book.is_lent") == {(ROW, 4): "dispatch"}
    repo.edit(ROW, "{% load shelf %}", "{% load shelf %}\n")
    assert repo.callers("Book.is_lent") == {(ROW, 5): "dispatch"}


def test_what_may_be_a_dependencys_is_no_finding(repo):
    repo.write(LIBRARY).edit("library/urls.py", "\n]", '\n    path("admin/", admin.site.urls),\n]')
    repo.commit()
    theirs = "{% extends 'admin/base.html' %}{% load crispy %}{% url 'admin:index' %}{{ form|crispy }}{% card %}{% endcard %}"
    repo.write({"library/templates/library/other.html": theirs})
    assert findings(repo) == ([], ())


@pytest.mark.parametrize(("files", "added"), [
    (LIBRARY, {"library/top.py": """
        from django.db.models import Count
        from library.models import Author
        Author.objects.annotate(Count("books")).filter(books__count__gt=1).order_by("-books__count")
    """}),
    (LIBRARY, {"library/novel.py": """
        from library.models import Book
        class Novel(Book):
            def clear(self):
                self.title = ""
        Novel.objects.filter(title="")
    """}),
    (LIBRARY, {"library/spam.py": """
        from django.conf import settings
        def key(environ):
            return settings.SPAM_KEY if hasattr(settings, "SPAM_KEY") else environ["REMOTE_ADDR"]
    """}),
    (NOTES, {"tools.py": '"""Unlike in django."""\n', "templates/hint.html": "{% trans %}Hint{% endtrans %}\n"}),
    (NOTES, {"office.py": """
        from flask import url_for
        panel.add_view(Reports(endpoint="office.reports"))
        url_for("office.reports.index")
    """}),
])  # fmt: skip
def test_what_the_framework_will_find_in_another_way_is_no_finding(repo, files, added):
    repo.write(files).commit()
    result = repo.write(added).bridge.check().results[0]
    assert [row.message for row in (*result.problems, *result.doubts) if row.kind == "name"] == []


def test_a_misspelt_key_that_is_only_asked_for_is_a_doubt(repo):
    repo.write(NOTES).commit()
    repo.edit("app.py", 'config["PAGE_SIZE"]', 'config.get("PAGE_SIZES")')
    problems, (doubt,) = findings(repo)
    assert not problems and "did you mean PAGE_SIZE?" in doubt.message


def test_a_missing_macro_that_is_only_imported_is_a_doubt(repo):
    repo.write(NOTES).commit()
    repo.edit("templates/list.html", "import card", "import card, tile")
    problems, (doubt,) = findings(repo)
    assert not problems and "has no macro tile" in doubt.message


def test_an_unset_variable_a_missing_key_and_a_missing_migration_are_doubts(repo):
    repo.write(LIBRARY | {"library/migrations/0001_initial.py": "", ".env.example": "MAIL_HOST=\n"})
    repo.write({"web/locales/en.json": '{"cart": {"empty": "Empty"}}', "web/cart.js": "const { t } = useI18n();\n"})
    repo.commit()
    repo.write({"mail.py": 'import os\nos.environ["MAIL_HOST"], os.getenv("MAIL_PORT", 25)\nos.environ["MAIL_KEY"]\n'})
    repo.edit("web/cart.js", "();\n", '();\nt("cart.empty");\nt("cart.full");\n')
    repo.edit("library/models.py", "    def initials", "    born = models.DateField()\n    def initials")
    doubts = {(row.path, row.line, row.kind) for row in repo.bridge.check().results[0].doubts}
    assert doubts == {("mail.py", 3, "name"), ("web/cart.js", 3, "name"), ("library/models.py", 5, "migration")}


def test_unused_lists_templates_and_what_a_change_made_dead(repo):
    old = "library/templates/library/old.html"
    repo.write(LIBRARY | {old: "", "library/templates/404.html": ""}).commit()
    assert [row.id for row in repo.result("unused").symbols if row.id.endswith(".html")] == [old]
    repo.edit("library/urls.py", '    path("", views.home, name="home"),\n', "")
    dead = {row.id for row in repo.result("unused", diff=True).symbols}
    assert dead == {"library/views.py::home", HOME, ROW}


def test_a_keyword_that_a_models_own_constructor_declares_is_not_its_field(repo):
    repo.write({
        "models.py": """
            from sqlalchemy import Column, String
            from sqlalchemy.orm import DeclarativeBase
            class Base(DeclarativeBase): ...
            class Bill(Base):
                __tablename__ = "bill"
                what = Column(String)
                def __init__(self, what=""):
                    self.what = what
            def make():
                return Bill(what="tea")
        """
    })  # fmt: skip
    patch = repo.bridge.rename("Bill.what", "label").results[0].patch
    assert ("self.label = what" in patch, "Bill(label=" in patch) == (True, False)
