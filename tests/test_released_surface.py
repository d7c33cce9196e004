"""What a release's manual documented is still offered, and what it stored still opens. Additions pass.

At a later release, add its new configuration keys to `released/servers.toml`, then run this file with that release's
Python: `python tests/test_released_surface.py`. That adds to `released/surface.json`, and never takes from it.
"""

import hashlib
import inspect
import io
import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from collections import defaultdict
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

import anyio
import msgspec
import pytest
from mcp import Client, StdioServerParameters
from shop import opened

import bridge
from bridge.front.cli import main

PROJECT = Path(__file__).parents[1]
DATA = Path(__file__).parent / "released/surface.json"
CONFIG = DATA.with_name("servers.toml")
RELEASED = json.loads(DATA.read_text())
SCRATCH = "/scratch"
"""Stands for the temporary folder in what is recorded."""

WEB = "from fastapi import FastAPI\nfrom api import checkout\napp = FastAPI()\n@app.post('/buy')\ndef buy() -> str:\n    checkout()\n    return 1\n"
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
}
COMMAND_LINES = (
    "index", "find process", "show process", "callers process --owners --rank recent", "references Order",
    "callees checkout", "implementations Order", "trace buy process", "impact process", "tests process",
    "owners process", "changes process", "routes", "diagnostics web.py", "rename process handle", "outline",
    "outline orders.py", "search order total", "context process", "graph process --format json", "status", "doctor",
    "servers", "benchmark --symbols 1 --tokenizer ../tokenizer.json",
)  # fmt: skip


def run(*arguments):
    """The exit code and the output."""
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8")) as output:
        code = 0
        with suppress(SystemExit):  # As `--help` ends.
            code = main(list(arguments))
        output.seek(0)
        return code, output.read()


