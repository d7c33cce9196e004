"""With any limit lowered, and at any deadline, a row only moves to `possible` or the answer has a gap.

The limits are found by scanning the source, so a new one is lowered too. Where lowering it in a running engine would
do nothing, as for one that shapes the index, it must be classified below.
"""

import ast
import importlib
import random
from itertools import count
from pathlib import Path

import pytest

import bridge
from bridge.base.records import Gap
from bridge.index.document import Document
from bridge.semantics.kept.store import Store
from bridge.semantics.reader import Reader
from bridge.servers.analyzer import Analyzer

LOWERED = {
    "semantics/flow": ("callers", "callees"),
    "semantics": ("callers", "walks"),
    "graph": ("callers", "callees", "walks"),
    "features/check": ("check",),
    "features/common/history": ("check",),
    "features/unused": ("unused",),
}
"""By package, the questions that its limits bear on. To cover another, add it here with questions that reach it."""
FIXED = ("servers", "syntax", "index")
"""Their limits act when a file is indexed or a server starts."""
LEFT_OUT = ("syntax.routes.", "graph.http.", "index.git.", "index.files.", "index.store.")
"""Requests have a test of their own, and the rest bears on no symbol's rows."""

CLASSIFIED = {
    "no limit": """
        servers.inactive._NUMBERS_IN_A_TOKEN servers.inactive._TYPE semantics.changes.versions._ALIKE
        servers.omnisharp_dialect._EXCLUDED_CODE servers.omnisharp_dialect._SEVERITIES syntax.repair._PAIRS
    """,
    "shapes only a cache, a batch, a pause or what is shown": """
        index.bodies._LARGEST_BYTES index.document._MANY_NAMES index.indexer._BATCH_BYTES index.indexer._UPDATES_BETWEEN_COLLECTIONS
        index.parsing._CHUNK_BYTES index.parsing._MOST_WORKERS index.project._PROGRESS_SECONDS
        index.validity._MOST_COMPARED index.cache._CACHED_BYTES index.cache._CACHED_READINGS index.snapshot._CACHED_LOOKUPS servers.connection._BUSY_REQUESTS
        servers.connection._GATHER_SECONDS servers.process._MAX_BYTES servers.process._TAIL_BYTES servers.server_runner._FIRST_PAUSE
        servers.server_runner._FIRST_REST servers.server_runner._LONGEST_REST servers.server_runner._SHUTDOWN_SECONDS
        servers.service._LANES_OF_A_JOB servers.service._MOST_CACHED_PLACES servers.session._MOST_EDITED_FILES
        servers.supervisor._MOST_ALIKE servers.supervisor._RETIRED_SECONDS servers.supervisor._SWEEP_SECONDS
        servers.adapters.typescript._FEW_BUILT_FILES syntax.headings.SIGNATURE_CHARACTERS syntax.parsing._CHUNK_BYTES
        syntax.proto._SIGNATURE_CHARACTERS syntax.calls.RECEIVER_BYTES syntax.symbols._NAME_CHARACTERS
        servers.service._LANES servers.dependency_watch._CHEAP_SECONDS servers.dependency_watch._REST_FOR_EACH_SECOND
        servers.dependency_watch._LONGEST_REST index.listing._RETRY_GIT_SECONDS index.snapshot._MOST_UNLISTED_FILES
    """,
    "past it a file or a server has failed, which is a gap": """
        servers.install.archives._SECONDS servers.connection._LONGEST_HEADER servers.load_checker._MOST_SUBSTITUTES servers.programs._SECONDS
        servers.omnisharp_dialect._TIMEOUT_MS servers.server_runner.ATTEMPTS syntax.parsing._SECONDS_PER_BYTE
        syntax.parsing._SECONDS_PER_FILE syntax.repair._MOST_UNCLOSED servers.misread_files._MOST_KEPT
        syntax.parsing._EMBEDDING_DEPTH syntax.excision._MOST_ROUNDS syntax.excision._LONGEST_LINE
        servers.adapters.python_projects._MOST_PROJECTS
    """,
    "past it names are unbound or values unknown, and their sites stay possible": """
        servers.adapters.cargo_build._BUILD_SECONDS servers.adapters.clangd._MOST_INCLUDE_FOLDERS
        servers.adapters.java_libraries._MOST_LIBRARIES servers.adapters.java_libraries._MOST_PARENTS
        servers.adapters.python._MOST_FILES_FOR_INFERENCE servers.adapters.python_projects._DEEPEST_SOURCE_ROOT
        servers.adapters.rust_analyzer._MOST_MANIFESTS
        syntax.values.expressions._DEEPEST syntax.values.expressions._LONGEST_TEXT servers.adapters.clangd._MOST_BUILD_FILES
    """,
    "says what kind of file or error something is": """
        index.document._MINIFIED_LINE_BYTES index.generated._HEAD_BYTES index.generated._NOTICE_BYTES
        index.scripts._LINE_BYTES syntax.repair._LINES_OF_A_SLIP
    """,
    "past it the files are opened when a question needs them": """
        servers.adapters.typescript._MOST_LOOSE_FILES servers.adapters.typescript._MOST_PROJECTS
    """,
    "past it a recorded run is forgotten, and its tests are left to the graph": """
        index.recordings.store._MOST_RUNS index.recordings.store._NEWEST_RUNS index.recordings.store._UNUSED_SECONDS
    """,
    "how long a server that marks no end must be quiet": "servers.diagnostics._QUIET_SECONDS",
}
WIDENING = {"semantics.flow.results._DEEPEST_FRAME", "semantics.flow.results._DEEPEST_MODEL"}
"""Past these the calls of a function are not told apart, so more values arrive and never fewer."""


