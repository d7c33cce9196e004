import base64
import hashlib

import pytest

from bridge.base.roots import Roots

SERVERS = ["ty", "pyright", "pylsp"]
WORK = "def work(): ...\n"


def environment(folder, packages):
    files = {f"{folder}/lib/python3.12/site-packages/{name}": text for name, text in packages.items()}
    return {f"{folder}/pyvenv.cfg": "home = /usr/bin\nversion = 3.12.1\n", **files}


@pytest.mark.parametrize("server", SERVERS)
def test_the_source_wins_over_an_installed_copy_and_the_interpreter_is_not_run(desk, server):
    desk.use(server, "python")
    desk.plant(".venv/bin/python")
    desk.plant(".venv/bin/python3")
    desk.search_path = f"{desk.root}/.venv/bin:{desk.search_path}"
    desk.check("work", {
        **environment(".venv", {"shop/__init__.py": WORK, "vendor.py": WORK}),
        "src/shop/__init__.py": WORK,
        "tests/test_shop.py": """
            import shop, vendor
            "😀é", shop.work()  # => src/shop/__init__.py:1
            vendor.work()  # => .venv/lib/python3.12/site-packages/vendor.py:1
        """,
    })  # fmt: skip
    assert not desk.evidence.exists()


def test_our_own_packages_are_not_the_project_s(desk):
    desk.check("sleep", {
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["anyio"]\n',
        "a.py": "import anyio, time\nanyio.sleep(1)  # => nothing\ntime.sleep(1)  # => outside\n",
    })  # fmt: skip
    (note,) = desk.notes()
    assert "no Python environment" in note


def test_an_environment_made_or_changed_later(desk):
    use = "import vendor\nvendor.work()  # => {}\n"
    desk.check("work", {"a.py": use.format("nothing"), "lib.py": WORK})
    (place,) = desk.locate([desk.tree().source("a.py").place(21)])
    desk.write(environment(".venv", {"other.py": ""}))
    assert desk.locate([place]) == {place: ()}
    desk.write({".venv/lib/python3.12/site-packages/vendor.py": WORK})
    assert [each.path for each in desk.locate([place])[place]] == [".venv/lib/python3.12/site-packages/vendor.py"]


def test_an_edit_to_a_file_that_git_ignores(desk):
    desk.write({"build/__init__.py": WORK, "a.py": "import build\nbuild.work()\n"})
    place = desk.tree().source("a.py").place(19)
    assert [each.line for each in desk.locate([place])[place]] == [1]
    desk.write({"build/__init__.py": "#\n" + WORK})
    assert [each.line for each in desk.locate([place])[place]] == [2]


@pytest.mark.parametrize("manifest", ["pyproject.toml", "requirements.txt"])
def test_projects_of_a_monorepo_each_see_their_own_names_first(desk, manifest):
    use = (
        "import app, core, vendor\napp.work()  # => {0}/app.py:1\ncore.work()  # => libs/core/src/core/__init__.py:1\n"
    )
    use += "vendor.work()  # => {0}/.venv/lib/python3.12/site-packages/vendor.py:1\n"
    files = {"pyproject.toml": "[tool.ty]\n", "libs/core/pyproject.toml": "", "libs/core/src/core/__init__.py": WORK}
    for name in ("api", "jobs"):
        files |= {f"{name}/{manifest}": "", f"{name}/app.py": WORK, f"{name}/main.py": use.format(name)}
        files |= environment(f"{name}/.venv", {"vendor.py": WORK})
    desk.check("work", files)


def test_packages_in_a_folder_with_no_manifest(desk):
    desk.check("work", {
        "backend/shop/__init__.py": WORK,
        "tests/test_shop.py": "import shop\nshop.work()  # => backend/shop/__init__.py:1\n",
    })  # fmt: skip


def test_a_root_that_is_itself_a_package(desk):
    desk.roots = Roots((str(desk.root / "shop"),))
    desk.check("work", {
        "shop/__init__.py": "",
        "shop/types.py": WORK,
        "shop/a.py": "import shop.types\nshop.types.work()  # => types.py:1\n",
    })  # fmt: skip


def test_roots_side_by_side(desk):
    desk.roots = Roots((str(desk.root / "service"), str(desk.root / "library")))
    desk.check("work", {
        "library/src/core/__init__.py": WORK,
        "service/main.py": "import core\ncore.work()  # => library/src/core/__init__.py:1\n",
    })  # fmt: skip


def test_environments_that_poetry_and_conda_keep_elsewhere(desk, monkeypatch):
    monkeypatch.setenv("HOME", str(desk.outside))
    monkeypatch.setenv("POETRY_VIRTUALENVS_PATH", str(desk.outside / "poetry"))
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(desk.root / "one")).digest()).decode()[:8]
    desk.check("work", {
        **environment(f"../poetry/one-{digest}-py3.12", {"first.py": WORK}),
        "one/pyproject.toml": '[tool.poetry]\nname = "one"\n',
        "one/a.py": "import first, second\nfirst.work()  # => outside\nsecond.work()  # => nothing\n",
        "../.conda/environments.txt": f"{desk.outside}/envs/two\n",
        "../envs/two/conda-meta/history": "",
        "../envs/two/lib/python3.12/site-packages/second.py": WORK,
        "two/environment.yml": "name: two\n",
        "two/b.py": "import first, second\nfirst.work()  # => nothing\nsecond.work()  # => outside\n",
    })  # fmt: skip


@pytest.mark.parametrize("saved", ["latin-1", "utf-16", "utf-8-sig"])
def test_a_declaration_in_a_file_that_the_server_would_misread(desk, saved):
    desk.check("work", {
        "lib.py": "x = 'é'; work = 1\rdef other(): ...\r".encode(saved),
        "a.py": "import lib\nlib.work  # => lib.py:1\n",
    })  # fmt: skip


def test_code_for_another_platform(desk):
    desk.check("work", {"a.py": f"import sys\n{WORK}if sys.platform == 'win32':\n    work()  # => a.py:2\n"})


def test_a_broken_pyproject_does_not_stop_binding(desk):
    desk.check("work", {
        "pyproject.toml": "[project\n",
        "src/shop/__init__.py": WORK,
        "a.py": "import shop\nshop.work()  # => src/shop/__init__.py:1\n",
    })  # fmt: skip


def test_return_types_are_inferred_in_small_trees_and_where_that_is_asked_for(repo, monkeypatch):
    repo.write({"main.py": "class Cart:\n    def total(self): ...\ndef make():\n    return Cart()\nmake().total()\n"})
    assert repo.callers("Cart.total") == {("main.py", 5): "resolved"}
    monkeypatch.setattr("bridge.servers.adapters.python._MOST_FILES_FOR_INFERENCE", 1)
    assert repo.write({"more.py": ""}).callers("Cart.total") == {("main.py", 5): "dispatch"}
    repo.configure('[servers.ty.settings.ty.configuration.analysis]\nreturn-type-inference = "always"\n')
    assert repo.callers("Cart.total") == {("main.py", 5): "resolved"}


def test_the_places_of_a_reply_are_sorted(desk):
    use = "import os\nif os.environ:\n    from z import work\nelse:\n    from a import work\nwork()\n"
    desk.write({"a.py": WORK, "z.py": WORK, "use.py": use})
    place = desk.tree().source("use.py").place(use.rindex("work"))
    assert [one.path for one in desk.locate([place])[place]] == ["a.py", "z.py"]
