"""The channels of `servers install`, with archives from a local server and stand-ins for the package managers."""

import hashlib
import io
import os
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bridge.front.cli import main
from bridge.servers.install.archives import this_platform

PROGRAM = b"#!/bin/sh\necho mine version 2.5.1\n"
ENTRY = """
[languages.bash]
server = "mine"
[servers.mine]
command = ["mine"]
probe = { command = ["mine", "--version"], oldest = "2.4" }
[servers.mine.install]
version = "2.5.1"
folders = ["bin", "mine-*/bin"]
"""


class Machine:
    """Its PATH has only the tools that a test gives it."""

    def __init__(self, folder, url, capsys):
        self.folder, self.url, self.capsys = folder, url, capsys
        self.installed = folder / "data/servers/mine-2.5.1"

    def tool(self, name, script):
        path = self.folder / "tools" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
        path.chmod(0o755)

    def publish(self, data, platform="any", sha256=None):
        (self.folder / "site/mine-2.5.1").write_bytes(data)
        digest = sha256 or hashlib.sha256(data).hexdigest()
        return f'archive.{platform} = {{ url = "{self.url}/mine-{{version}}", sha256 = "{digest}" }}\n'

    def run(self, recipe, *arguments):
        (self.folder / "servers.toml").write_text(ENTRY + recipe)
        code = main(["servers", *(arguments or ("install", "bash")), "--root", str(self.folder / "site")])
        return code, "".join(self.capsys.readouterr())


@pytest.fixture
def machine(tmp_path, environment, monkeypatch, capsys):
    (tmp_path / "site").mkdir()
    for name, value in {"CODEBRIDGE_DATA": tmp_path / "data", "PATH": tmp_path / "tools", "no_proxy": "*"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("CODEBRIDGE_ONLY_PATH", "1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        yield Machine(tmp_path, f"http://127.0.0.1:{site.server_port}", capsys)
        site.shutdown()


def tarred(name="mine-2.5.1/bin/mine"):
    member, data = tarfile.TarInfo(name), io.BytesIO()
    member.size, member.mode = len(PROGRAM), 0o755
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(PROGRAM))
    return data.getvalue()


def zipped():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mine-2.5.1/bin/mine", PROGRAM)
    return data.getvalue()


@pytest.mark.parametrize("pack", [tarred, zipped])
@pytest.mark.parametrize("platform", ["any", this_platform(), this_platform().partition("-")[0]])
def test_an_archive_needs_no_package_manager(machine, pack, platform):
    code, said = machine.run(machine.publish(pack(), platform) + 'conda = ["mine"]')
    assert (code, f"bash  mine: {machine.installed}/mine-2.5.1/bin/mine" in said) == (0, True), said


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (tarred(), {"sha256": "0" * 64}, "was not unpacked: its SHA-256 is"),
        (tarred("../outside"), {}, "could not be unpacked"),
        (b"a page of text", {}, "could not be unpacked"),
        (tarred(), {"platform": "plan9"}, f"there is no release archive for {this_platform()}"),
    ],
    ids=["checksum", "escape", "damaged", "platform"],
)
def test_a_bad_archive_leaves_nothing(machine, data, options, message):
    code, said = machine.run(machine.publish(data, **options))
    assert (code, message in said) == (2, True), said
    assert [path.name for path in machine.installed.parent.iterdir() if path.suffix != ".lock"] == []


def test_homebrew_follows_an_archive_that_is_gone_and_a_missing_conda(machine):
    recipe = machine.publish(tarred()).replace("/mine-", "/gone-") + 'conda = ["mine"]\nhomebrew = ["kit"]'
    machine.tool("keg/bin/mine", "echo 2.5")
    machine.tool("brew", f'[ "$*" = "install kit" ] || echo {machine.folder}/tools/keg')
    code, said = machine.run(recipe, "install", "bash", "--from", "archive,conda")
    assert (code, "404" in said, "conda is not on PATH" in said) == (2, True, True)
    assert f"mine: {machine.installed}/bin/mine" in machine.run(recipe)[1]
    assert "is not a channel" in machine.run(recipe, "install", "bash", "--from", "gem")[1]


def test_an_archive_is_passed_over_if_its_runtime_is_too_old(machine):
    machine.tool("java", "echo 'version 17.0.1' >&2")
    code, said = machine.run(machine.publish(tarred()) + 'archive_needs = { command = ["java"], oldest = "21" }')
    assert (code, "is version 17.0.1, and 21 or later is needed" in said) == (2, True)


def test_rustup_puts_the_component_behind_its_proxy(machine):
    added = machine.folder / "added"
    machine.tool("rust-analyzer", f"[ -e {added} ] && echo rust-analyzer 1.95.0")
    machine.tool("rustup", f'echo "$*" > {added}')
    code, said = machine.run("", "install", "rust", "--from", "rustup")
    assert (code, added.read_text()) == (0, "component add rust-analyzer rust-src\n"), said
    assert f"{machine.folder}/tools/rust-analyzer" in said


def test_debian_brings_what_the_packages_need_today(machine):
    machine.tool("apt-get", 'if [ $1 = install ]; then echo "Inst libmine-7 (7.0)"; else shift; touch "$*.deb"; fi')
    machine.tool("dpkg-deb", 'mkdir bin; printf "#!/bin/sh\\necho 2.5" > bin/mine; chmod +x bin/mine; echo "$2" > got')
    assert machine.run('debian = ["mine"]')[0] == 0
    assert (machine.installed / "got").read_text().endswith("/mine libmine-7.deb\n")


@pytest.mark.parametrize(
    ("name", "version", "state"),
    [
        ("clangd", "Debian clangd version 14.0.6", "missing"),
        ("clangd", "clangd version 19.1.2", "installed"),
        ("rust-analyzer", "rust-analyzer 1.75.0 (82e1608 2023-12-21)", "missing"),
        ("rust-analyzer", "rust-analyzer 1.100.0", "installed"),
        ("rust-analyzer", "rust-analyzer 0.3.2600-standalone", "installed"),
        ("gopls", "golang.org/x/tools/gopls v0.9.5", "missing"),
        ("gopls", "golang.org/x/tools/gopls (devel)", "installed"),
    ],
)
def test_a_server_that_is_too_old_is_passed_over(machine, name, version, state):
    machine.tool(name, f"echo '{version}'")
    assert f'"state": "{state}"' in machine.run("", "list", name, "--json")[1]


def test_an_installed_server_that_does_not_work_is_a_failure(machine):
    machine.tool("cargo", 'mkdir -p "$4/bin"; printf "#!/bin/sh\\necho 1.0" > "$4/bin/mine"; chmod +x "$4/bin/mine"')
    code, said = machine.run('cargo = ["mine"]')
    assert (code, "is version 1.0, and 2.4 or later is needed" in said) == (2, True)


def test_a_file_of_a_conda_package_is_replaced_and_conda_s_own_copy_is_not(machine):
    cached = machine.folder / "tools/cached"
    machine.tool("cached", "echo 1.0")
    machine.tool("conda", f'/bin/mkdir -p "$4/bin" && /bin/ln {cached} "$4/bin/mine"')
    recipe = 'conda = ["mine"]\nconda_lacks."bin/mine" = "#!/bin/sh\\necho 2.5"\n'
    stored = 'conda_repairs = [{ file = "bin/mine", old = "322e35", new = "302e30" }]'
    assert machine.run(machine.publish(tarred()) + recipe + stored, "install", "bash", "--from", "conda")[0] == 0
    assert "echo 2.5" in (machine.installed / "bin/mine").read_text()
    assert "echo 1.0" in cached.read_text()
