"""What the tests of the verbs that make a patch share."""

import subprocess
import sys
import textwrap

TYPESCRIPT = {
    "package.json": '{"type": "module"}',
    "tsconfig.json": """{"compilerOptions": {"strict": true, "module": "esnext", "moduleResolution": "bundler",
        "verbatimModuleSyntax": true, "noEmit": true, "paths": {"@/*": ["./src/*"]}}}""",
}
GO = {"go.mod": "module example.com/shop\n\ngo 1.22\n"}


def contents(repo):
    files = (one for one in repo.root.rglob("*") if one.is_file() and ".git" not in one.parts)
    return {one.relative_to(repo.root).as_posix(): one.read_bytes() for one in files}


def changed(repo, verb, *arguments, **options):
    """The files that differ after `apply`, with None for one that is gone. The patch must do the same."""
    before = contents(repo)
    patch = repo.result(verb, *arguments, **options).patch
    assert contents(repo) == before
    repo.git("apply", "--whitespace=nowarn", stdin=patch)
    patched = contents(repo)
    repo.git("apply", "--whitespace=nowarn", "--reverse", stdin=patch)
    repo.applied = repo.result(verb, *arguments, apply=True, **options)
    after = contents(repo)
    assert repo.applied.applied
    assert after == patched
    return {
        name: after[name].decode() if name in after else None
        for name in {*before, *after}
        if before.get(name) != after.get(name)
    }


def expect(found, files):
    assert found == {name: text and textwrap.dedent(text).lstrip("\n") for name, text in files.items()}


def refusal(repo, verb, *arguments, **options):
    """Why it is not applied."""
    before = contents(repo)
    answer = getattr(repo.bridge, verb)(*arguments, apply=True, **options)
    assert {gap.reason for gap in answer.gaps} == {"would_break"}, answer
    assert (contents(repo), answer.results[0].applied) == (before, False)
    return "\n".join(f"{gap.detail}; {gap.fix}" for gap in answer.gaps)


def output(repo, *command):
    done = subprocess.run(
        command or [sys.executable, "-B", "main.py"], cwd=repo.root, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr
