"""Reads a `.proto` file. Every statement ends in `;` or opens a block, so one pass over the tokens is enough."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from bridge.base import limits
from bridge.base.facts import Declaration, Details, FileFacts, Import, Kind, Part
from bridge.syntax import spans
from bridge.syntax.patterns import Span

_TOKEN = re.compile(
    rb"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    rb"|(?P<name>\.?[A-Za-z_][\w.]*)|\w+|[!-~]",
    re.DOTALL,
)
_BLOCKS: dict[bytes, Kind] = {b"message": "struct", b"enum": "enum", b"service": "interface", b"rpc": "method"}
_LABELS = (b"optional", b"required", b"repeated", b"stream", b"map", b"returns")
_HTTP_METHODS = (b"get", b"post", b"put", b"patch", b"delete")
_SIGNATURE_CHARACTERS = 300

Token = re.Match[bytes]


class HttpRule(NamedTuple):
    method: str
    path: Span
    handler: int
    """The offset of the RPC's name."""


class Scanned(NamedTuple):
    facts: FileFacts
    details: Details
    rules: list[HttpRule]


@dataclass
class _Statement:
    head: list[Token]
    name: Token
    kind: Kind
    qualified: str
    doc: Span | None
    end: int


@dataclass
class _ProtoScanner:
    data: bytes
    declared: list[_Statement] = field(default_factory=list[_Statement])
    blocks: list[_Statement | None] = field(default_factory=list[_Statement | None])
    """Those that are open. One that adds nothing to a name, such as `oneof`, is None."""
    comments: dict[int, Span] = field(default_factory=dict[int, Span])
    """By the offset of the token that follows them."""
    prose: list[Span] = field(default_factory=list[Span])
    types: list[Span] = field(default_factory=list[Span])
    imports: dict[Span, Import] = field(default_factory=dict[Span, Import])
    details: Details = field(default_factory=Details)
    rules: list[HttpRule] = field(default_factory=list[HttpRule])

    def run(self) -> Scanned:
        head: list[Token] = []
        depth = 0
        for token in self._tokens():
            text = token[0]
            # The braces of an option's value open no block.
            is_value = depth or (text == b"{" and head and head[-1][0] in (b"=", b":"))
            if is_value or text not in (b";", b"{", b"}"):
                depth += (text == b"{") - (text == b"}")
                head.append(token)
            elif text == b"}":
                if self.blocks and (closed := self.blocks.pop()):
                    closed.end = token.end()
                head = []
            elif len(self.blocks) > limits.NESTING_DEPTH:
                return Scanned(FileFacts(refused=f"blocks are nested more than {limits.NESTING_DEPTH} deep"), {}, [])
            else:
                statement = self._read(head, token) if head else None
                self.blocks += [statement] * (text == b"{")
                head = []
        facts = FileFacts(
            declarations=self._declarations(),
            imports=list(self.imports.values()),
            prose=spans.merged(self.prose),
            import_spans=spans.merged(list(self.imports)),
            type_spans=spans.merged(self.types),
            has_errors=bool(head or self.blocks),
        )
        return Scanned(facts, self.details, self.rules)

    def _tokens(self) -> list[Token]:
        tokens: list[Token] = []
        above: Span | None = None
        end = 0
        for token in _TOKEN.finditer(self.data):
            breaks, end = self.data.count(b"\n", end, token.start()), token.end()
            above = above if breaks < 2 else None
            self.prose += [token.span()] * (token.lastgroup in ("comment", "string"))
            if token.lastgroup != "comment":
                self.comments |= {token.start(): above} if above else {}
                tokens.append(token)
                above = None
            elif breaks or above or not tokens:
                above = (above or token.span())[0], end
        return tokens

    def _read(self, head: list[Token], last: Token) -> _Statement | None:
        words = [token[0] for token in head]
        owner = next(filter(None, reversed(self.blocks)), None)
        if words[0] == b"option":
            self._option(head, owner)
        elif words[0] in _BLOCKS and b"=" not in words and len(head) > 1:
            self._note_types(head[2:])
            return self._declare(head, head[1], _BLOCKS[words[0]], owner, last)
        elif b"=" in words[1:] and owner:
            place = words.index(b"=", 1) - 1
            self._note_types(head[:place])
            self._declare(head, head[place], "constant" if owner.kind == "enum" else "field", owner, last)
        elif words[0] == b"extend":
            self._note_types(head[1:])
        elif words[0] == b"package":
            self.details["package"] = [head[-1].span()]
        elif words[0] == b"import" and head[-1]["string"]:
            module = head[-1][0][1:-1].decode(errors="replace")
            offset = max(head[-1].start(), self.data.rfind(b"/", *head[-1].span())) + 1
            self.imports[head[0].start(), last.end()] = Import(module, offset)
        return None

    def _option(self, head: list[Token], owner: _Statement | None) -> None:
        names = [token[0] for token in head[1:3]]
        if not owner and head[-1]["string"] and names and names[0].endswith(b"_package"):
            self.details.setdefault("generated_package", []).append(_inside(head[-1]))
        elif owner and owner.kind == "method" and b"google.api.http" in names:
            for key, value in zip(head, head[2:], strict=False):
                if (method := key[0].lstrip(b".")) in _HTTP_METHODS and value["string"]:
                    self.rules.append(HttpRule(method.decode().upper(), _inside(value), owner.name.start()))

    def _note_types(self, tokens: list[Token]) -> None:
        self.types += [token.span() for token in tokens if token["name"] and token[0] not in _LABELS]

    def _declare(
        self, head: list[Token], name: Token, kind: Kind, owner: _Statement | None, last: Token
    ) -> _Statement | None:
        if not name[0].decode(errors="replace").isidentifier():
            return None
        qualified = f"{owner.qualified}.{name[0].decode()}" if owner else name[0].decode()
        self.declared.append(_Statement(head, name, kind, qualified, self.comments.get(head[0].start()), last.end()))
        return self.declared[-1]

    def _declarations(self) -> list[Declaration]:
        breaks = [found.start() for found in re.finditer(rb"\n", self.data)]
        counts, seen = Counter(one.qualified for one in self.declared), Counter[str]()
        found: list[Declaration] = []
        for one in self.declared:
            seen[one.qualified] += 1
            start, body = one.head[0].start(), one.head[-1].end()
            signature = " ".join(self.data[start:body].partition(b"[")[0].decode(errors="replace").split())
            found.append(
                Declaration(
                    name=one.name[0].decode(),
                    qualified=one.qualified + f"~{seen[one.qualified]}" * (counts[one.qualified] > 1),
                    kind=one.kind,
                    parts=(Part(one.name.start(), start, one.end),),
                    line=bisect_left(breaks, one.name.start()) + 1,
                    end_line=bisect_left(breaks, one.end - 1) + 1,
                    body=body,
                    signature=signature[:_SIGNATURE_CHARACTERS],
                    doc=one.doc,
                )
            )
        return found


def scan_proto(data: bytes) -> Scanned:
    return _ProtoScanner(data).run()


def _inside(string: Token) -> Span:
    return string.start() + 1, string.end() - 1