def limits_in(package):
    """Each constant that is a positive number or a table of them, by its name below `bridge`."""
    top = Path(bridge.__file__).parent
    for file in sorted((top / package).rglob("*.py")):
        module = ".".join(file.relative_to(top).with_suffix("").parts).removesuffix(".__init__")
        assignments = (one for one in ast.parse(file.read_text()).body if isinstance(one, ast.Assign | ast.AnnAssign))
        targets = (each for one in assignments for each in getattr(one, "targets", None) or [one.target])
        for name in (node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)):
            if name.isupper() and not f"{module}.".startswith(LEFT_OUT):
                value = getattr(importlib.import_module(f"bridge.{module}"), name)
                numbers = list(value.values()) if isinstance(value, dict) else [value]
                if numbers and all(type(one) in (int, float) and one > 0 for one in numbers):
                    yield f"{module}.{name}", value


def unclassified(package):
    classified = {name for names in CLASSIFIED.values() for name in names.split()}
    return {name: value for name, value in limits_in(package) if name not in classified}


def test_a_limit_that_cannot_be_lowered_here_is_classified():
    assert [name for package in FIXED for name in unclassified(package)] == []


# Each passes on the value `{v}` as `{w}`. What stands after a blank line goes to a file of its own.
CARRIERS = (
    "def pass{n}(x):\n    return x\n{w} = pass{n}({v})",
    "def inner{n}(x):\n    return x\ndef outer{n}(x):\n    return inner{n}(x)\n{w} = outer{n}({v})",
    "items{n} = [{other}]\nitems{n}.append({v})\n{w} = next(iter(items{n}))",
    "class Box{n}:\n    def __init__(self, x):\n        self.held{n} = x\n{w} = Box{n}({v}).held{n}",
    "class Shelf{n}:\n    def __init__(self):\n        self.kept{n} = {other}\nshelf{n} = Shelf{n}()\n"
    "{w} = shelf{n}.kept{n}\n\nshelf{n}.kept{n} = {v}\nshelf{n}.kept{n} = {other}",
    "table{n} = [{other}]\n{w} = table{n}[0 + 1]\n\ntable{n}.append({other})\ntable{n}.append({v})",
)
# The method, what arrives at its call, and what else may.
STORIES = (
    ("charge", "Card()", "Cash()"),
    ("charge", "Cash()", "Cash()"),
    ("get", "Card()", "dict()"),
    ("reimburse", "ServerProxy('u')", "ServerProxy('v')"),
    ("reimburse", "Card()", "None"),
    ("", "notify", "None"),
)
PAY = """
class Card:
    def charge(self): ...
    def get(self): ...
    def reimburse(self): ...
class Cash:
    def charge(self): ...
def notify(): ...
def sure(card: Card):
    card.charge(), card.get(), notify()
"""
HEAD = "from xmlrpc.client import ServerProxy\nfrom pay import Card, Cash, notify\n"
SYMBOLS = ("Card.charge", "Card.get", "Card.reimburse", "notify")


