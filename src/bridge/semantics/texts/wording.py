"""How a word stands where no compiler reads it: in a string, a comment, a template or a file of settings."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import Literal, NamedTuple

from bridge.base.spans import in_spans
from bridge.index.document import Document
from bridge.semantics.texts import text_kind

Form = Literal["prose", "path", "key", "name", "template", "script", "code", "doctest"]
"""`path` is part of a URL, or of a file's or a style's name. `name` is a whole value: a name or a path of names."""

TEMPLATE_CODE = re.compile(
    rb"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?(?!xml).*?\?>|[$*#@]\{[^{}]*\}|\{(?:Binding|x:Bind)[^{}]*\}|<[#@][^<>]*>",
    re.DOTALL,
)
TEMPLATE_MARKS = ("{{", "{%", "<%", "${", "<#", "*ng", "(click)", "th:")
_TEMPLATE_COMMENT = re.compile(rb"\{#[^\n]*?#\}|\{%-? *comment.*?endcomment *-?%\}|\{\{(?:!|-? ?/\*).*?\}\}", re.DOTALL)
_MARKUP_COMMENT = re.compile(rb"<!--.*?-->|<style\b.*?</style>", re.DOTALL)
_SCRIPT = re.compile(rb"<script\b[^>]*>.*?</script>", re.DOTALL)
_ATTRIBUTE = re.compile(rb"""(?<![^\s"'<>=/])([^\s"'<>=/]++)=(?:"([^"]*)"|'([^']*)')""")
_SHOWN = (
    rb"(?:class(?:Name)?|id|href|src|style|role|rel|for|htmlFor|title|alt|placeholder|label|aria-\w+|data-test[\w-]*)"
)
_SHOWN_ATTRIBUTE = re.compile(_SHOWN + rb"|type|method|action|target|content|value|lang|autocomplete|slot")
_SHOWN_BEFORE = re.compile(rb"(?<![\w:.-])%b=[\"']$" % _SHOWN)
_QUOTED = re.compile(rb""""[^"\n]*"|'[^'\n]*'""")
_OPENING = re.compile(rb"""[A-Za-z@$]{0,2}#*(?:"{3}|'{3}|["'`])""")
_CHUNK_END = re.compile(rb"""[^\s"'`]*""")
_EXTENSION = re.compile(
    rb"\.(?:html?|txt|md|json|ya?ml|toml|xml|csv|s?css|[cm]?[jt]sx?|py|go|rs|rb|php|java|sql|sh|png|jpe?g|svg|ico|gif"
    rb"|pdf|zip|gz|log|com|org|net|io)$"
)
_QUERY = re.compile(
    rb"\s*(?:select\b.*\bfrom|update\b.*\bset|delete\s+from|insert\s+into|query|mutation)\b", re.I | re.S
)
_SENTENCE = re.compile(rb"(?:^|\s)[A-Za-z]+,? [a-z]+[.,:!?]?(?:\s|$)|[A-Za-z)] [a-z]+[.!]?$")
_OPERATOR = re.compile(rb"[=;{}#$@]|\bimport\b")
_NAME_LIST = re.compile(rb"[\w.-]+(?:, ?[\w.-]+)+")
_MEMBER_MARK = re.compile(rb"(?:[\w)\]?](?:\.|->|::)|[\s{(]\.)$")
_DOCTEST = re.compile(rb"[ \t]*(?:>>>|\.\.\.|iex(?:\(\d+\))?>) |//(?:go:|export )")
_DOC_FENCE = re.compile(rb"^[ \t]*//[/!] ?```(.*)$", re.MULTILINE)
_RUN_FENCE = re.compile(rb"(?:rust|no_run|should_panic|compile_fail|edition\d+|[, ])*")
_SETTINGS_COMMENT = re.compile(rb"""^\s*(?:;|//|--\s)|^(?:[^"'#]|"[^"]*"|'[^']*')*(?<!\S)#""")
_VALUE_START = re.compile(rb"(?:^|[:=,\[(]|^\s*-|-[\w-]+)\s*$")
_VALUE_END = re.compile(rb"\s*(?:$|[,\])}#;])")
_KEY_END = re.compile(rb"""["']?\s*(?::(?![\w:/])|=(?!=))""")
_NEARBY_BYTES = 300
_LINE_BYTES = 4000
"""A file of data may be one line."""


class Wording(NamedTuple):
    form: Form
    before: bytes
    """What leads up to the word in its line."""
    after: bytes

    @property
    def is_member(self) -> bool:
        return bool(_MEMBER_MARK.search(self.before[-3:]))


def wording_at(document: Document, start: int, end: int) -> Wording:
    """In a source file, the word must be in a string or a comment."""
    return document.derived(Words, lambda: Words(document)).at(start, end)


class Words:
    """Of one file."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._kind = "" if document.language else text_kind(document.path)

    def at(self, start: int, end: int) -> Wording:
        document = self._document
        first, last = document.line_span(document.line_of(start))
        before, after = (
            document.near(start)[max(first, start - _LINE_BYTES) : start],
            document.near(end)[end : min(last, end + _LINE_BYTES)],
        )
        return Wording(self._form(start, end, before, after), before[-_NEARBY_BYTES:], after[:_NEARBY_BYTES])

    def _form(self, start: int, end: int, before: bytes, after: bytes) -> Form:
        document, kind = self._document, self._kind
        if kind == "document" or (not kind and document.prose_kind(start) == "comment"):
            return "doctest" if _DOCTEST.match(before) or (not kind and in_spans(self._examples, start)) else "prose"
        if not kind:
            place = bisect_right(document.facts.prose, start)
            return self._in_literal(document.facts.prose[place - 1], document.facts.prose[place], start, end)
        if in_spans(self._comments, start):
            return "prose"
        if (place := bisect_right(self._template_code, start)) % 2:
            return _in_template(document.data, self._template_code[place - 1], self._template_code[place], start, end)
        if kind in ("page", "xml"):
            return self._in_markup(start, end, before, after)
        if _SETTINGS_COMMENT.match(before):
            return "prose"
        return "code" if kind == "schema" else _in_settings(before, document.data[start:end], after)

    def _in_literal(self, first: int, last: int, start: int, end: int) -> Form:
        data = self._document.near(start)
        for code in TEMPLATE_CODE.finditer(data, first, last):
            if code.start() <= start < code.end():
                return _in_template(data, code.start(), code.end(), start, end)
        opening = _OPENING.match(data, first, start)
        first = opening.end() if opening else first
        before, after = data[first:start], data[end:last].rstrip(b"\"'`#")
        if _SHOWN_BEFORE.search(data[max(first - 40, 0) : first]) or _SHOWN_BEFORE.search(before[-40:]):
            return "path"
        form = _in_text(before, data[start:end], after)
        if form == "name" and not (opening or data[last - 1] in b"\"'`" or before or after):
            return "prose"  # The text of an element, as in JSX.
        lead = data[max(first - 200, 0) : first].rstrip(b"\"'`").rstrip()
        is_key = lead.endswith((b"{", b",")) and data.startswith(b":", last)
        is_index = re.search(rb"[\w)\]}]\[$", lead[-2:]) and data.startswith(b"]", last)
        is_sought = lead.endswith(b".get(") or data.startswith((b" in ", b" not in "), last)
        return "key" if form == "name" and (is_key or is_index or is_sought) else form

    def _in_markup(self, start: int, end: int, before: bytes, after: bytes) -> Form:
        data, is_xml = self._document.data, self._kind == "xml"
        if in_spans(self._markup_comments, start):
            return "prose"
        if not is_xml and in_spans(self._scripts, start):
            return "script"
        if (place := bisect_right(self._attributes, start, key=lambda one: one.start())) and start < (
            attribute := self._attributes[place - 1]
        ).end():
            first, last = attribute.span(attribute.lastindex or 0)
            if start < first:
                return "key" if is_xml or attribute[1][:1] in b"[(:@" else "prose"
            if not is_xml and _SHOWN_ATTRIBUTE.fullmatch(attribute[1]):
                return "path"
            if attribute[1].startswith(b"on") and not is_xml:
                return "script"
            if re.match(rb"[\[(*:@#]|(?:v|x|ng)-", attribute[1]):
                return "template"
            return _in_text(data[first:start], data[start:end], data[end:last])
        if re.search(rb"</?(?:[\w.-]+[:.])?$", before):
            return "name" if is_xml or b"-" in data[start:end] else "prose"
        form = _in_text(before.rpartition(b">")[2].lstrip(), data[start:end], after.partition(b"<")[0].rstrip())
        is_shown = not is_xml and form == "name" and not _MEMBER_MARK.search(before[-3:])
        return "prose" if is_shown else form

    @cached_property
    def _template_code(self) -> list[int]:
        return _spans(TEMPLATE_CODE, self._document.data)

    @cached_property
    def _comments(self) -> list[int]:
        return _spans(_TEMPLATE_COMMENT, self._document.data)

    @cached_property
    def _markup_comments(self) -> list[int]:
        return _spans(_MARKUP_COMMENT, self._document.data)

    @cached_property
    def _scripts(self) -> list[int]:
        return _spans(_SCRIPT, self._document.data)

    @cached_property
    def _attributes(self) -> list[re.Match[bytes]]:
        # Quotes in a template's code do not end the attribute around it.
        return list(_ATTRIBUTE.finditer(TEMPLATE_CODE.sub(lambda code: b"_" * len(code[0]), self._document.data)))

    @property
    def _examples(self) -> list[int]:
        """The blocks in doc comments that a test runner compiles."""
        fences = self._document.matches(_DOC_FENCE)
        pairs = zip(fences[::2], fences[1::2], strict=False)
        return [at for one, other in pairs if _RUN_FENCE.fullmatch(one[1]) for at in (one.end(), other.start())]


def _spans(pattern: re.Pattern[bytes], data: bytes) -> list[int]:
    return [at for found in pattern.finditer(data) for at in found.span()]


def _in_template(data: bytes, first: int, last: int, start: int, end: int) -> Form:
    for quoted in _QUOTED.finditer(data, first, last):
        if quoted.start() < start < quoted.end():
            return _in_text(data[quoted.start() + 1 : start], data[start:end], data[end : quoted.end() - 1])
    return "template"


def _in_text(before: bytes, word: bytes, after: bytes) -> Form:
    """Of a whole string or value, in three parts."""
    head, tail = _chunk(before[::-1])[::-1], _chunk(after)
    if head.endswith((b"{", b"%(", b"?", b"&")) and tail[:1] in (b"}", b")", b"=", b":", b"!"):
        return "key"
    is_joined = re.search(rb"[\w-]-$", head[-2:]) or re.match(rb"-\w", tail)
    if b"/" in head + tail or is_joined or _EXTENSION.search(tail):
        return "path"
    whole = before + word + after
    if (head, tail) == (before, after) or _NAME_LIST.fullmatch(whole):
        return "code" if tail.startswith(b"(") or b"{" in head else "name"
    if _QUERY.match(whole):
        return "code"
    is_member = _MEMBER_MARK.search(head[-3:])
    if is_member and head.count(b"{") > head.count(b"}"):
        return "code"
    is_quoted = not (head or tail) and before.endswith((b'"', b"'"))
    if _OPERATOR.search(whole):
        is_imported = re.search(rb"\bimport [\w, ]*$", before[-200:]) and not _SENTENCE.match(after)
        return "code" if is_member or tail.startswith(b"(") or is_imported else "key" if is_quoted else "prose"
    return "code" if (is_member or tail.startswith(b"(")) and not _SENTENCE.search(whole) else "prose"


def _chunk(text: bytes) -> bytes:
    found = _CHUNK_END.match(text)
    return found[0] if found else b""


def _in_settings(before: bytes, word: bytes, after: bytes) -> Form:
    if _KEY_END.match(after) and re.search(rb"""(?:^|[{,.\[-])\s*["']?$""", before[-80:]):
        return "key"
    for quoted in _QUOTED.finditer(before + word + after):
        if quoted.start() < len(before) < quoted.end():
            return _in_text(
                quoted[0][1 : len(before) - quoted.start()], word, after[: quoted.end() - len(before + word) - 1]
            )
    head, tail = re.split(rb"[\s=,\[(]", before)[-1], re.split(rb"[\s,\])};]", after)[0]
    is_whole = _VALUE_START.search(before[-80:][: -len(head) or None]) and _VALUE_END.match(after[len(tail) :])
    return _in_text(head, word, tail) if is_whole else _in_text(before, word, after)
