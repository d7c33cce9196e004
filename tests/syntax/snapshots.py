"""Shows a file's facts under its source lines. Run it to write every snapshot in fixtures/languages afresh."""

import sys
from collections import defaultdict
from pathlib import Path

from hypothesis import strategies as st

from bridge.base import config
from bridge.base.source import Source
from bridge.syntax.extract import extract

FIXTURES = Path(__file__).parents[2] / "fixtures" / "languages"
SAMPLES = sorted(path for path in FIXTURES.iterdir() if path.suffix != ".snap")


def language_of(path):
    return config.load(str(FIXTURES / "none.toml")).language_of(str(path))


@st.composite
def damaged(draw, path):
    """The file's bytes, with a few stretches replaced by brackets, quotes and the like."""
    text = path.read_text(encoding="utf-8")
    for _ in range(draw(st.integers(0, 4))):
        start, length = draw(st.integers(0, len(text))), draw(st.integers(0, 40))
        text = text[:start] + draw(st.text("(){}[]<>\"'`\\\n .:,@#$é😀a")) + text[start + length :]
    return text.encode()


def snapshot_of(sample):
    return sample.with_name(sample.name + ".snap")


def render(sample):
    source = Source(sample.name, sample.read_bytes())
    facts = extract(language_of(sample), sample.name, source.data)
    labels = defaultdict(list)
    for offset, width, label in sorted(marks(facts, source), key=lambda mark: mark[0]):
        _, line, column = source.place(offset)
        labels[line].append(f"#{' ' * column}{'^' * width} {label}")
    rulers = span_rulers(facts, source)
    lines = ["# has errors"] * facts.has_errors
    for line in range(1, source.line_count + 1):
        lines.append(f"  {source.line(line).expandtabs(1)}".rstrip())
        lines += [f"# {''.join(rulers[line]).rstrip()}"] if line in rulers else []
        lines += labels[line]
    return "\n".join(lines) + "\n"


def span_rulers(facts, source):
    """Under each character: `"` for prose, `i` for an import, `t` for a type."""
    rulers = {}
    for letter, flat in (("t", facts.type_spans), ("i", facts.import_spans), ('"', facts.prose)):
        for start, end in zip(flat[::2], flat[1::2], strict=True):
            for offset in range(start, end):
                if source.data[offset] != ord("\n") and source.data[offset] & 0xC0 != 0x80:
                    _, line, column = source.place(offset)
                    rulers.setdefault(line, [" "] * len(source.line(line)))[column - 1] = letter
    return rulers


def marks(facts, source):
    for declaration in facts.declarations:
        width = len(declaration.name)
        yield declaration.parts[0].offset, width, describe(declaration, source)
        yield from ((part.offset, width, f"part of {declaration.qualified}") for part in declaration.parts[1:])
    for call in facts.calls:
        arguments = [str(call.positional), *(f"{name}=" for name in call.keywords), *["…"] * call.open_ended]
        receiver = f" on {' '.join(call.receiver.split())}" if call.receiver else ""
        yield call.offset, len(call.name), f"{call.form} ({', '.join(arguments)}){receiver}"
    for fact in facts.imports:
        offset, width = (fact.offset, len(fact.name)) if fact.offset >= 0 else (fact.module_offset, 1)
        yield offset, width, f"import {fact.name} from {fact.module}" if fact.name else f"import {fact.module}"
    yield from ((alias.offset, 1, f"alias {alias.name} of {alias.target}") for alias in facts.aliases)
    yield from ((fact.offset, len(fact.base), f"base of {fact.child}") for fact in facts.inheritances)
    yield from ((offset, 1, "write") for offset in facts.writes)


def describe(declaration, source):
    first = source.line_of(declaration.parts[0].start)
    words = ["local"] * declaration.local + ["stub"] * declaration.stub + [declaration.kind, declaration.qualified]
    words += [f"({accepted(declaration.parameters)})"] if declaration.parameters else []
    words += [f"@{name}" for name in declaration.decorators]
    words += [f"doc:{source.line_of(declaration.doc[0])}"] if declaration.doc else []
    return " ".join([*words, f"{first}-{declaration.end_line}", f"`{declaration.signature}`"])


def accepted(parameters):
    words = [(name or "_") + "?" * (index >= parameters.required) for index, name in enumerate(parameters.names)]
    if parameters.takes_receiver:
        words[0] = f"[{words[0]}]"
    words += ["…"] * parameters.variadic
    words += [f"{name}=" + "?" * (name not in parameters.required_keywords) for name in parameters.keyword_only]
    return ", ".join(words + ["…="] * parameters.any_keyword)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else SAMPLES:
        snapshot_of(path).write_text(render(path), encoding="utf-8")
