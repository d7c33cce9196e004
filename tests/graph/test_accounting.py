"""Each hit of `git grep` is a row, a counted exclusion, a comment or a string, in whatever file it stands."""

import json
from collections import Counter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

# Each has the name once. True is a use of the symbol, False a namesake, and None prose.
LINES = {
    "lib.target(1)": True,
    "x = [lib.target]": True,
    'x = f"{lib.target(1)}"': True,
    "other.target(1)": False,
    "x = other.target": False,
    "# target(1)": None,
    "x = 'the target is here'": None,
}
HEAD = ["#!/usr/bin/env python3", "import lib, other"]
UNFINISHED = ["def editing():", "    x = max(1,", "def after(): ..."]


def as_notebook(lines):
    return json.dumps({"cells": [{"cell_type": "code", "source": [f"{line}\n" for line in lines]}]}, indent=1)


FORMS = {
    "module.py": "\n".join,
    "script": "\n".join,
    "windows.py": lambda lines: "\r\n".join(lines).encode("utf-16"),
    "study.ipynb": as_notebook,
    "editing.py": lambda lines: "\n".join([*lines[:2], *UNFINISHED, *lines[2:]]),
}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.fixed_dictionaries({name: st.lists(st.sampled_from(list(LINES)), max_size=5) for name in FORMS}))
def test_every_hit_is_accounted_for(repo, files):
    repo.write(dict.fromkeys(("lib.py", "other.py"), "def target(x): ...\n"))
    repo.write({name: FORMS[name]([*HEAD, *lines]) for name, lines in files.items()})
    result = repo.result("references", "lib.py::target", limit=0)
    assert Counter(row.path for row in result.references) == Counter(
        name for name, lines in files.items() for line in lines if LINES[line]
    )
    assert result.excluded == sum(LINES[line] is False for lines in files.values() for line in lines)
    hits = {tuple(hit.split(":")[:2]) for hit in repo.git("grep", "--untracked", "-Inw", "target").splitlines()}
    assert {(row.path, str(row.line)) for row in result.references if row.path != "windows.py"} <= hits
