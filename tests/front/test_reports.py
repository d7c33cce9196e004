"""`check` in CI and before a commit."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
LIBRARY = "import os\n\n\ndef pay(cents): ...\n\n\ndef refund(): ...\n\n\ndef keep(): ...\n"
USES = "from lib import pay\n" + "pay(1)\n" * 12


def check(repo, *arguments, **variables):
    command = [sys.executable, "-m", "bridge", "check", "--no-daemon", *arguments]
    return subprocess.run(command, cwd=repo.root, env=os.environ | variables, capture_output=True, text=True)


def place_of(location):
    region = location["physicalLocation"]["region"]
    keys = ("startLine", "startColumn", "endLine", "endColumn")
    return location["physicalLocation"]["artifactLocation"]["uri"], *map(region.get, keys)


def test_an_alert_stands_on_its_cause_by_a_path_from_the_top_of_the_repository(repo):
    repo.write(
        {"svc/lib.py": LIBRARY, "svc/a.py": "import lib\nlib.pay(1)\nlib.refund()\n", "svc/b.py": "x = 1\n"}
    ).commit()
    repo.edit("svc/lib.py", "pay(cents)", "pay(cents, who)")
    repo.edit("svc/lib.py", "def refund(): ...\n", "")
    repo.write({"svc/b.py": "x = 1\nprint(missing)\n"})
    (run,) = json.loads(check(repo, "--root", "svc", "--format", "sarif").stdout)["runs"]
    places = [[place_of(one) for one in (*row["locations"], *row["relatedLocations"])] for row in run["results"]]
    assert [own[0] for own in places] == [
        ("svc/lib.py", 4, 5, 4, 8),
        ("svc/lib.py", 7, 1, 7, 1),
        ("svc/b.py", 2, 7, 2, 14),
    ]
    assert [[place[:2] for place in own[1:]] for own in places] == [[("svc/a.py", 2)], [("svc/a.py", 3)], []]
    assert run["results"][0]["message"]["text"].startswith("svc/a.py:2: ")
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in run["tool"]["driver"]["rules"])


@pytest.mark.parametrize("change", [("rm", "lib.py"), ("mv", "lib.py", "other.py")])
def test_the_use_of_a_file_that_left_keeps_its_own_place(repo, change):
    repo.write({"lib.py": LIBRARY, "a.py": "from lib import pay\n"}).commit()
    repo.git(*change)
    assert check(repo, "--format", "github").stdout.startswith("::error file=a.py,line=1,")


def test_every_cause_is_among_the_first_annotations_and_the_summary_has_all(repo, tmp_path):
    repo.write({"lib.py": LIBRARY, "a.py": USES, "z|<b>.py": "import lib\nlib.keep()\n"}).commit()
    repo.write({"lib.py": LIBRARY.replace("(cents)", "()").replace("keep()", "keep(why)")})
    (summary := tmp_path / "summary.md").write_text("earlier\n")
    done = check(repo, "--format", "github", GITHUB_STEP_SUMMARY=str(summary))
    assert [line.split(",")[1] for line in done.stdout.splitlines()[:3]] == ["line=4", "line=10", "line=4"]
    lines = summary.read_text().splitlines()
    assert lines[:2] == ["earlier", "### codebridge check: 13 problems, 0 doubts"]
    assert sum(line.startswith("| problem | ") for line in lines) == 13
    assert any(line.startswith(r"| problem | z\|\<b\>.py:2 | ") for line in lines)
    failed = check(repo, "--format", "github", GITHUB_STEP_SUMMARY=str(tmp_path))
    assert (failed.returncode, failed.stdout, "summary was not written" in failed.stderr) == (4, done.stdout, True)


@pytest.mark.parametrize("form", ["github", "sarif"])
def test_no_name_or_line_of_the_repository_starts_a_workflow_command(repo, form):
    uses = 'import lib\nlib.pay("##[error]planted")\n'
    repo.write({"lib.py": LIBRARY, "::warning::planted.py": uses, "a\n ::stop-commands::b.py": uses}).commit()
    repo.edit("lib.py", "(cents)", "()")
    done = check(repo, "--format", form)
    ours = [line for line in done.stdout.splitlines() if line.startswith("::error file=lib.py,")]
    assert (done.returncode, len(ours)) == (4, 2 * (form == "github"))
    others = [line for line in (done.stdout + done.stderr).splitlines() if line not in ours]
    assert [line for line in others if line.lstrip().startswith("::") or "##[" in line] == []


@pytest.mark.parametrize("version", ["3.0.0", "4.*"])
def test_the_real_pre_commit_takes_our_hook_and_it_blocks_what_is_staged(repo, tmp_path, version):
    hooks = tmp_path / "hooks"
    repo.git("init", "-q", hooks)
    shutil.copy(MANIFEST, hooks)
    for step in (["add", "."], ["commit", "-qm", "hooks"]):
        repo.git("-C", hooks, *step)
    # Only the installation is left out, which would fetch all of our dependencies again.
    hook = {"id": "codebridge-check", "language": "system", "args": ["--no-daemon"]}
    settings = {
        "repos": [{"repo": str(hooks), "rev": repo.git("-C", hooks, "rev-parse", "HEAD").strip(), "hooks": [hook]}]
    }
    repo.write({"lib.py": LIBRARY, "a.py": USES, ".pre-commit-config.yaml": json.dumps(settings)}).commit()
    variables = {
        "PRE_COMMIT_HOME": str(tmp_path / "store"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    install = [
        "uv",
        "tool",
        "run",
        "--python",
        sys.executable,
        f"--from=pre-commit=={version}",
        "pre-commit",
        "install",
    ]
    subprocess.run(install, cwd=repo.root, env=os.environ | variables, check=True)
    repo.edit("lib.py", "(cents)", "()")
    with pytest.raises(subprocess.CalledProcessError) as refused:
        repo.git("commit", "-am", "breaks", **variables)
    assert "12 problems" in refused.value.stderr
    repo.write({"b.py": "x = 1\n"}).git("add", "b.py")
    repo.git("commit", "-m", "leaves the break unstaged", **variables)
    assert repo.git("status", "--porcelain") == " M lib.py\n"


def test_a_name_in_a_string_is_marked_whole(repo):
    repo.write(
        {"templates/home.html": "", "a.py": "from flask import render_template\nrender_template('home.html')\n"}
    ).commit()
    repo.edit("a.py", "home", "hume")
    assert [(row.column, row.end_column) for row in repo.result("check").problems] == [(18, 27)]
