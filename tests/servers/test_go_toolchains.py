"""The real Go and gopls, behind wrappers that claim to be older. Building a second gopls would take minutes."""

import json
import os
import shutil
import subprocess

import pytest

from bridge.base import config
from bridge.front.cli import main
from bridge.servers.adapters.go_toolchains import GoVersion

SOURCES = {"a.go": "package app\nfunc Work() {}\n", "b.go": "package app\nfunc B() { Work() } // resolved\n"}


def go_env(name):
    return subprocess.run(["go", "env", name], capture_output=True, text=True, check=True).stdout.strip()


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def module(version, name="app"):
    return f"module example.com/{name}\n\ngo {version}\n"


def servers(repo, capsys, action="list"):
    code = main(["servers", action, "go", "--root", str(repo.root), "--json"])
    return code, json.loads(capsys.readouterr().out)["servers"][0]


@pytest.fixture
def old_go(tmp_path, monkeypatch):
    """Go 1.21 is on PATH, and can do nothing but say so. Returns a function that has it download the real one."""
    root, platform = go_env("GOROOT"), f"{go_env('GOHOSTOS')}-{go_env('GOHOSTARCH')}"
    name = f"golang.org/toolchain@v0.0.1-{go_env('GOVERSION')}.{platform}"
    says_old = f"""[ "$1" = env ] && {shutil.which("go")} "$@" | sed '/GOVERSION/s/go1[0-9.]*/go1.21.0/'"""
    script(tmp_path / "old/go", says_old)
    others = [folder for folder in os.environ["PATH"].split(os.pathsep) if not shutil.which("go", path=folder)]
    for tool in ("git", "sed"):
        (tmp_path / "old" / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "old"), *others]))
    monkeypatch.setenv("CODEBRIDGE_ONLY_PATH", "1")
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "modules"))
    (tmp_path / "modules/golang.org").mkdir(parents=True)
    return lambda: (tmp_path / "modules" / name).symlink_to(root)


def test_versions_are_in_gos_order():
    texts = ["1.9", "1.22.10", "1.23", "1.23beta1", "1.23rc2", "1.23.0", "1.23.1"]
    assert [version.text for version in sorted(map(GoVersion.within, reversed(texts)))] == texts


def test_a_newer_toolchain_in_the_module_cache_is_used(repo, old_go):
    repo.write({"go.mod": module("1.23.0"), **SOURCES})
    (gap,) = repo.bridge.callers("Work").gaps
    assert (gap.reason, gap.detail) == ("not_loaded", "go.mod needs Go 1.23.0, and only Go 1.21.0 was found")
    old_go()
    repo.check_callers("Work", {})


def test_a_toolchain_inside_an_untrusted_root_is_not_run(repo, old_go, monkeypatch):
    monkeypatch.setenv("GOMODCACHE", str(repo.root / "cache"))
    planted = repo.root / f"cache/golang.org/toolchain@v0.0.1-go1.99.0.{go_env('GOHOSTOS')}-{go_env('GOHOSTARCH')}"
    script(planted / "bin/go", f"touch '{repo.root}/ran'")
    repo.write({"go.mod": module("1.23.0"), planted / "VERSION": "go1.99.0\n", **SOURCES})
    assert [gap.reason for gap in repo.bridge.callers("Work").gaps] == ["not_loaded"]
    assert not (repo.root / "ran").exists()


def test_a_module_that_needs_too_much_spoils_no_other(repo):
    repo.write({"go.mod": module("1.99", "top"), "t.go": "package top\nfunc T() { app.Work() }\n"})
    repo.write({"app/go.mod": module("1.22"), **{f"app/{path}": text for path, text in SOURCES.items()}})
    answer = repo.bridge.references("Work")
    rows = [(row.path, row.confidence) for row in answer.results[0].references]
    assert rows == [("app/b.go", "resolved"), ("t.go", "possible")]
    assert [(gap.reason, "1.99" in gap.detail) for gap in answer.gaps] == [("not_loaded", True)]


def test_a_gopls_built_with_an_older_go_is_a_gap_until_it_is_built_again(repo, tmp_path, monkeypatch, capsys):
    repo.write({"go.mod": module("1.22"), **SOURCES})
    real = servers(repo, capsys)[1]["program"]
    installed = tmp_path / f"data/servers/gopls-{config.load('/nonexistent').servers['gopls'].install.version}"
    says_old = """[ "$2" = -json ] && echo '{"GoVersion": "go1.22.5"}' && exit"""
    script(installed / "bin/gopls", f'{says_old}\nexec "{real}" "$@"')
    (installed / ".installed").touch()
    monkeypatch.setenv("CODEBRIDGE_DATA", str(tmp_path / "data"))
    repo.check_callers("Work", {})
    assert ["built with Go 1.22.5" in note for note in repo.notes] == [True]

    repo.write({"go.mod": module("1.23")})
    answer = repo.bridge.callers("Work")
    assert [row.confidence for row in answer.results[0].callers] == ["possible"]
    assert [(gap.reason, gap.fix) for gap in answer.gaps] == [("server_missing", "codebridge servers install go")]
    assert main(["doctor", "--root", str(repo.root), "--no-daemon"]) == 3
    assert "gopls was built with Go 1.22.5" in capsys.readouterr().out

    go = f'[ "$1" = install ] || exec "{shutil.which("go")}" "$@"\n'
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
    script(tmp_path / "tools/go", go + "exit 1")
    code, row = servers(repo, capsys, "install")
    assert (code, row["state"]) == (2, "outdated")
    script(tmp_path / "tools/go", go + f'mkdir -p "$GOBIN" && ln -s "{real}" "$GOBIN/gopls"')
    code, row = servers(repo, capsys, "install")
    assert (code, row["state"]) == (0, "installed")
    repo.check_callers("Work", {})
    assert repo.notes == ()


def test_a_method_with_type_parameters_is_declared(repo):
    repo.write({"a.go": "package app\ntype Box struct{}\nfunc (b Box) Map[S ~[]E, E any](s S) Box { return b }\n"})
    assert [(each.id, each.line) for each in repo.result("find", "Map").symbols] == [("a.go::Box.Map", 3)]
