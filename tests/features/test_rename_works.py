"""A rename that has no gap gives a patch that applies, and a program that still runs."""

import subprocess
import sys

import pytest

from bridge.graph.walks.spread import Spread


def renamed(repo, selector, new_name, *command):
    repo.git("apply", stdin=repo.result("rename", selector, new_name).patch)
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def breaks(repo, selector, new_name):
    gaps = repo.bridge.rename(selector, new_name).gaps
    assert {gap.reason for gap in gaps} == {"would_break"}
    return {gap.detail.split()[0] for gap in gaps}


def test_shorthand_destructuring_of_a_module(repo):
    use = "console.log(scan(), [...scan()].length, { scan }.scan());"
    files = {
        "package.json": '{"type": "module"}',
        "lib.js": 'export function scan() { return "7"; }\n',
        "late.js": f'const {{ scan }} = await import("./lib.js");\n{use}\n',
        "all.js": f'import * as all from "./lib.js";\n{{ const {{ scan }} = all;\n{use}\nall.scan() }}\n',
        "main.js": 'import "./late.js";\nimport "./all.js";\nimport { scan } from "./lib.js";\nscan();\n',
    }
    assert renamed(repo.write(files), "lib.js::scan", "sweep", "node", "main.js") == "7 1 7\n" * 2


@pytest.mark.parametrize(
    "export", ["exports.scan = function () { return 7 }", "module.exports = { scan() { return 7 } }"]
)
def test_shorthand_destructuring_of_require(repo, export):
    repo.write({"lib.js": export, "main.js": 'const { scan } = require("./lib");\nconsole.log(scan());\n'})
    assert renamed(repo, "scan in lib.js", "sweep", "node", "main.js") == "7\n"
    assert "scan" not in (repo.root / "lib.js").read_text()


