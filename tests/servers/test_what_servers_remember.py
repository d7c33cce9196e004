"""What a server has worked out must not outlive the files that it rests on, or stop at one of our limits."""

import pytest

from bridge.servers import misread_files
from bridge.servers.adapters import python_projects, typescript

RATE = "def rate(): ...\n"


def test_a_new_package_goes_before_the_module_of_its_name(repo):
    repo.write({"shop/__init__.py": "", "shop/tax.py": RATE, "use.py": "from shop.tax import rate\nrate()\n"})
    assert repo.callers("shop/tax.py::rate") == {("use.py", 2): "resolved"}
    repo.write({"shop/tax/__init__.py": RATE})
    assert repo.callers("shop/tax.py::rate") == {}
    repo.write({"shop/tax/__init__.py": None})
    assert repo.callers("shop/tax.py::rate") == {("use.py", 2): "resolved"}


def test_a_python_dependency_that_is_patched_by_hand(repo):
    library = ".venv/lib/python3.12/site-packages/picker.py"
    repo.write({
        ".gitignore": ".venv\n",
        ".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.12.1\n",
        library: "def pick[A, B](a: A, b: B) -> A: ...\n",
        "use.py": """
            import picker
            class Card:
                def pay(self): ...
            class Cash:
                def pay(self): ...
            picker.pick(Card(), Cash()).pay()
        """,
    })  # fmt: skip
    assert repo.callers("Card.pay") == {("use.py", 6): "resolved"}
    repo.edit(library, "-> A", "-> B")
    assert repo.callers("Cash.pay") == {("use.py", 6): "resolved"}


def test_a_package_of_scripts_that_is_patched_by_hand(repo):
    library = "node_modules/picker/index.d.ts"
    repo.write({
        ".gitignore": "node_modules\n",
        "package.json": '{"dependencies": {"picker": "1"}}',
        "tsconfig.json": "{}",
        library: "export function pick<A, B>(a: A, b: B): A;\n",
        "use.ts": """
            import { pick } from "picker";
            class Card { pay() {} }
            class Cash { pay() {} }
            pick(new Card(), new Cash()).pay();
        """,
    })  # fmt: skip
    assert repo.callers("Card.pay") == {("use.ts", 4): "resolved"}
    repo.edit(library, "): A", "): B")
    assert repo.callers("Cash.pay") == {("use.ts", 4): "resolved"}


def test_static_functions_in_headers_of_one_name_are_told_apart(repo):
    header = "static inline void rate(void) {}\n"
    repo.write({"a/tax.h": header, "b/tax.h": header})
    repo.write({f"{name}/use.c": f'#include "tax.h"\nvoid {name}(void) {{ rate(); }}\n' for name in "ab"})
    assert repo.callers("a/tax.h::rate") == {("a/use.c", 2): "resolved"}


def test_a_template_is_bound_where_vue_is_not_installed(repo):
    repo.check_callers("save", {"Form.vue": """
        <script>
        export default { methods: { save() {} } };
        </script>
        <template>
          <p @click="save()" /> // resolved
        </template>
    """})  # fmt: skip


@pytest.mark.parametrize("layout", ["projects", "loose", "not included"])
def test_a_key_is_found_in_files_that_are_not_kept_loaded(repo, monkeypatch, layout):
    monkeypatch.setattr(typescript, "_MOST_PROJECTS", 1)
    monkeypatch.setattr(typescript, "_MOST_LOOSE_FILES", 1)
    repo.write({"a/box.ts": "export interface Box { size?: number }\nexport function pack(box: Box) {}\n"})
    repo.write({"b/use.ts": 'import { pack } from "../a/box";\npack({ size: 1 });\n'})
    settings = {"projects": {"a/tsconfig.json": "{}", "b/tsconfig.json": "{}"}, "loose": {}}
    repo.write(settings.get(layout, {"tsconfig.json": '{"include": ["a"]}'}))
    assert [(row.path, row.confidence) for row in repo.result("references", "Box.size").references] == [
        ("b/use.ts", "resolved")
    ]


def test_a_python_project_that_is_not_set_up_is_a_gap(repo, monkeypatch):
    monkeypatch.setattr(python_projects, "_MOST_PROJECTS", 2)
    for name in "ab":
        repo.write(
            {f"{name}/pyproject.toml": "", f"{name}/tax.py": RATE, f"{name}/x/use.py": "import tax\ntax.rate()\n"}
        )
    answer = repo.bridge.callers("b/tax.py::rate")
    assert "b/x/use.py" in {row.path for row in answer.results[0].callers}
    assert "not_loaded" in {gap.reason for gap in answer.gaps}


def test_a_file_that_the_server_is_left_to_misread_is_a_gap(repo, monkeypatch):
    monkeypatch.setattr(misread_files, "_MOST_KEPT", 0)
    repo.write({"tax.py": b"\xef\xbb\xbf" + RATE.encode(), "use.py": "import tax\ntax.rate()\n"})
    answer = repo.bridge.callers("rate")
    assert [row.confidence for row in answer.results[0].callers] == ["possible"] and not answer.complete
