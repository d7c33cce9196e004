"""What `module.exports = { name }` hands out need not be a function."""

LIBRARY = """
    const wrap = (f) => (x) => f(x);
    const login = wrap((x) => x);
    const LIMIT = 5;
    module.exports = { login, LIMIT };
"""


def test_a_wrapped_function_and_a_constant_are_found_through_the_module(repo):
    repo.check_callers("login in lib.js", {
        "lib.js": LIBRARY,
        "other.js": "const login = [() => 1][0];\nmodule.exports = { login };\n",
        "use.js": "const lib = require('./lib');\nlib.login(lib.LIMIT); // resolved\nrequire('./other').login(1);\n",
    })  # fmt: skip
    rows = repo.result("references", "LIMIT").references
    assert {(row.path, row.line, row.confidence) for row in rows} == {
        ("lib.js", 4, "resolved"),
        ("use.js", 2, "resolved"),
    }


def test_a_wrapped_controller_serves_its_route(repo):
    repo.write({
        "lib.js": LIBRARY,
        "index.js": "module.exports.auth = require('./lib');\n",
        "app.js": """
            const express = require('express');
            const { auth } = require('./index');
            const app = express();
            app.post('/login', auth.login);
        """,
    })  # fmt: skip
    assert [row.handler for row in repo.result("routes").routes] == ["lib.js::login"]


def test_check_finds_the_users_of_a_name_that_left_the_exports(repo):
    use = "const lib = require('./lib');\nlib.login(1);\nconsole.log(lib.LIMIT);\n"
    repo.write({"lib.js": LIBRARY, "use.js": use}).commit()
    repo.edit("lib.js", "{ login, LIMIT }", "{ LIMIT }")
    problems = repo.result("check").problems
    assert [(one.path, one.line, one.message) for one in problems] == [("use.js", 2, "login is no longer exported")]
    repo.edit("lib.js", "{ LIMIT }", "{ LIMIT, login: login }")
    assert not repo.result("check").problems
    assert repo.callers("login") == {("use.js", 2): "resolved"}
