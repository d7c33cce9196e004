"""Linked worktrees: which one a question is about, and what one borrows from the main checkout."""

import json
import subprocess
import sys
import sysconfig
import time
from contextlib import closing, contextmanager

import anyio
import pytest
from packages import npm_install
from repository import Repository

from bridge import Bridge, UsageError
from bridge.base.worktrees import checkouts, in_main_checkout
from bridge.front.mcp.calls import ToolCalls
from bridge.service.daemon.session import Session

SHOP = {"svc/lib.py": "def pay(cents): ...\n", "svc/use.py": "from lib import pay\npay(1)\n"}
PLACES = pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/nested"])


@contextmanager
def worktree(repo, place):
    repo.git("worktree", "add", "-q", "--detach", place)
    with Bridge(root := (repo.root / place).resolve(), daemon=False) as bridge:
        yield Repository(root, bridge)


@contextmanager
def served(root):
    with closing(Session(daemon=False)) as session:
        time.sleep(0.02)  # The clock of files lags a little.
        calls = ToolCalls(session, [str(root)], [], confined=False, started=time.time())
        time.sleep(0.02)
        yield lambda tool, **values: anyio.run(calls.answer, tool, values, None)


@PLACES
@pytest.mark.parametrize("folder", ["", "svc"])
def test_a_path_chooses_its_worktree_for_that_call_alone(repo, place, folder):
    repo.write(SHOP).commit()
    with worktree(repo, place) as other, served(repo.root / folder) as call:
        other.write({"svc/more.py": "from lib import pay\npay(2)\n"})
        for path in (other.root / "svc/lib.py", f"{'../' * bool(folder)}{place}/svc/lib.py"):
            for symbol in (f"{path}::pay", f"pay in {path}", f"{path}:1"):
                assert f"2 callers (resolved), complete, in {other.root / folder}\n" in call("callers", symbols=symbol)
        own = call("callers", symbols=f"{repo.root}/svc/lib.py::pay")
        assert ("1 caller" in own, "note:" in own) == (True, False)
        with pytest.raises(UsageError, match="different worktrees"):
            call("callers", symbols=[f"{one.root}/svc/lib.py::pay" for one in (repo, other)])


def test_excluding_a_worktree_does_not_choose_it(repo):
    repo.write(SHOP).commit()
    with worktree(repo, "trees/a") as other, served(repo.root) as call:
        assert f"1 caller (resolved), complete, in {repo.root}\n" in call("callers", symbols="pay", exclude="trees/a")
        found = call("callers", symbols="pay in trees/a/svc", exclude="trees/a/svc/use.py")
        assert f"0 callers, complete, in {other.root}\n" in found


def test_a_path_chooses_its_worktree_on_the_command_line(repo):
    repo.write(SHOP).commit()
    with worktree(repo, "../beside") as other:
        command = [sys.executable, "-m", "bridge", "find", "pay in ../beside/svc", "--json", "--no-daemon"]
        assert json.loads(subprocess.check_output(command, cwd=repo.root))["root"] == str(other.root)


@PLACES
@pytest.mark.parametrize("edit", [{"svc/lib.py": "def pay(): ...\n"}, {"svc/lib.py": None}, {"new.py": "x = 1\n"}])
def test_a_call_that_names_no_worktree_is_not_answered_in_silence(repo, place, edit):
    repo.write(SHOP).commit()
    with worktree(repo, place) as other, served(repo.root) as call:
        assert "no source file differs from HEAD, complete" in call("check")
        other.write(edit)
        call("check", root=str(other.root))
        assert f"INCOMPLETE, in {repo.root}\ngap: another worktree has changed ({other.root})" in call("check")
        assert f"note: another worktree has changed ({other.root})" in call("callers", symbols="pay")
        with pytest.raises(UsageError, match="nothing was written"):
            call("rename", symbol="pay", new_name="settle", apply=True)
        assert repo.git("diff") == ""
        assert "applied, complete" in call("rename", symbol="pay", new_name="settle", apply=True, root=".")


def test_a_git_file_that_the_repository_does_not_name_borrows_nothing(repo, tmp_path):
    repo.write(SHOP).commit()
    with worktree(repo, "../beside") as other:
        assert in_main_checkout(str(other.root / "svc")) == str(repo.root / "svc")
        (stranger := tmp_path / "stranger").mkdir()
        (stranger / ".git").write_bytes((other.root / ".git").read_bytes())
        assert (in_main_checkout(str(stranger)), checkouts(str(stranger))) == (None, [str(stranger)])


