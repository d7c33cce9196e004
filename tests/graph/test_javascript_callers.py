"""Calls from which the compiler leads elsewhere than to the name that is written."""

import pytest

# The compiler takes this for a module with no members.
HELPERS = "const helpers = module.exports;\nhelpers.quote = function (text) { return text; };\n"


@pytest.mark.parametrize(
    "member",
    [
        "save = (id: number) => id;",
        "public save = async (id: number) => id;",
        "@action\n  save = (id: number) => id;",
        "readonly save =\n    // At once.\n    <T,>(id: T) => id;",
        "save = /* At once. */ function (id: number) { return id; };",
        "save = id => id;",
        "constructor(public save = (id: number) => id) {}",
        "save;\n  constructor() { this.save = (id: number) => id; }",
    ],
)
def test_a_field_that_holds_a_function_has_its_callers(repo, member):
    repo.check_callers("Store.save", {
        "tsconfig.json": '{"compilerOptions": {"strict": true}}',
        "store.ts": f"export class Store {{\n  {member}\n  flush() {{\n    this.save(1); // resolved\n  }}\n}}\n"
        "export class Draft {\n  save = (id: number) => id;\n}\n",
        "page.ts": """
            import { Draft, Store } from "./store";
            new Store().save(1); // resolved
            new Draft().save(1);
        """,
    })  # fmt: skip


@pytest.mark.parametrize(
    ("name", "declaration"), [("stop", "constructor() { this.stop = null; }"), ("#stop", "#stop;")]
)
def test_a_function_that_a_method_stores_later_is_the_fields(repo, name, declaration):
    repo.check_callers(f"Poller.{name}", {"poller.js": f"""
        export class Poller {{
          {declaration}
          start() {{ this.{name} = () => 1; }}
          end() {{ this.{name}(); }} // resolved
        }}
    """})  # fmt: skip


def test_a_call_of_the_parameter_is_no_call_of_the_field(repo):
    repo.write({"a.ts": "export class Queue {\n  run = step => step();\n}\n"})
    assert repo.result("callees", "Queue.run").callees == ()


@pytest.mark.parametrize(
    ("name", "declaration"),
    [("begin", "begin = jobs.start"), ("start", "start = jobs.start"), ("start", "{ start } = jobs")],
)
def test_a_variable_for_an_exported_function_has_its_callers(repo, name, declaration):
    repo.check_callers(f"app.js::{name}", {
        "jobs.js": "exports.start = function () {};\n",
        "app.js": f'const jobs = require("./jobs");\nconst {declaration};\n{name}(); // resolved\njobs.start();\n',
    })  # fmt: skip


@pytest.mark.parametrize("pattern", ["{ quote }", "{ quote = null }"])
def test_a_member_that_is_unpacked_from_an_unknown_object_may_be_the_symbol(repo, pattern):
    repo.check_callers("helpers.quote", {
        "helpers.js": HELPERS,
        "shell.js": "exports.quote = function (text) {};\n",
        "a.js": f'const helpers = require("./helpers");\nconst {pattern} = helpers;\nquote("a"); // possible\n',
        "b.js": f'const shell = require("./shell");\nconst {pattern} = shell;\nquote("a");\n',
    })  # fmt: skip


def test_a_call_on_our_module_is_not_taken_for_one_on_an_earlier_import(repo):
    repo.check_callers("helpers.quote", {
        "helpers.js": HELPERS,
        "other.js": "export class Shell { quote(text) {} }\n",
        "app.js": """
            module.exports = function () {
              const _ = require("lodash");
              const helpers = require("./helpers");
              helpers.quote("a"); // possible
            };
        """,
    })  # fmt: skip
