"""No tracked file, and no part of one, is passed over in silence."""

import json

import pytest

LIB = {"lib.py": "def target(x):\n    return x\n"}
USE = "from lib import target\ndef use():\n    return target(1)\n"


def rows(answer):
    return {(row.path, row.line): row.confidence for row in answer.results[0].callers}


def notebook(*cells, **options):
    listed = [{"cell_type": kind, "outputs": [{"source": ["target(0)"]}], "source": lines} for kind, lines in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}, **options)


def test_scripts_are_bound_and_follow_their_first_line(repo):
    script = "#!/usr/bin/env -S python3.12 -u\nfrom lib import target\ntarget(1)  # resolved\n"
    repo.check_callers("target", {**LIB, "bin/deploy": script, "NOTES": "target(1)\n"})
    repo.check_callers("target", {"NOTES": script, "bin/deploy": script + "target(2)  # resolved\n"})
    repo.check_callers("target", {"NOTES": "target(1)\n"})
    cli = '#!/usr/bin/env node\nconst { scan } = require("./scan.js");\nscan();\n'
    repo.write({"scan.js": "function scan() {}\nmodule.exports = { scan };\n", "cli": cli})
    assert repo.callers("scan.js::scan") == {("cli", 3): "resolved"}


def test_a_notebook_is_code_on_the_lines_of_its_file(repo):
    text = notebook(
        ("markdown", ["target(9)"]),
        ("code", ["!pip install x\n", "from lib import target\n", "if True:\n", '    print("é", target(1))']),
        ("code", ["%%bash\n", "target(9)"]),
        ("code", ["%time y = target(2)"]),
        indent=1,
    )
    repo.write({**LIB, "study.ipynb": text})
    lines = [text[: text.index(call)].count("\n") + 1 for call in ("target(1)", "target(2)")]
    assert repo.callers("target") == {("study.ipynb", line): "resolved" for line in lines}
    assert [row.line for row in repo.result("references", "target").references] == [lines[0] - 2, *lines]
    repo.git("apply", stdin=repo.result("rename", "target", "aim").patch)
    renamed = text.replace("target(1)", "aim(1)").replace("target(2)", "aim(2)").replace("import target", "import aim")
    assert (repo.root / "study.ipynb").read_text() == renamed


def test_a_notebook_on_one_line_is_a_gap(repo):
    answer = repo.write({**LIB, "study.ipynb": notebook(("code", "x = 1\ntarget(1)"))}).bridge.callers("target")
    assert [gap.reason for gap in answer.gaps] == ["not_parsed"]


@pytest.mark.parametrize(
    ("name", "page", "lines"),
    [
        ("page.astro", '---\nimport { show as s } from "./fmt";\ns();\n---\n<p>show() {s()}</p>\n', {3, 5}),
        ("post.mdx", 'import { show } from "./fmt";\n\n```js\n{show()}\n```\nshow() `{show()}`\n{show()}\n', {7}),
    ],
)
def test_code_in_a_page_is_listed(repo, name, page, lines):
    answer = repo.write({"fmt.ts": "export function show() {}\n", name: page}).bridge.callers("show")
    assert set(rows(answer)) == {(name, line) for line in lines}


def test_what_git_tracks_and_the_disk_lacks_is_named(repo):
    repo.write({**LIB, "a.py": USE, "sub/b.py": USE, "web/c.go": "package c\n", ".gitmodules": ""}).commit()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/x")
    repo.git("sparse-checkout", "set", "--cone", "none")
    answer = repo.bridge.callers("lib.py::target")
    assert [gap.detail for gap in answer.gaps] == ["a sparse checkout leaves out 1 source file, such as sub/b.py"]
    assert "the submodule vendor/x is not checked out" in answer.notes[0]
    assert repo.bridge.callers("lib.py::target", exclude="sub").complete
    repo.git("sparse-checkout", "disable")
    assert len(repo.callers("target")) == 2


def test_a_stray_environment_marker_hides_no_tracked_source(repo):
    repo.write({**LIB, "sub/b.py": USE}).commit()
    repo.write({"sub/pyvenv.cfg": "", "sub/lib/installed.py": USE})
    assert repo.callers("target") == {("sub/b.py", 3): "resolved"}


@pytest.mark.parametrize("file", ["HEAD", "index"])
def test_a_damaged_nested_repository_is_read_and_named(repo, file):
    repo.git("init", "-q", "sub")
    answer = repo.write({**LIB, "sub/b.py": USE, f"sub/.git/{file}": "garbage"}).bridge.callers("target")
    (gap,) = answer.gaps
    assert (gap.reason, gap.detail.partition(":")[0]) == ("git_failed", "the repository in sub is damaged")
    assert set(rows(answer)) == {("sub/b.py", 3)}


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_flag_in_the_index_hides_no_edit(repo, flag):
    repo.write({**LIB, "a.py": USE}).commit()
    repo.git("update-index", flag, "lib.py", "a.py")
    repo.edit("lib.py", "return x", "return 2")
    assert [row.id for row in repo.result("impact", diff=True).changed] == ["lib.py::target"]


def test_changes_takes_an_untracked_link(repo):
    repo.write(LIB).commit()
    (repo.root / "link.py").symlink_to("lib.py")
    assert repo.result("changes", ".").changes[0].symbols == ("link.py",)
