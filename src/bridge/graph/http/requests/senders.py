"""The calls that may send a request, picked from the index without a parse."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from bridge.base.facts import Call
from bridge.index.brackets import open_brackets
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.languages.frameworks import framework_table
from bridge.semantics.reader import Reader

METHOD = re.compile(r"GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS")
_PLAIN_KEY = re.compile(rb"""(["'])[^/{"']*\1\s*[,)]""")
_URL_LIKE = re.compile(rb"(?i)[^,]*(?:/|url|uri|path|route|endpoint|reverse)|(?:this|self)\.\w+\(")
_PATH_TEXT = re.compile(rb"""["'`}]/\w""")


class Sender(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    families: tuple[str, ...]
    names: tuple[str, ...]
    keys: tuple[str, ...] = ()
    receiver: str = ""
    url: tuple[str, ...]
    method: tuple[str, ...] = ()
    default: str = ""
    builders: tuple[str, ...] = ()
    picks_from: str = ""
    unless: str = ""
    not_from: str = ""

    def default_method(self, name: str) -> str:
        return self.default or (named[0] if (named := METHOD.search(name.upper())) else "GET")


class SenderRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    clients: str
    not_clients: str
    not_senders: str
    sends_built: str
    keeps_built: str
    copies_built: str
    base_options: tuple[str, ...]
    in_process: str
    in_process_options: frozenset[str]
    own_hosts: str
    test_hosts: str
    reversers: frozenset[str]
    redirectors: frozenset[str]
    reversing_tags: frozenset[str]
    name_holders: str
    joiners: frozenset[str]
    url_classes: frozenset[str]
    unchanged: frozenset[str]
    formatters: frozenset[str]
    case_tables: frozenset[str]
    validators: str
    model_hooks: frozenset[str]
    middleware_setting: str
    first_wins: frozenset[str]
    link_words: tuple[str, ...]
    links: dict[str, str]
    senders: tuple[Sender, ...]


@cache
def conventions() -> SenderRules:
    return framework_table("senders", SenderRules)


@cache
def senders_of(family: str) -> dict[str, Sender]:
    """By the called name. One that goes by the keys of its argument has the empty name."""
    return {name: one for one in conventions().senders if family in one.families for name in one.names or ("",)}


def is_client(call: Call) -> bool:
    """By the name of its receiver, or for a bare call by its own."""
    return bool(re.search(conventions().clients, call.receiver or call.name))


def has_url_argument(document: Document, call: Call) -> bool:
    return bool(_URL_LIKE.match(_arguments(document, call)))


def may_call_wrapper(document: Document, call: Call) -> bool:
    is_named = is_client(call) or METHOD.match(call.name.upper())
    return bool(_PATH_TEXT.search(_arguments(document, call)) or (is_named and has_url_argument(document, call)))


def sending_calls(document: Document, family: str, calls: Iterable[Call]) -> Iterator[tuple[Call, Sender]]:
    senders = senders_of(family)
    keyed = senders.get("")
    for call in calls:
        if call.form in ("decorator", "element") or not (call.positional or call.keywords or call.open_ended):
            continue
        if sender := senders.get(call.name):
            if _may_send(document, call, sender):
                yield call, sender
        elif keyed and all(_has_key(document, call, key) for key in keyed.keys):
            yield call, keyed


def _has_key(document: Document, call: Call, key: str) -> bool:
    """Whether the object that a call is given has it, rather than one that is nested in that."""
    if not _arguments(document, call).startswith(b"{"):
        return False
    start = document.near(call.opens).find(b"{", call.opens)
    offsets = (
        found.start()
        for found in re.compile(key.encode()).finditer(document.near(start, call.closes), start, call.closes)
    )
    return any(next(open_brackets(document, at), -1) == start for at in offsets)


def _may_send(document: Document, call: Call, sender: Sender) -> bool:
    if sender.unless in call.keywords:
        return False
    if sender.picks_from:
        owner = _arguments(document, call).partition(b",")[0].decode(errors="replace")
        return bool(re.search(sender.picks_from, owner))
    if not re.search(sender.receiver, call.receiver) or re.search(conventions().not_clients, call.receiver):
        return False
    if not (call.positional or call.open_ended or set(call.keywords) & set(sender.url)):
        return False
    # Maps, tables and queries have methods of these names too, but are not told the type of a response.
    says_type = document.near(call.offset).startswith(b"<", call.offset + len(call.name))
    if call.name.lower() not in ("get", "delete", "put", "head", "options") or says_type or is_client(call):
        return True
    return not _PLAIN_KEY.match(_arguments(document, call)) and has_url_argument(document, call)


def _arguments(document: Document, call: Call) -> bytes:
    """Their first line."""
    start = call.opens + document.near(call.opens).startswith(b"(", call.opens)
    return document.near(start, call.closes)[start : call.closes].lstrip().partition(b"\n")[0]


def is_validator(method: Entity) -> bool:
    """A model's library calls it as it reads a request into the model."""
    is_marked = method.is_member and any(re.search(conventions().validators, mark) for mark in method.marks)
    return is_marked or method.name in conventions().model_hooks


def named_in_settings(reader: Reader, target: Entity) -> Iterator[tuple[str, int]]:
    """Each path and offset where a list of middleware may name it."""
    snapshot = reader.snapshot
    is_named = not target.qualifier and (target.is_type or target.is_callable)
    for path in snapshot.holding(conventions().middleware_setting) if is_named else ():
        if path in snapshot.holding(target.name):
            document, dotted = reader.document(path), f"{module_stem(target.path)}.{target.name}"
            yield from ((path, at) for at in document.offsets_of(dotted) if document.prose_kind(at) == "string")
