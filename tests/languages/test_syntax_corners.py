"""Code that is valid and rare."""

import pytest


def test_an_empty_key_is_no_name(repo):
    repo.write(
        {"t.py": 'def run(o): o.close()\nTABLE = {"": run}\nTABLE[input()](1)\nclass F:\n    def close(self): ...\n'}
    )
    repo.write({"t.js": 'function go(o) { o.shut(); }\nconst t = { "": go };\nt[k](1);\nclass G { shut() {} }\n'})
    for verb in ("callers", "tests", "impact"):
        assert getattr(repo.bridge, verb)(["F.close", "G.shut"]).complete


@pytest.mark.parametrize(
    "head", ["#!/usr/bin/env python\n", "# coding: utf-8\n\n", "X = 1\n", "def f():\n    # why\n    "]
)
def test_a_string_that_is_a_whole_statement_is_no_use(repo, head):
    repo.write({"jobs.py": "def purge(): ...\n", "test_doc.py": f'{head}"""See jobs.purge() and "purge"."""\n'})
    assert not repo.result("references", "purge").references


def test_functions_assigned_to_members_are_symbols(repo):
    repo.write({"plugin.js": """
        schema.statics.byMail = async function () {};
        function install(Model, request, ref) {
            Model.prototype.touch = function () {};
            Model.hooks.before = () => {};
            request.onload = () => {};
            ref.current = () => {};
            this.inner.skipped = () => {};
        }
    """})  # fmt: skip
    names = {one.id.partition("::")[2] for one in repo.result("find", "*").symbols}
    assert names == {"schema.statics.byMail", "install", "install.Model.touch", "install.Model.hooks.before"}


def test_assigning_a_function_to_a_declared_member_writes_it(repo):
    repo.write(
        {
            "a.ts": "interface Hooks { done?: () => void }\ndeclare const app: { hooks: Hooks };\napp.hooks.done = () => {};\n"
        }
    )
    assert "+app.hooks.ended = () => {};" in repo.result("rename", "Hooks.done", "ended").patch


def test_importing_a_module_runs_the_packages_around_it(repo):
    repo.write({
        "app.py": "import db.sql.types\n",
        "db/__init__.py": "import app\nfrom db.sql import types\n",
        "db/sql/__init__.py": "",
        "db/sql/types.py": "from db.names import NAME\n",
        "db/names.py": "NAME = 1\n",
    })  # fmt: skip
    cycles = [sorted(one.paths) for one in repo.result("cycles").cycles if one.between == "files"]
    assert cycles == [["app.py", "db/__init__.py"]]


def test_folders_and_files_named_for_a_kind_of_test(repo):
    tests = ["app/tests_e2e/helpers.py", "app/e2e_test_login.py", "integration-tests/run.py", "app/api_tests.py"]
    code = ["app/tests_runner/main.py", "app/latest.py", "app/ab_tests/split.py"]
    repo.write({"lib.py": "def go(): ...\n"} | dict.fromkeys(tests + code, "from lib import go\ngo()\n"))
    assert {row.path for row in repo.result("callers", "go").callers if row.test} == set(tests)
