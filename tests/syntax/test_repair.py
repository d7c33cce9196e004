"""A bracket that is not closed yet hides no declaration below it."""

import pytest

from bridge.syntax.extract import extract

FILES = {
    "python": "class A:\n    def first(self):\n        @\n\n    def second(self):\n        return 1\nclass B(A):\n    def third(self): ...\n",
    "typescript": "class A {\n  first() {\n    @\n  }\n  second() {\n    return 1;\n  }\n}\nclass B {\n  third() {}\n}\n",
    "go": "package m\nfunc (A) first() {\n\t@\n}\nfunc (A) second() {\n}\nfunc (B) third() {}\n",
    "rust": "impl A {\n    fn first() {\n        @\n    }\n    fn second() {}\n}\nimpl B {\n    fn third() {}\n}\n",
    "java": "class A {\n  void first() {\n    @\n  }\n  void second() {}\n}\nclass B {\n  void third() {}\n}\n",
}  # fmt: skip
SLIPS = ["x = max(1,", "x = max(", "x = max(min(1, 2), [3,", "x = y[", "if (x) {", 'x = max(")", 1']


@pytest.mark.parametrize("language", FILES)
@pytest.mark.parametrize("slip", SLIPS)
def test_the_rest_of_the_file_is_recovered(language, slip):
    facts = extract(language, "file", FILES[language].replace("@", slip).encode())
    assert [one.qualified for one in facts.declarations if one.kind in ("method", "function")] == [
        "A.first",
        "A.second",
        "B.third",
    ]
    assert max(facts.garbled, default=0) < facts.declarations[-1].parts[0].start
    assert not facts.garbled or slip.startswith("if")


def test_what_cannot_be_recovered_is_a_gap(repo):
    repo.write({"a.py": "def first():\n    x = 1\ndef run():\n    return 1\ndef last():\n    run()\n"}).commit()
    repo.edit("a.py", "x = 1", 'x = """')
    for answer in (repo.bridge.impact(diff=True), repo.bridge.callers("run"), repo.bridge.tests("run")):
        assert [gap.reason for gap in answer.gaps] == ["not_parsed"]
    assert "deleted" not in {row.change for row in repo.bridge.impact(diff=True).results[0].changed}
