"""Reads the expressions that give a route's path and handler, without running them."""

import re
from collections.abc import Callable, Container

from bridge.base.facts.routing import Name
from bridge.syntax.patterns import Span

_STRING = rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`"""
_PATH = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*(?:(?:\??\.|::|->|\\)[A-Za-z_\x80-\xff][\w$\x80-\xff]*)*"
_TERM = re.compile(
    rb"\s*(?:(?P<marks>[A-Za-z@$]{0,2}#?)(?P<string>%s)#?|(?P<name>%s))\s*(?:[+.]|\Z|(?=['\"]))" % (_STRING, _PATH)
)
_NAMES = re.compile(rb"%s|//.*|\w+\s*=(?!=|>)[^,()]*|(?P<name>%s)(?P<called>\s*(?:::<[^()]*>)?\()?" % (_STRING, _PATH))
_LEADING = re.compile(rb"[&*(\s]*(?:new\s+|await\s+|mut\s+)?(?P<name>%s)" % _PATH)
_REQUIRE = re.compile(rb"require\(\s*(%s)\s*\)" % _STRING)
_LINK = re.compile(rb"%s|[(){}]|(?<=[)}])\s*\.(?P<name>\w+)(?=\()" % _STRING)
_COMPONENT = re.compile(rb"[\w$\x80-\xff]+")
_FIELD = re.compile(r"(?<!\{)\{([\w.]+)\}")
_SHOWN_CHARACTERS = 60


def text_of(data: bytes, span: Span, constant: Callable[[str, int], str]) -> str:
    """A string, a symbol or a sum of strings and names. `constant` gives the text for a name at an offset."""
    position, end = span
    written = data[position:end].decode(errors="replace")
    if re.fullmatch(r":\w+", written):
        return written[1:]
    text = ""
    while position < end:
        term = _TERM.match(data, position, end)
        if term is None:
            return "${" + " ".join(re.sub(r"[{}]", "", written).split())[:_SHOWN_CHARACTERS] + "}"
        text += _literal(term) if term["string"] else constant(term["name"].decode(errors="replace"), position)
        position = term.end()
    return text


def is_literal(data: bytes, span: Span) -> bool:
    return "${" not in text_of(data, span, lambda name, _: f"${{{name}}}")


def _literal(term: re.Match[bytes]) -> str:
    marks, text = term["marks"].lower(), term["string"][1:-1].decode(errors="replace")
    if b"f" in marks or b"$" in marks:
        text = _FIELD.sub(r"${\1}", text).replace("{{", "{").replace("}}", "}")
    return text if b"r" in marks or b"@" in marks else text.replace("\\\\", "\\")


def names_in(data: bytes, span: Span, adapters: Container[str]) -> tuple[Name, ...]:
    """Names that are passed on come before names that are called: `view`, then `wrap`, for `wrap(view)`."""
    passed: list[Name] = []
    called: list[Name] = []
    for found in _NAMES.finditer(data, *span):
        if found["name"] and (name := _name(data, found.span("name"), adapters)):
            is_adapted = len(name.text.encode()) < len(found["name"])
            (called if found["called"] and not is_adapted else passed).append(name)
    return (*passed, *reversed(called))


def leading_name(data: bytes, span: Span, adapters: Container[str] = ()) -> Name | None:
    """`api.routes` of `api.routes(db).layer(log)`."""
    found = _LEADING.match(data, *span)
    return _name(data, found.span("name"), adapters) if found else None


def chained_names(data: bytes, span: Span, adapters: Container[str]) -> list[Name]:
    """`api.new` and `routes` of `api.new(db).routes()`. Any link of such a chain may be what makes a router."""
    if not (leading := leading_name(data, span, adapters)):
        return []
    names, depth = [leading], 0
    for link in _LINK.finditer(data, leading.offset, span[1]):
        depth += (link[0] in (b"(", b"{")) - (link[0] in (b")", b"}"))
        if link["name"] and not depth:
            names.append(Name(link["name"].decode(errors="replace"), link.start("name")))
    return names


def components(name: str) -> list[str]:
    return re.findall(r"[\w$]+", name)


def _name(data: bytes, span: Span, adapters: Container[str]) -> Name | None:
    parts = list(_COMPONENT.finditer(data, *span))
    if parts and parts[-1][0].decode(errors="replace") in adapters:
        parts.pop()
    return Name(data[span[0] : parts[-1].end()].decode(errors="replace"), parts[-1].start()) if parts else None


def singular(word: str) -> str:
    for ending, replacement in (("ies", "y"), ("sses", "ss"), ("uses", "us"), ("xes", "x"), ("ches", "ch"), ("s", "")):
        if word.endswith(ending):
            return word.removesuffix(ending) + replacement
    return word


def plural(word: str) -> str:
    return word if word.endswith("s") else re.sub(r"(?<![aeiou])y$", "ie", word) + "s"


def camel_case(word: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in word.split("_"))


def required(data: bytes, span: Span) -> Name | None:
    """The module of `require("./users")`."""
    found = _REQUIRE.match(data, *span)
    return Name(found[1][1:-1].decode(errors="replace"), found.start(1), is_module=True) if found else None