def program(chance):
    files, numbers = {"pay.py": PAY}, count()
    for story, (method, value, other) in enumerate(STORIES * 2):
        lines = [f"start{story} = {value}"]
        value = f"start{story}"
        for n in (next(numbers) for _ in range(chance.randint(1, 2) if method else story // len(STORIES))):
            text = chance.choice(CARRIERS).format(n=n, v=value, w=f"value{n}", other=other)
            own, _, far = text.partition("\n\n")
            lines.append(own)
            if far:
                files[f"far{n}.py"] = f"{HEAD}from story{story} import *\n{far}\n"
            value = f"value{n}"
        lines.append(
            f"def use{story}(x):\n    x{'.' * bool(method)}{method}()\ndef relay{story}(y):\n    use{story}(y)"
        )
        lines.append(f"def run{story}():\n    relay{story}({other})\n    relay{story}({value})")
        files[f"story{story}.py"] = HEAD + "\n".join(lines) + "\n"
        files[f"test_{story}.py"] = f"from story{story} import run{story}\ndef test_it():\n    run{story}()\n"
    return files


def sites(rows):
    return {(row.path, row.line, row.column): (row.confidence, row.through) for row in rows}


def ask(repo, kind):
    """By question, whether the answer is complete, and its rows with their confidence."""
    b, found = repo.bridge, {}
    for symbol in SYMBOLS if kind == "callers" else ():
        answer = b.callers(symbol, limit=0)
        found[symbol] = answer.complete, sites(answer.results[0].callers)
    if kind == "callees":
        answer = b.callees(["use5", "use0", "use11"], limit=0)
        # What stands under `unbound` is to `callees` what `possible` is to `callers`.
        for result in answer.results:
            rows = {row.callee: (row.confidence, row.through) for row in result.callees}
            found[result.query] = answer.complete and not result.unbound, rows
    if kind == "walks":
        answer = b.callers("Card.reimburse", depth=3, limit=0)
        found["deep"] = answer.complete, sites(answer.results[0].callers)
        answer = b.tests("notify", limit=0)
        found["tests"] = answer.complete, {row.id: ("possible", None) for row in answer.results[0].tests}
    if kind == "check":
        answer = b.check(limit=0)
        rows = (*answer.results[0].problems, *answer.results[0].doubts)
        found["check"] = answer.complete, {(row.path, row.line): ("possible", None) for row in rows}
    if kind == "unused":
        answer = b.unused(limit=0)
        found["unused"] = answer.complete, {row.id: (row.confidence, None) for row in answer.results[0].symbols}
    return found


def assert_no_worse(full, cut, why, *, may_widen=False):
    for question, (is_complete, rows) in cut.items():
        before = full[question][1]
        if is_complete:
            assert before.keys() <= rows.keys(), f"{why}: {question} lost rows"
        for place, (confidence, through) in rows.items():
            was_sure = before.get(place, ("possible",))[0] != "possible"
            is_allowed = confidence == "possible" or was_sure or (may_widen and through == "flow")
            assert is_allowed, f"{why}: {place} became {confidence} through {through} for {question}"


@pytest.fixture
def shop(repo, monkeypatch):
    """What is kept would hide the lowered limits."""
    monkeypatch.setattr(Store, "versions", lambda *_: [])
    repo.write(program(random.Random(3))).commit()
    repo.edit("pay.py", "class Cash:\n    def charge(self): ...", "class Cash:\n    def charge(self, amount): ...")
    return repo


def lowered(value, chance):
    if isinstance(value, dict):
        return [dict.fromkeys(value, 1)]
    return sorted({1, chance.randint(2, max(2, min(int(value) // 2, 600)))} - {value}) if value > 1 else [value / 10]


def test_no_limit_hides_a_row_or_makes_one_sure(shop, monkeypatch):
    full = {kind: ask(shop, kind) for kinds in LOWERED.values() for kind in kinds}
    assert [one for one, (is_complete, _) in full["callers"].items() if not is_complete] == []
    assert all(("dispatch", "flow") in rows.values() for _, rows in full["callers"].values())
    biting, seen = set(), set()
    for package, kinds in LOWERED.items():
        for name, value in unclassified(package).items():
            if name in seen:
                continue
            seen.add(name)
            for low in lowered(value, random.Random(name)):
                with monkeypatch.context() as patch:
                    patch.setattr(f"bridge.{name}", low)
                    if name.startswith("semantics.flow.code."):
                        patch.setattr(Document, "derived", lambda _, key, make: make())
                    for kind in kinds:
                        cut = ask(shop, kind)
                        assert_no_worse(full[kind], cut, f"{name} = {low}", may_widen=name in WIDENING)
                        biting |= {name} if cut != full[kind] else set()
    # Otherwise the program has become too simple to show anything.
    assert {
        "semantics.flow.cells._FARTHEST",
        "semantics.flow.call_sites._MOST_HOPS",
        "semantics.flow.members._MOST_FAR_STORES",
    } <= biting


@pytest.mark.parametrize("servers_stop", [False, True])
def test_no_deadline_changes_a_complete_answer_or_makes_a_row_sure(shop, monkeypatch, servers_stop):
    """The clock counts the times that it is read."""
    full, really_ask = ask(shop, "callers"), Analyzer._ask
    late = Gap(language="python", reason="timeout", detail="late", fix="ask again")
    left = 0

    def is_overdue(_):
        nonlocal left
        left -= 1
        return left < 0

    async def ask_in_time(analyzer, query, places):
        return dict.fromkeys(places, late) if is_overdue(None) else await really_ask(analyzer, query, places)

    monkeypatch.setattr(Reader, "overdue", property(is_overdue))
    if servers_stop:
        monkeypatch.setattr(Analyzer, "_ask", ask_in_time)
    for symbol in SYMBOLS:
        for steps in count():
            left = steps
            answer = shop.bridge.callers(symbol, limit=0)
            rows = sites(answer.results[0].callers)
            assert_no_worse(full, {symbol: (answer.complete, rows)}, f"after {steps} steps")
            assert not answer.complete or rows == full[symbol][1], f"after {steps} steps"
            if left >= 0:
                break
