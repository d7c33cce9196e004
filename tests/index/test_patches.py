import random

from bridge.index.git.patches import file_patch


def applied(repo, files):
    """The patch from each file's old bytes to its new ones, after git has applied it."""
    repo.write({name: old for name, (old, _) in files.items()})
    patch = "".join(file_patch(name, name, old, new, "sha1") for name, (old, new) in files.items())
    repo.git("apply", stdin=patch)
    assert {name: (repo.root / name).read_bytes() for name in files} == {name: new for name, (_, new) in files.items()}
    return patch.splitlines()[3:]


def changed(lines):
    return [line for line in lines if line[0] in "+-"]


def test_one_changed_line_among_equal_ones_is_a_hunk_of_one_line(repo):
    lines = [b"x = 1\n"] * 1000
    new = b"".join([*lines[:500], b"y = 1\n", *lines[501:]])
    context = [" x = 1"] * 3
    expected = ["@@ -498,7 +498,7 @@", *context, "-x = 1", "+y = 1", *context]
    assert applied(repo, {"a.py": (b"".join(lines), new)}) == expected


def test_many_changes_touch_only_their_lines(repo):
    old = b"".join(b"def f%d():\n    work()\n\n" % number for number in range(20_000))
    patch = applied(repo, {"a.py": (old, old.replace(b"work", b"toil"))})
    assert changed(patch) == ["-    work()", "+    toil()"] * 20_000


def test_lines_that_come_and_go_do_not_widen_later_hunks(repo):
    old = b"".join(b"line %d\n" % number for number in range(100))
    new = old.replace(b"line 3\n", b"line 3\nmore\n").replace(b"line 50\n", b"fifty\n").replace(b"line 90\n", b"")
    assert changed(applied(repo, {"a.py": (old, new)})) == ["+more", "-line 50", "+fifty", "-line 90"]


def test_git_applies_any_change(repo):
    chance = random.Random(0)
    pieces = [b"a\n", b"b\n", b"c\r\n", b"\n", b"d", b"e\r"]
    files = {"filled": (b"", b"a\n"), "emptied": (b"a\n", b""), "ended": (b"a", b"a\n")}
    for number in range(500):
        old = chance.choices(pieces, k=chance.randrange(40))
        new = list(old)
        for _ in range(chance.randrange(1, 5)):
            start = chance.randrange(len(new) + 1)
            new[start : start + chance.randrange(3)] = chance.choices(pieces, k=chance.randrange(3))
        if b"".join(old) != b"".join(new):
            files[f"f{number}"] = (b"".join(old), b"".join(new))
    applied(repo, files)