@PLACES
def test_a_worktree_borrows_the_environment_and_keeps_its_own_package(repo, place):
    repo.write({
        ".gitignore": ".venv\n",
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["post"]\n[tool.pytest.ini_options]\n',
        "src/shop/__init__.py": "",
        "src/shop/rates.py": "RATE = 1\n",
        "src/shop/tax.py": "import post\nfrom shop.rates import RATE\ndef levy():\n    post.send()\n    return RATE\n",
        "tests/test_tax.py": "from shop.tax import levy\ndef test_levy():\n    assert levy() == 2\n",
    }).commit()  # fmt: skip
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.root / ".venv"], check=True)
    (packages,) = repo.root.glob(".venv/lib/*/site-packages")
    (packages / "post.py").write_text("def send(): ...\n")
    (packages / "shop.pth").write_text(f"{repo.root / 'src'}\n{sysconfig.get_path('purelib')}\n")
    with worktree(repo, place) as other:
        assert other.callers("post.send") == {("src/shop/tax.py", 4): "resolved"}
        other.write({"src/shop/rates.py": "RATE = 2\n"})
        command = other.result("tests", "levy").command
        assert subprocess.run(command, shell=True, cwd=other.root).returncode == 0
        other.write({"src/shop/rates.py": None})
        assert [row.line for row in other.result("diagnostics", "src/shop/tax.py").diagnostics] == [2]


def with_packages(repo, files):
    exports = {".": {"import": "./out/main.mjs"}, "./bulk": {"types": "./out/many.d.ts"}}
    manifest = {"dependencies": {"post": "1", "plain": "1"}, "devDependencies": {"@types/plain": "1"}}
    return repo.write({
        ".gitignore": "node_modules/\n",
        "web/package.json": json.dumps(manifest),
        "web/node_modules/post/package.json": json.dumps({"name": "post", "exports": exports}),
        "web/node_modules/post/out/main.d.mts": "export function first<T>(all: T[]): T;\n",
        "web/node_modules/post/out/many.d.ts": "export function last<T>(all: T[]): T;\n",
        "web/node_modules/plain/index.js": "exports.any = (all) => all[0];\n",
        "web/node_modules/@types/plain/index.d.ts": "export function any<T>(all: T[]): T;\n",
        "web/cart.ts": """
            import { first } from "post";
            import { last } from "post/bulk";
            import { any } from "plain";
            export class Cart { total() { return 1; } }
            class Bag { total() { return 2; } }
            first([new Cart()]).total(); // resolved
            last([new Cart()]).total(); // resolved
            any([new Cart()]).total(); // resolved
            first([new Bag()]).total();
        """,
        **files,
    })  # fmt: skip


CONFIGURED = {"web/tsconfig.json": '{"compilerOptions": {"module": "preserve", "strict": true}}'}
EXTENDING = {
    "web/tsconfig.json": '{"extends": "base/tsconfig"}',
    "web/node_modules/base/tsconfig.json": CONFIGURED["web/tsconfig.json"],
}
LEFT_OUT = {"tsconfig.json": '{"include": ["src"]}', "src/main.ts": "export {};\n"}
WITH_VUE = CONFIGURED | {"web/App.vue": "<template><p/></template>\n"}


@pytest.mark.parametrize(
    "files",
    [{}, CONFIGURED, EXTENDING, LEFT_OUT, WITH_VUE],
    ids=["loose", "configured", "extending", "left out", "vue"],
)
def test_a_worktree_borrows_node_modules(repo, files):
    with_packages(repo, files).commit()
    with worktree(repo, "../beside") as other:
        assert other.callers("Cart.total") == other.marked()
        assert (other.result("diagnostics", "web/cart.ts").diagnostics, other.notes) == ((), ())
        assert other.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("files", [CONFIGURED, WITH_VUE], ids=["native", "vue"])
def test_a_sibling_package_is_the_worktrees_own(repo, files):
    repo.write({
        ".gitignore": "node_modules/\n",
        "package.json": '{"workspaces": ["web", "money"]}',
        "money/package.json": '{"name": "money", "main": "index.ts"}',
        "money/index.ts": "export function round() {}\n",
        "web/package.json": '{"dependencies": {"money": "*"}, "devDependencies": {"vitest": "*"}}',
        "web/cart.test.ts": 'import { round } from "money";\ntest("rounds", () => round()); // resolved\n',
        "node_modules/other/index.js": "",
        **files,
    }).commit()  # fmt: skip
    (repo.root / "node_modules/money").symlink_to("../money")
    with worktree(repo, "../beside") as other:
        assert other.callers("round") == other.marked()
        found = other.result("tests", "round")
        assert (found.total, found.command, "packages of its own" in found.detail) == (1, "", True)


@PLACES
def test_a_worktrees_command_runs_with_the_main_checkouts_packages(repo, place):
    npm_install(repo.root, "vitest@3")
    repo.write({
        ".gitignore": "node_modules/\n",
        "rate.js": "export function rate() { return 1; }\n",
        "rate.test.js": 'import { expect, test } from "vitest";\nimport { rate } from "./rate.js";\n'
        'test("rate", () => expect(rate()).toBe(2));\n',
    }).commit()  # fmt: skip
    with worktree(repo, place) as other:
        other.edit("rate.js", "1", "2")
        for _ in range(2):
            assert (
                subprocess.run(other.result("tests", "rate.js::rate").command, shell=True, cwd=other.root).returncode
                == 0
            )
        assert other.git("status", "--porcelain") == " M rate.js\n"
        other.edit("rate.js", "2", "3")
        repo.edit("rate.js", "1", "2")
        assert subprocess.run(repo.result("tests", "rate.js::rate").command, shell=True, cwd=repo.root).returncode == 0