@contextmanager
def machine(folder):
    """A home, a project and folders of ours, all below `folder`."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("XDG_", "CODEBRIDGE_", "CLAUDE_", "CLINE_", "CODEX_", "HERMES_")):
                patch.delenv(name)
        for name in ("home", "project"):
            (folder / name).mkdir()
        patch.setenv("HOME", str(folder / "home"))
        patch.setenv("CODEBRIDGE_DATA", str(folder / "data"))
        patch.setenv("CODEBRIDGE_CACHE", str(folder / "cache"))
        patch.setenv("CODEBRIDGE_SERVERS", str(folder / "servers.toml"))
        patch.setattr("bridge.base.system.application_settings_folder", lambda: str(folder / "home/.config"))
        patch.chdir(folder / "project")
        yield patch


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


# Each part of the surface yields pairs: a place, and a name that is offered there.


def command_line(_folder):
    for command in re.findall(r"(?m)^  ([a-z-]+) {2,}\S", run("--help")[1]):
        yield "codebridge", command
        for flags, choices in re.findall(
            r"(?m)^  (?=[-{])((?:-[\w-]+(?:, )?)*) ?(?:\{(.*?)\})?", run(command, "--help")[1]
        ):
            yield from ((command, flag) for flag in flags.split(", ") if flag)
            yield from ((f"{command} {flags}".strip(), choice) for choice in choices.split(",") if choice)


def printed_json(folder):
    with machine(folder) as patch, opened(folder) as shop:
        write(shop.root / "web.py", WEB)
        write(shop.root / "CODEOWNERS", "*.py @billing\n")
        write(folder / "tokenizer.json", json.dumps(TOKENIZER))
        patch.chdir(shop.root)
        for line in COMMAND_LINES:
            yield from keys_in(json.loads(run(*line.split(), "--json")[1]), f"{line}: ")
        yield from keys_in(json.loads(run("graph", "process", "--format", "json")[1]), "graph document: ")


def keys_in(value, place):
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) else ():
            yield place, key
            yield from keys_in(inner, f"{place}.{key}")


def fields_in(kind, place, above=()):
    if isinstance(kind, msgspec.inspect.StructType):
        for field in () if kind.cls in above else kind.fields:
            yield from ((place, name) for name in (field.name, field.encode_name))
            yield from fields_in(field.type, f"{place}.{field.encode_name}", (*above, kind.cls))
    else:
        held = [getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name)]
        for inner in (*held, *getattr(kind, "types", ())):
            yield from fields_in(inner, place, above)


def mcp_tools(folder):
    found = []

    async def list_tools(*options):
        command = StdioServerParameters(command=sys.executable, args=["-m", "bridge", *options], env=dict(os.environ))
        async with Client(command) as client:
            for tool in (await client.list_tools()).tools:
                place = f"{' '.join(options)}: {tool.name}"
                for name, schema in tool.input_schema["properties"].items():
                    found.append((place, f"{name}: {schema['type']}"))
                    found.extend((f"{place} {name}", choice) for choice in schema.get("enum", ()))

    async def list_both():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(list_tools, "mcp")
            tasks.start_soon(list_tools, "mcp", "--tools", "all")

    with machine(folder):
        anyio.run(list_both)
    return found


def python_names(folder):
    for name in bridge.__all__:
        yield "bridge", name
        yield from ((name, field) for field in getattr(getattr(bridge, name), "__struct_fields__", ()))
    for kind in (bridge.Bridge, bridge.AsyncBridge):
        yield from parameters_of(kind, f"{kind.__name__}()")
        for name, member in public_members(kind(folder)):
            yield kind.__name__, name
            if callable(member):
                yield from parameters_of(member, f"{kind.__name__}.{name}()")


def public_members(value):
    return [(name, member) for name, member in inspect.getmembers(value) if not name.startswith("_")]


def parameters_of(function, place):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield place, parameter.name
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield place, f"{parameter.name} at {position}"


PARTS = (command_line, printed_json, mcp_tools, python_names)


@pytest.mark.parametrize("part", PARTS)
def test_no_released_name_is_gone(part, tmp_path):
    released = {(place, name) for place, names in RELEASED[part.__name__].items() for name in names}
    assert released
    assert sorted(released - set(part(tmp_path))) == []


def test_a_released_configuration_and_installed_server_are_still_read(tmp_path):
    installed = tmp_path / "data/servers/sample-1.0"
    program = installed / "bin/sample-server"
    write(installed / ".installed", "")
    write(program, "#!/bin/sh\necho sample 1.0\n")
    program.chmod(0o755)
    config = shutil.copy(CONFIG, tmp_path / "servers.toml")
    with machine(tmp_path):
        code, output = run("servers", "list", "sample", "--json")
        assert code == 0
        assert [(row["state"], row["program"]) for row in json.loads(output)["servers"]] == [
            ("installed", str(program))
        ]
        write(Path("lib.py"), "def helper(): ...\n")
        assert run("find", "helper", "--no-daemon")[0] == 0
        assert run("trust", "--revoke", "/srv/shop")[0] == 0
    assert config.read_text() == CONFIG.read_text().replace('["/srv/shop"]', "[]")


def receipt_file(folder, path):
    return folder / "data/receipts" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:32]}.json"


@pytest.mark.parametrize("with_receipt", [True, False], ids=["with its receipt", "without"])
@pytest.mark.parametrize("name", RELEASED["installs"])
def test_a_released_install_can_be_undone(name, with_receipt, tmp_path):
    install = RELEASED["installs"][name]
    path = tmp_path / install["file"]
    with machine(tmp_path):
        write(path, install["after"])
        if with_receipt:
            write(receipt_file(tmp_path, path), install["receipt"].replace(SCRATCH, str(tmp_path)))
        assert run("uninstall", install["client"], "--scope", install["scope"])[0] == 0
    left = path.read_text() if path.exists() else None
    if with_receipt:
        assert left == install["before"]
    else:
        assert "codebridge" not in (left or "")
        assert install["before"] is None or "theme" in left


# The rest records a release.


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


def installs():
    from bridge.front.install.clients import known_clients

    # Only a receipt tells that the empty table was there before.
    settings = {
        ".json": '{\n  "theme": "dark",\n  "KEY": {}\n}\n',
        ".toml": 'theme = "dark"\n\n[KEY]\n',
        ".yaml": "theme: dark\nKEY: {}\n",
    }
    for name, known in known_clients().items():
        for scope in known.places:
            for existing in (False, True):
                with scratch_folder() as folder, machine(folder) as patch:
                    path = known_clients()[name].file(scope, folder / "project")
                    if existing:
                        write(path, settings[path.suffix].replace("KEY", known.key))
                    yield recorded_install(name, scope, path, folder, patch)
    with scratch_folder() as folder, machine(folder) as patch:
        path = known_clients()["claude"].skill("project", folder / "project")
        yield recorded_install("claude", "project", path, folder, patch)


def recorded_install(client, scope, path, folder, patch):
    from bridge.front.install import changes

    def portable_launch(arguments, launch=changes.launch):
        real = launch([word.replace(str(folder), SCRATCH) for word in arguments])
        env = {name: value.replace(str(folder), SCRATCH) for name, value in real.env.items()}
        return real._replace(command=["/usr/bin/codebridge", *real.command[real.command.index("mcp") :]], env=env)

    patch.setattr(changes, "launch", portable_launch)
    before = path.read_text() if path.exists() else None
    assert run("install", client, "--scope", scope, *["--guidance"] * (path.suffix == ".md"))[0] == 0
    return {
        "client": client,
        "scope": scope,
        "file": str(path.relative_to(folder)),
        "before": before,
        "after": path.read_text(),
        "receipt": receipt_file(folder, path).read_text().replace(str(folder), SCRATCH),
    }


def check_that_the_configuration_has_every_key():
    from bridge.base.config import Config

    sample = tomllib.loads(CONFIG.read_text())
    sample |= {section: list(sample[section].values()) for section in ("languages", "servers")}
    lacking = set(fields_in(msgspec.inspect.type_info(Config), "")) - set(keys_in(sample, ""))
    assert not lacking, f"add to {CONFIG}: {sorted(lacking)}"


def record():
    check_that_the_configuration_has_every_key()
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
    code = re.findall(r"(?s)```.*?```|`[^`\n]+`", "".join(page.read_text(encoding="utf-8") for page in pages))
    data, documented = {}, set(re.findall(r"[\w-]+", " ".join(code)))
    for part in PARTS:
        names = defaultdict(set, {place: set(old) for place, old in RELEASED.get(part.__name__, {}).items()})
        with scratch_folder() as folder:
            for place, name in part(folder):
                if re.match(r"[\w-]+", name)[0] in documented:
                    names[place].add(name)
        data[part.__name__] = {place: sorted(names[place]) for place in sorted(names)}
    data["installs"] = dict(RELEASED["installs"])
    for install in installs():
        digest = hashlib.sha256(json.dumps(install).encode()).hexdigest()[:6]
        data["installs"][f"{install['client']} {install['scope']} {digest}"] = install
    # One line for each entry, so that a later release's diff can be read.
    sections = [
        f'"{title}": {{\n' + ",\n".join(f"  {json.dumps(key)}: {json.dumps(entries[key])}" for key in entries) + "\n}"
        for title, entries in data.items()
    ]
    DATA.write_text("{\n" + ",\n".join(sections) + "\n}\n")


if __name__ == "__main__":
    record()
