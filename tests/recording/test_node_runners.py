"""Jest, Vitest and node:test are really run."""

import json

import pytest
from packages import npm_install

RUNNERS = [
    "jest@29.7.0",
    "vitest@2.1.9",
    "tsx@4.19.2",
    "@babel/preset-typescript@7.26.0",
    "@babel/plugin-transform-modules-commonjs@7.26.3",
]
COMMANDS = {
    "jest": ["node", "node_modules/jest/bin/jest.js", "--runInBand"],
    "vitest": ["node", "node_modules/vitest/vitest.mjs", "run", "--no-cache"],
    "node": ["node", "--import", "tsx", "--test"],
}
HEADS = {"jest": "", "vitest": 'import { it } from "vitest";', "node": 'import { it } from "node:test";'}
SHAPES = """
    import { readFileSync } from "node:fs";

    // Types and comments move every line: é, 🙂.
    interface Sized {
      size: number;
    }
    export const UNIT = 1;
    export function circle(one: Sized): number {
      return one.size * 3 * UNIT;
    }
    export const square = (one: Sized): number => one.size * one.size;
    export function nothing() {}
    export class Box {
      async volume(one: Sized) {
        return [one].map((each) => each.size ** 3)[0];
      }
    }
    export function area(kind: string) {
      const one = { size: 2 };
      if (kind === "box") return nothing(), new Box().volume(one);
      return kind === "circle" ? circle(one) : square(one);
    }
    export function rates(name: string) {
      return readFileSync(name + ".csv", "utf8");
    }
"""
TESTS = {
    "circle": 'it("circle", () => { area("circle"); });',
    "square": 'it("square", () => { area("square"); rates("rates"); });',
    "box": 'it("box", async () => { await area("box"); });',
    "skips": 'it("runs", () => { area("square"); });\nit.skip("skipped", () => { area("circle"); });',
    "fails": 'it("fails", () => { area("square"); throw new Error(); });',
    "spawns": 'import { execSync } from "node:child_process";\nit("spawns", () => { area("square"); execSync("true"); });',
}
UNDECIDED = {"skipped", "fails", "spawns"}


@pytest.fixture(scope="module")
def node_modules(tmp_path_factory):
    return npm_install(tmp_path_factory.mktemp("runners"), *RUNNERS)


def project(repo, node_modules, runner, names):
    babel = {"presets": ["@babel/preset-typescript"], "plugins": ["@babel/plugin-transform-modules-commonjs"]}
    manifest = {"scripts": {"test": runner}, "babel": babel, "jest": {"cacheDirectory": str(repo.root.parent / "jest")}}
    files = {
        f"{name}.test.ts": f'{HEADS[runner]}\nimport {{ area, rates }} from "./shapes";\n{TESTS[name]}\n'
        for name in names
    }
    repo.write(
        files
        | {
            "shapes.ts": SHAPES,
            "rates.csv": "1",
            "package.json": json.dumps(manifest),
            "tsconfig.json": "{}",
            ".gitignore": "node_modules\ncoverage",
        }
    )
    (repo.root / "node_modules").symlink_to(node_modules)
    repo.commit()
    return [*COMMANDS[runner], *files]


@pytest.mark.parametrize("runner", COMMANDS)
def test_each_file_has_the_functions_that_it_ran(repo, node_modules, runner):
    done = repo.record(*project(repo, node_modules, runner, TESTS), code=1)
    assert "recorded 6 test files, 2 only in part" in done.stderr
    assert repo.git("status", "--porcelain") == ""
    assert repo.observed("circle in shapes.ts") == {"circle"}
    assert repo.listed("circle in shapes.ts") == {"circle", *UNDECIDED}
    assert repo.observed("square in shapes.ts") == {"square", "runs", "fails", "spawns"}
    assert repo.observed("Box.volume") == repo.observed("nothing") == {"box"}
    assert repo.listed("UNIT") == {"circle", "square", "box", "runs", *UNDECIDED}

    repo.edit("shapes.ts", "** 3", "** 4")
    assert repo.listed(diff=True) == {"box", *UNDECIDED}
    repo.git("checkout", ".")
    repo.edit("rates.csv", "1", "2")
    assert repo.listed(diff=True) == {"square"}
    repo.git("checkout", ".")
    repo.edit("shapes.ts", 'kind === "circle"', "true")
    assert repo.listed("circle in shapes.ts") == {"circle", "square", "box", "runs", *UNDECIDED}


@pytest.mark.parametrize(
    ("runner", "options"),
    [("jest", ["-t", "square"]), ("vitest", ["--no-isolate"]), ("vitest", ["-t", "square", "--pool", "threads"])],
)
def test_a_filtered_or_shared_run_rules_nothing_out(repo, node_modules, runner, options):
    repo.record(*project(repo, node_modules, runner, ["square"]), *options)
    assert repo.observed("square in shapes.ts") == repo.listed("circle in shapes.ts") == {"square"}


def test_the_commands_own_v8_coverage_comes_first(repo, node_modules):
    command = project(repo, node_modules, "jest", ["circle"])
    done = repo.record(*command, "--coverage", "--coverageProvider=v8", "--coverageReporters=json-summary")
    assert "takes V8's coverage itself" in done.stderr
    functions = json.loads((repo.root / "coverage/coverage-summary.json").read_text())["total"]["functions"]
    assert (functions["covered"], functions["total"]) == (2, 6)


@pytest.mark.parametrize("runner", ["vitest", "node"])
def test_a_test_that_skips_itself_rules_nothing_out(repo, node_modules, runner):
    command = project(repo, node_modules, runner, ["circle"])
    repo.edit("circle.test.ts", '() => { area("circle")', '(t) => { return t.skip(); area("circle")')
    assert "1 only in part" in repo.record(*command).stderr


def test_beside_istanbul(repo, node_modules):
    repo.record(*project(repo, node_modules, "jest", ["circle", "box"]), "--coverage", "--coverageReporters=none")
    assert repo.evidence("circle in shapes.ts") == {"circle": "observed"}
    assert repo.evidence("Box.volume") == {"box": "observed"}
