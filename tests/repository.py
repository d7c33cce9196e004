"""A scratch git repository, and the checks that most tests make on it."""

import os
import re
import subprocess
import textwrap

from bridge.base.verbs import VERBS
from bridge.front.text import page

MARK = re.compile(rb"(?:#|//|--) (resolved|dispatch|possible)\s*$")


class Repository:
    def __init__(self, root, bridge):
        self.root = root
        self.bridge = bridge

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(
                    content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
                )
        return self

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def git(self, *arguments, stdin=None, **variables):
        command = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", *arguments]
        environment = os.environ | variables
        return subprocess.run(
            command, cwd=self.root, env=environment, input=stdin, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, message="change", author="dev", date=None):
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
        self.git("commit", "-qm", message, "--allow-empty", f"--author={author} <{author}@example.com>", **dates)

    def configure(self, toml):
        with open(os.environ["CODEBRIDGE_SERVERS"], "w") as file:
            file.write(textwrap.dedent(toml))

    def result(self, verb, *arguments, **options):
        """The only result of an answer that must be complete."""
        answer = getattr(self.bridge, verb)(*arguments, **options)
        self.notes = answer.notes
        assert answer.complete, answer.gaps
        (result,) = answer.results
        assert result.status == "ok", result
        return result

    def lines(self, verb, **options):
        """The text answer, without the root."""
        answer = getattr(self.bridge, verb)(**options)
        return page(answer, VERBS[verb](**options)).text().replace(f", in {answer.root}", "").splitlines()

    def callers(self, selector, **options):
        rows = self.result("callers", selector, limit=0, **options).callers
        return {(row.path, row.line): row.confidence for row in rows}

    def marked(self):
        """The lines whose last comment is a confidence, in the form that `callers` returns."""
        return {
            (name, number): mark[1].decode()
            for name in self.git("ls-files", "-zco", "--exclude-standard").split("\0")
            if (self.root / name).is_file() and not (self.root / name).is_symlink()
            for number, line in enumerate((self.root / name).read_bytes().splitlines(), 1)
            if (mark := MARK.search(line))
        }

    def check_callers(self, selector, files):
        """The callers are exactly the marked lines. A lone text is a Python module."""
        self.write({"main.py": files} if isinstance(files, str) else files)
        assert self.callers(selector) == self.marked()
