"""The recorder inside real runners and interpreters, and beside other tools."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

LIB = """
    class Shape:
        def area(self):
            return 1
    def a(): return 1
    def b(): return Shape().area()
    def opening(): return 0
    def closing(): return 0
    def run(kind):
        return {"a": a, "b": b}[kind]()
"""
UNITTEST = """
    import unittest
    from lib import closing, opening, run
    def tearDownModule():
        closing()
    class First(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            opening()
        def test_a(self): run("a")
        def test_b(self): run("b")
    class Second(unittest.IsolatedAsyncioTestCase):
        async def test_b(self): run("b")
        def test_skips(self): self.skipTest(run("b"))
        def test_part_fails(self):
            with self.subTest():
                self.assertFalse(run("b"))
"""
FILES = {"pytest.ini": "", "lib.py": LIB, "test_lib.py": UNITTEST}


def interpreters():
    """This one, and of those at hand the oldest that is recorded and one that has `sys.monitoring`."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    found = {"this": sys.executable}
    for version in ("3.9", "3.12", "3.13"):
        if path := next(pyenv.glob(f"{version}.*/bin/python"), None) or shutil.which(f"python{version}"):
            found[version] = str(path)
    return found


def check(repo):
    assert repo.observed("a") == {"First.test_a"}
    assert repo.listed("a") == {"First.test_a", "Second.test_skips", "Second.test_part_fails"}
    assert repo.observed("opening") == {"First.test_a", "First.test_b"}
    assert len(repo.observed("closing")) == 5


@pytest.mark.parametrize("python", interpreters().values(), ids=interpreters())
def test_unittest(repo, python):
    done = repo.write(FILES).record(python, "-m", "unittest", code=1)
    assert "recorded 5 tests, 2 only in part" in done.stderr
    check(repo)
    assert repo.callers("lib.py::a") == {("lib.py", 9): "dispatch"}


def test_xdist(repo):
    repo.write(FILES).record(*repo.pytest, "-n", "2", code=1)
    check(repo)


def test_beside_coverage(repo):
    def measured():
        subprocess.run([sys.executable, "-m", "coverage", "json", "-q"], cwd=repo.root, check=True)
        return {
            name: one["executed_lines"]
            for name, one in json.loads((repo.root / "coverage.json").read_text())["files"].items()
        }

    command = [sys.executable, "-B", "-m", "coverage", "run", *repo.pytest[2:]]
    subprocess.run(command, cwd=repo.write(FILES | {".gitignore": "*coverage*"}).root, check=False, capture_output=True)
    alone = measured()
    repo.record(*command, code=1)
    assert measured() == alone
    check(repo)


def test_a_profiler_that_takes_our_place_and_a_debugger_that_does_not(repo):
    tests = """
        import sys
        from lib import run
        def test_profiles():
            sys.setprofile(None), run("a")
        def test_debugs():
            sys.settrace(lambda *_: None), run("a"), sys.settrace(None)
        def test_b():
            run("b")
    """
    repo.write(FILES | {"test_lib.py": tests}).record()
    assert repo.listed("a") == {"test_profiles", "test_debugs"}
    assert "test_debugs" in repo.observed("a")


@pytest.mark.parametrize("python", interpreters().values(), ids=interpreters())
def test_the_tests_notice_nothing(repo, tmp_path, python):
    tests = """
        import gc, os, signal, sys, time, unittest, weakref
        from unittest import mock
        import lib
        class Cases(unittest.TestCase):
            def test_mocks_are_not_called(self):
                names = ("os.open", "os.write", "os.stat", "os.getcwd", "builtins.open", "time.time", "json.dumps")
                patches = [mock.patch(name) for name in names]
                mocks = [patch.start() for patch in patches]
                lib.run("b")
                mock.patch.stopall()
                self.assertFalse(any(one.called for one in mocks))
            def test_nothing_is_kept_alive(self):
                def local():
                    shape = lib.Shape()
                    shape.area()
                    return weakref.ref(shape)
                self.assertIsNone(local()())
            def test_very_deep_recursion(self):
                def endless():
                    endless()
                self.assertRaises(RecursionError, endless)
            def test_a_signal_can_raise(self):
                def late(*_):
                    raise TimeoutError
                signal.signal(signal.SIGALRM, late)
                with self.assertRaises(TimeoutError):
                    signal.setitimer(signal.ITIMER_REAL, 0.0005)
                    while True:
                        lib.a()
            def test_the_environments_own_sitecustomize(self):
                self.assertTrue(sys.modules["sitecustomize"].IS_OWN)
                self.assertFalse([folder for folder in sys.path if "recorder" in folder])
    """
    repo.write(FILES | {"test_lib.py": tests, "../site/sitecustomize.py": "IS_OWN = True"})
    said = repo.record(python, "-m", "unittest", PYTHONPATH=str(tmp_path / "site")).stderr
    # Before 3.12, Python drops a profile function in which anything is raised.
    assert "recorded 5 tests" in said or "ended early" in said


def test_a_fault_in_the_recorder_fails_no_test_and_rules_none_out(repo):
    tests = """
        import sys
        from lib import run
        def test_breaks_it():
            sys.modules["_codebridge_recorder.tracer"].Tracer._position = None
            run("b")
        def test_b():
            run("b")
    """
    done = repo.write(FILES | {"test_lib.py": tests}).record()
    assert "2 passed" in done.stdout and "the Python recorder failed" in done.stderr
    assert repo.listed("a") == {"test_breaks_it", "test_b"}


@pytest.mark.parametrize("options", [[], ["--parallel", "2"]], ids=["alone", "parallel"])
def test_djangos_runner_with_templates_that_are_compiled_once(repo, options):
    settings = """
        INSTALLED_APPS = ["shop"]
        TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
    """
    tags = """
        from django import template
        register = template.Library()
        def compiled():
            return template.base.TextNode("x")
        @register.tag
        def banner(parser, token):
            return compiled()
    """
    tests = """
        from django.template.loader import render_to_string
        from django.test import SimpleTestCase
        from lib import run
        class First(SimpleTestCase):
            def test_a(self): run("a"), render_to_string("other.html")
            def test_page(self): run("b"), render_to_string("page.html")
            def test_page_again(self): run("b"), render_to_string("page.html")
        class Second(SimpleTestCase):
            def test_b(self): run("b")
    """
    manage = "import sys\nfrom django.core.management import execute_from_command_line\nexecute_from_command_line(sys.argv)\n"
    pages = {f"shop/templates/{name}.html": "{% load tags %}{% banner %}" for name in ("page", "other")}
    files = {
        "shop/__init__.py": "",
        "shop/templatetags/__init__.py": "",
        "shop/templatetags/tags.py": tags,
        "shop/tests.py": tests,
    }
    repo.write(files | pages | {"lib.py": LIB, "settings.py": settings, "manage.py": manage})
    repo.record(sys.executable, "manage.py", "test", *options, DJANGO_SETTINGS_MODULE="settings")
    assert repo.evidence("a") == {"First.test_a": "observed"}
    assert repo.observed("shop/templates/page.html") == {"First.test_page", "First.test_page_again"}
    assert "First.test_page_again" in repo.listed("compiled")


def test_a_jinja_template_counts_for_each_test_that_renders_it(repo):
    tests = """
        import jinja2
        PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader("templates"))
        def render(name):
            return PAGES.get_template(name.lower() + ".html").render()
        def test_first(): render("PAGE")
        def test_again(): render("PAGE")
        def test_other(): render("OTHER")
    """
    repo.write({"pytest.ini": "", "test_pages.py": tests, "templates/page.html": "a", "templates/other.html": "b"})
    repo.record()
    assert repo.observed("templates/page.html") == {"test_first", "test_again"}
