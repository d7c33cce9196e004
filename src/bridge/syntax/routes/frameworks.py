"""A web framework's query file: its settings and its compiled patterns."""

import re
from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from bridge.syntax import grammars
from bridge.syntax.patterns import Patterns


class Framework(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The TOML on the lines of a query file that start with `;!`. docs/adding-a-language.md describes each key."""

    file: str
    name: str
    languages: tuple[str, ...]
    shared: str = ""
    signs: tuple[str, ...] = ()
    words: tuple[str, ...]
    hint: str = ""
    adapters: frozenset[str] = frozenset()
    concatenates: bool = False
    keeps_trailing_slash: bool = False
    ignores_case: bool = False
    subtrees: bool = False
    class_views: bool = False
    controller_suffix: str = ""
    file_prefixes: dict[str, str] = {}
    resources: dict[str, dict[str, str]] = {}
    resource_names: dict[str, str] = {}
    name_separator: str = ""
    named_after_handler: bool = False
    lists_routes: bool = False
    root_setting: str = ""
    dependency: str = ""
    files: tuple[str, ...] = ()
    rewrites: tuple[tuple[str, str], ...] = ()
    plain_characters: str = ""
    converters: dict[str, str] = {}
    extra_slash: Literal["redirected", "ignored", "doubted", "refused"] = "redirected"
    adds_slash: bool = True
    head_is_get: bool = False
    leftmost_wins: bool = False
    longest_wins: bool = False
    view_bases: dict[str, tuple[str, ...]] = {}
    stem_attribute: str = ""
    own_urls: str = ""
    methods_from_class: bool = False
    computing: str = ""
    evaluates_routers: bool = False
    option_keywords: dict[str, str] = {}
    url_rewrites: tuple[tuple[str, str], ...] = ()

    def route_of(self, path: str) -> tuple[str, str] | None:
        """The method, if any, and the pattern that a file's path in its project stands for."""
        found = next(filter(None, (re.fullmatch(each, path) for each in self.files)), None)
        if not found:
            return None
        return (found.groupdict().get("method") or "").upper(), rewritten(found["route"], self.rewrites)


def rewritten(text: str, rewrites: tuple[tuple[str, str], ...]) -> str:
    for old, new in rewrites:
        text = re.sub(old, new, text)
    return text


@cache
def frameworks() -> dict[str, Framework]:
    found = [
        msgspec.convert(grammars.front_matter(grammars.query_text(name, "routes")) | {"file": name}, Framework)
        for name in grammars.query_names("routes")
    ]
    return {framework.name: framework for framework in found}


@cache
def patterns_of(file: str, dialect: str, kind: str = "routes") -> Patterns:
    return Patterns(grammars.language_of(dialect), grammars.query_text(file, kind), {})
