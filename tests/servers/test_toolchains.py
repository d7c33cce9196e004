"""A client's PATH may be bare, and may differ from another client's."""

import os
import shutil

import pytest

from bridge.base.folders import data_folder
from bridge.servers import toolchains
from bridge.servers.launch import Launch

GO = {
    "go.mod": "module example.com/app\n\ngo 1.22\n",
    "a.go": "package app\nfunc Work() {}\n",
    "b.go": "package app\nfunc B() { Work() } // => a.go:2\n",
}


@pytest.fixture
def home(desk, monkeypatch):
    monkeypatch.setenv("CODEBRIDGE_DATA", data_folder())
    monkeypatch.setenv("GOCACHE", os.path.expanduser("~/.cache/go-build"))
    monkeypatch.setenv("HOME", str(desk.outside / "home"))
    return desk.outside / "home"


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\n")
    path.chmod(0o755)
    return str(path)


def found(desk, server, tool):
    return shutil.which(tool, path=Launch.of(server, desk.roots, desk.config, desk.search_path).search_path)


def test_go_and_gopls_are_found_from_a_bare_path(desk, home, monkeypatch):
    gopls = Launch.of("gopls", desk.roots, desk.config, desk.search_path).programs[0]
    for link, target in ((home / "go/bin/gopls", gopls), (home / "sdk/go1.26/bin/go", shutil.which("go"))):
        link.parent.mkdir(parents=True)
        link.symlink_to(target)
    monkeypatch.setenv("CODEBRIDGE_DATA", str(home / "nothing installed"))
    desk.search_path = str(home / "empty")
    desk.check("Work", GO)
    monkeypatch.setenv(toolchains.ONLY_PATH, "1")
    desk.check("Work", {"b.go": GO["b.go"].replace("a.go:2", "server_missing")})


def test_path_comes_first_and_then_the_newest_version(desk, home):
    nodes = [program(home / f".nvm/versions/node/v{version}/bin/node") for version in ("9.11.2", "22.1.0", "20.19.0")]
    desk.search_path = ""
    assert found(desk, "tsc", "node") == nodes[1]
    desk.search_path = os.path.dirname(nodes[0])
    assert found(desk, "tsc", "node") == nodes[0]


def test_a_home_inside_an_untrusted_root_is_passed_over(desk, home, monkeypatch):
    planted = program(desk.root / ".cargo/bin/cargo")
    monkeypatch.setenv("CARGO_HOME", str(desk.root / ".cargo"))
    desk.search_path = ""
    assert found(desk, "rust-analyzer", "cargo") != planted
    desk.configure("", trusted=True)
    assert found(desk, "rust-analyzer", "cargo") == planted


def test_a_variable_names_a_home_on_windows(desk, home, monkeypatch):
    monkeypatch.setattr(toolchains, "_SYSTEMS", {"linux": ("windows",)})
    monkeypatch.setenv("PROGRAMFILES", str(home / "Program Files [x64]"))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    java = program(home / "Program Files [x64]/Eclipse Adoptium/jdk-21.0.4/bin/java")
    desk.search_path = ""
    assert found(desk, "jdtls", "java") == java


def test_a_real_tool_comes_before_the_systems_stub(home):
    stub, java = program(home / "usr/java"), program(home / "jdk/java")
    toolchain = toolchains.Toolchain(tools=("java",), homes={"any": ("~/jdk",)}, stubs={"any": (stub,)})
    assert shutil.which("java", path=toolchains.with_homes(os.path.dirname(stub), [toolchain], ())) == java


def test_every_toolchain_is_for_known_languages_and_systems(desk):
    for toolchain in toolchains.every_toolchain():
        assert set(toolchain.languages) <= set(desk.config.languages)
        assert {*toolchain.homes, *toolchain.stubs} <= {"any", "unix", "linux", "macos", "windows"}


def test_clients_share_a_server_unless_they_differ_in_what_decides_its_answers(desk, home, monkeypatch):
    def servers_after_asking(expected, **variables):
        with monkeypatch.context() as client:
            for name, value in variables.items():
                client.setenv(name, value)
            place = desk.tree().source("b.go").place(23)
            assert [f"{each.path}:{each.line}" for each in desk.locate([place])[place]] == [expected]
        return [status.pid for status in desk.statuses()]

    desk.write({**GO, "a.go": "package app\nfunc Other() {}\n"})
    desk.write({f"w_{system}.go": "package app\nfunc Work() {}\n" for system in ("linux", "plan9")})
    first = servers_after_asking("w_linux.go:2")
    (home / "shell 7").mkdir(parents=True)
    (home / "shell 7/go").symlink_to(shutil.which("go"))
    desk.search_path = f"{home / 'shell 7'}{os.pathsep}{desk.search_path}"
    assert servers_after_asking("w_linux.go:2", TERM_SESSION_ID="7", GOPATH=str(home / "go")) == first
    both = servers_after_asking("w_plan9.go:2", GOOS="plan9")
    assert (len(both), both[0]) == (2, first[0])
    assert servers_after_asking("w_linux.go:2") == servers_after_asking("w_plan9.go:2", GOOS="plan9") == both