def test_a_path_in_a_macro(repo):
    source = """
        pub mod tax { pub fn rate() -> u8 { 1 } }
        #[macro_export]
        macro_rules! taxed { () => { $crate::tax::rate() } }
        pub fn total() -> u8 { taxed!() }
    """
    repo.write({"Cargo.toml": '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": source})
    renamed(repo, "rate", "vat", "cargo", "check", "--offline", "--target-dir", "../target")
    repo.edit("src/lib.rs", "pub fn total", "pub mod other { pub fn vat() {} }\npub fn total")
    assert "src/lib.rs:3" in breaks(repo, "tax.vat", "levy")


def test_a_fixture_takes_its_parameters_along(repo):
    files = {
        "conftest.py": """
            import pytest
            @pytest.fixture
            def crate(request):
                return getattr(request, "param", 1)
            @pytest.fixture
            def ship(crate):
                return [crate]
            @pytest.fixture(name="dock")
            def dock():
                return 3
        """,
        "test_a.py": """
            import pytest
            def test_uses(crate, ship, dock):
                assert dict(crate=crate) == {"crate": 1} and f"{crate}" == "1" and ship == [1]
            @pytest.mark.usefixtures("crate")
            def test_marked(): ...
            @pytest.mark.parametrize("crate,n", [(2, 2)], indirect=["crate"])
            def test_given(crate, n):
                assert (lambda: crate)() == n
        """,
    }
    pytest_run = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
    assert "3 passed" in renamed(repo.write(files), "conftest.py::crate", "carton", *pytest_run)
    assert "3 passed" in renamed(repo, "conftest.py::dock", "pier", *pytest_run)


def test_a_new_error_is_a_gap_and_an_old_one_is_not(repo):
    files = {
        "lib.py": "def rate(): ...\n",
        "use.py": "from lib import *\nrate(1)\n",
        "other.py": "from lib import *\nrate()\ndef size():\n    return len([])\n",
    }
    assert repo.write(files).result("rename", "rate", "vat").total == 3
    assert breaks(repo, "rate", "len") == {"other.py:4"}
    assert repo.callers("rate", all=True).keys() == {("use.py", 2), ("other.py", 2)}


def test_a_likely_use_that_is_left_is_a_gap(repo):
    source = (
        "class Card:\n    def pay(self): ...\nclass Debt:\n    def pay(self): ...\ndef use(card):\n    card.pay()\n"
    )
    assert breaks(repo.write({"a.py": source}), "Card.pay", "settle") == {"a.py:6"}


def test_edits_are_counted_when_the_server_sends_whole_files(repo):
    repo.configure('[languages.python]\nserver = "pylsp"')
    assert repo.write({"a.py": "def rate(): ...\nrate()\nrate()\n"}).result("rename", "rate", "vat").total == 3


@pytest.mark.parametrize("options", [(), ("--index",)])
@pytest.mark.parametrize(
    ("autocrlf", "attributes", "encoding", "end"),
    [
        ("true", "", "utf-8", "\r\n"),
        ("true", "", "latin-1", "\r\n"),
        ("true", "-text", "utf-8", "\r\n"),
        ("false", "text eol=crlf", "utf-8", "\r\n"),
        ("false", "working-tree-encoding=UTF-16LE-BOM", "utf-16", "\n"),
        ("false", "text eol=crlf working-tree-encoding=ISO-8859-1", "latin-1", "\r\n"),
    ],
)
def test_files_that_git_converts(repo, autocrlf, attributes, encoding, end, options):
    def saved(name):
        return f"def {name}(): ...{end}{name}(), 'é'{end}".encode(encoding)

    repo.git("config", "core.autocrlf", autocrlf)
    repo.write({".gitattributes": f"*.py {attributes}\n", "a.py": saved("rate")}).commit()
    repo.write({"../patch": repo.result("rename", "rate", "vat").patch.encode()}).git("apply", *options, "../patch")
    assert (repo.root / "a.py").read_bytes() == saved("vat")


def test_a_function_that_is_added_to_the_exports(repo):
    files = {
        "lib.js": "function scan() { return 7 }\nmodule.exports.scan = scan;\n",
        "main.js": 'const { scan } = require("./lib");\nconsole.log(scan(), require("./lib").scan());\n',
    }
    assert renamed(repo.write(files), "lib.js::scan", "sweep", "node", "main.js") == "7 7\n"
    assert "scan" not in (repo.root / "lib.js").read_text()


@pytest.mark.parametrize(
    ("suffix", "markup", "expected"),
    [
        (
            "vue",
            '<template><p :open :class="{ open, b: f(1, open) }" :x="[1, open]">{{ open }}</p></template>',
            '<template><p :open="shown" :class="{ open: shown, b: f(1, shown) }" :x="[1, shown]">{{ shown }}</p></template>',
        ),
        (
            "svelte",
            "<details {open} class:open title={f({ open })}>{open}</details>",
            "<details open={shown} class:open={shown} title={f({ open: shown })}>{shown}</details>",
        ),
    ],
)
def test_shorthands_in_markup_keep_their_key(repo, suffix, markup, expected):
    script = f'<script {"setup " * (suffix == "vue")}lang="ts">\nimport {{ open, f }} from "./state";\n</script>\n'
    files = {
        "package.json": '{"type": "module"}',
        "tsconfig.json": '{"compilerOptions": {"module": "esnext", "moduleResolution": "bundler"}}',
        "state.ts": "export const open = true;\nexport const f = (...all: unknown[]) => String(all);\n",
        f"App.{suffix}": script + markup,
    }
    repo.git("apply", stdin=repo.write(files).result("rename", "state.ts::open", "shown").patch)
    assert (repo.root / f"App.{suffix}").read_text().splitlines()[-1] == expected


def test_a_test_command_that_the_deadline_cut_says_so(repo, monkeypatch):
    repo.write({"lib.py": "def old(): ...\n", "test_lib.py": "import lib\ndef test_it():\n    lib.old()\n"}).commit()
    assert not any("nearest tests" in note for note in repo.bridge.rename("old", "new", apply=True).notes)
    run = Spread.run

    async def late(spread, *arguments):
        spread._reader.deadline = 0
        await run(spread, *arguments)

    monkeypatch.setattr(Spread, "run", late)
    assert any("nearest tests" in note for note in repo.bridge.rename("new", "old", apply=True).notes)
