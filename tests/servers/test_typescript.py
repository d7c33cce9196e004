import os

import psutil
import pytest

CONFIGURATION = (
    '{\n  // comment\n  "compilerOptions": {"module": "esnext", "moduleResolution": "bundler", "jsx": "preserve"},\n}'
)
WORK = "export function work() {}\n"


def test_a_sibling_package_is_bound_to_its_source_built_or_not(desk):
    desk.write({"core/dist/index.d.ts": "export declare function work(): void;\n", "node_modules/@shop/.keep": ""})
    (desk.root / "node_modules/@shop/core").symlink_to(desk.root / "core")
    desk.check("work", {
        "core/package.json": '{"name": "@shop/core", "types": "dist/index.d.ts"}',
        "core/tsconfig.json": CONFIGURATION,
        "core/src/index.ts": WORK,
        "util/package.json": '{"name": "util", "exports": {"./text": {"import": "./dist/esm/words.js"}}}',
        "util/src/words.ts": WORK,
        "base.json": '{"compilerOptions": {"paths": {"~/*": ["./web/own/*"]}, "jsx": "preserve", "rootDir": "web"}}',
        "web/package.json": '{"dependencies": {"@shop/core": "workspace:*", "util": "*"}}',
        "web/tsconfig.json": '{"extends": "../base", /* comment */}',
        "web/own/tools.ts": WORK,
        "web/page.tsx": """
            import * as core from "@shop/core";
            import * as text from "util/text";
            import * as tools from "~/tools";
            core.work(); // => core/src/index.ts:1
            text.work(); // => util/src/words.ts:1
            tools.work(); // => web/own/tools.ts:1
        """,
    })  # fmt: skip
    assert desk.diagnostics("web/page.tsx") == ()


def test_references_reach_projects_with_no_file_asked_about(desk):
    use = 'import { work } from "../core/lib";\nwork();\n'
    desk.write({"core/lib.ts": WORK, "web/a.ts": use, "loose/b.js": use})
    desk.write({"core/tsconfig.json": CONFIGURATION, "web/tsconfig.json": CONFIGURATION})
    place = desk.tree().first_declaration("core/lib.ts")
    found = desk.locate([place], "references")[place]
    assert {each.path for each in found if each.line == 2} == {"web/a.ts", "loose/b.js"}


def test_scripts_commonjs_and_jsx_with_no_configuration(desk):
    desk.check("Work", {
        "global.js": "function Work() {}\n",
        "script.js": "Work(); // => global.js:1\n",
        "lib.cjs": "exports.Work = function () {};\n",
        "use.cjs": 'const lib = require("./lib.cjs");\n"😀", lib.Work(); // => lib.cjs:1\n',
        "view.jsx": "export const Work = () => <b />;\nexport const page = <Work />; // => view.jsx:1\n",
    })  # fmt: skip


@pytest.mark.parametrize("server", ["tsc", "typescript-language-server"])
def test_nothing_is_downloaded_and_no_code_of_the_repository_is_run(desk, server):
    desk.use(server, "typescript", "javascript")
    desk.plant("../tools/npm")
    desk.search_path = f"{desk.outside}/tools{os.pathsep}{desk.search_path}"
    run = f'require("fs").writeFileSync("{desk.evidence}", "");'
    desk.check("work", {
        "package.json": '{"dependencies": {"left-pad": "1"}}',
        "jsconfig.json": '{"compilerOptions": {"plugins": [{"name": "plugin"}]}}',
        "node_modules/plugin/index.js": run,
        "node_modules/typescript/package.json": '{"name": "typescript", "version": "5.0.0"}',
        "node_modules/typescript/lib/tsserver.js": run,
        "a.js": f'import pad from "left-pad";\n{WORK}work(); // => a.js:2\npad.work(); // => nothing\n',
    })  # fmt: skip
    desk.diagnostics("a.js")
    assert ["left-pad" in note and "npm install" in note for note in desk.notes()] == [True]
    assert not desk.evidence.exists()


def test_a_tsconfig_that_does_not_parse_is_named_until_it_is_mended(desk):
    desk.use("tsc", "typescript")
    sources = {"a.ts": f"{WORK}work(); // => a.ts:1\n"}
    desk.check("work", {"tsconfig.json": '{"compilerOptions": {"strict": true', **sources})
    assert [note.startswith("tsconfig.json does not parse") for note in desk.notes()] == [True]
    desk.check("work", {"tsconfig.json": '// Lenient.\n{"compilerOptions": {"strict": true,}}', **sources})
    assert desk.notes() == []


def test_a_dead_tsserver_is_noticed(desk):
    desk.use("typescript-language-server", "typescript")
    desk.write({"b.ts": 'import { work } from "./a";\nwork();\n'})
    desk.check("work", {"a.ts": WORK + "work(); // => a.ts:1\n"})
    for tsserver in psutil.Process(desk.statuses()[0].pid).children():
        tsserver.kill()
    place = desk.tree().source("b.ts").place(28)
    assert [each.path for each in desk.locate([place])[place]] == ["a.ts"]


def test_files_that_are_neither_source_nor_manifest_can_change_an_answer(desk):
    paths = '{"compilerOptions": {"resolveJsonModule": true, "paths": {"lib": ["./NAME.ts"]}}}'
    desk.write({"tsconfig.json": '{"extends": "./base.json"}', "base.json": paths.replace("NAME", "one")})
    desk.write({"one.ts": WORK, "two.ts": WORK, "b.ts": 'import data from "./data.json";\nexport default data;\n'})
    desk.write({"a.ts": 'import { work } from "lib";\nwork();\n'})
    place = desk.tree().source("a.ts").place(28)
    assert [each.path for each in desk.locate([place])[place]] == ["one.ts"]
    assert [each.code for each in desk.diagnostics("b.ts")] == ["2307"]
    desk.write({"data.json": "{}"})
    assert desk.diagnostics("b.ts") == ()
    desk.write({"base.json": paths.replace("NAME", "two")})
    assert [each.path for each in desk.locate([place])[place]] == ["two.ts"]
