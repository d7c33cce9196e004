import anyio

from bridge.base.results.changes import Diagnostic
from bridge.base.source import Place, Source
from bridge.semantics.objections import Diagnosed, new_diagnostics


def verdict(text, *errors):
    rows = [
        Diagnostic(path="a", line=line, column=1, severity="error", message=message, code="c", source="s")
        for line, message in errors
    ]
    return Diagnosed(Source("a", text.encode()), rows)


def test_an_old_error_that_moved_is_not_new_but_a_second_like_it_is():
    before = verdict("f(x)\n", (1, "no x"))
    assert new_diagnostics(before, verdict("\n\nf(x, 1)\n", (3, "no x"))) == []
    assert [one.line for one in new_diagnostics(before, verdict("g(x)\nf(x)\n", (1, "no x"), (2, "no x")))] == [1]
    assert [one.message for one in new_diagnostics(before, verdict("f(x)\n", (1, "no f")))] == ["no f"]


def test_an_old_error_that_quotes_a_renamed_name_is_not_new():
    before, after = verdict("f(x)\n", (1, "f takes none")), verdict("g(x)\n", (1, "g takes none"))
    assert new_diagnostics(before, after, lambda text: text.replace("g", "f")) == []


def test_no_other_question_sees_an_overlay(desk):
    desk.write({"lib.py": "def rate(): ...\n", "use.py": "from lib import rate\nrate()\n"})
    tree, seen = desk.tree(), []

    async def ask():
        analyzer = await desk.analyzer("python", tree)

        async def overlaid():
            replies = await analyzer.diagnostics(["use.py"], {"lib.py": Source("lib.py", b"\n\ndef vat(): ...\n")})
            seen.append([row.line for row in replies["use.py"]])

        async def located(column):
            (reply,) = (await analyzer.locate("definition", [Place("use.py", 2, column)])).values()
            assert reply == (Place("lib.py", 1, 5),)

        async with anyio.create_task_group() as tasks:
            for column in range(1, 5):
                tasks.start_soon(overlaid)
                tasks.start_soon(located, column)

    desk.portal.call(ask)
    assert seen == [[1]] * 4
    assert desk.diagnostics("use.py") == ()
