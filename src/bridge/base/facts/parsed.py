"""A parsed file on its way into the index."""

import zlib
from typing import Literal, NamedTuple

import msgspec

from bridge.base.facts import FileFacts
from bridge.base.facts.packing import pack

NameRole = Literal["declares", "property", "aliases", "extends", "gives bases", "refused"]
"""What a file does with a name. It `gives bases` to a type that is declared elsewhere, as a Rust `impl` may.

A file that was not parsed in full has the empty name under `refused`.
"""


class FileEntry(NamedTuple):
    """What the index knows of one path."""

    signature: tuple[int, int, int, int] | None
    """None where the file was written too recently for its times to be trusted."""
    digest: bytes
    content: int


class Parsed(msgspec.Struct, frozen=True, array_like=True):
    """Text and facts are zlib streams for the checksum alone. To compress them halves the index and slows each use."""

    digest: bytes
    text: bytes
    facts: bytes
    reencoded: bool
    symbols: int
    names: dict[NameRole, list[str]]

    @classmethod
    def of(cls, digest: bytes, data: bytes, facts: FileFacts, *, reencoded: bool) -> "Parsed":
        packed = zlib.compress(pack(facts), 0)
        return cls(digest, zlib.compress(data, 0), packed, reencoded, len(facts.declarations), names_in(facts))


def names_in(facts: FileFacts) -> dict[NameRole, list[str]]:
    declared = {declaration.qualified for declaration in facts.declarations}
    return {
        "declares": list({declaration.name for declaration in facts.declarations}),
        "property": list({each.name for each in facts.declarations if each.kind == "property"}),
        "gives bases": list({i.child.rpartition(".")[2] for i in facts.inheritances if i.child not in declared}),
        "refused": [""] if facts.refused or facts.garbled else [],
        "aliases": list({alias.target for alias in facts.aliases}),
        "extends": list({inheritance.base for inheritance in facts.inheritances}),
    }
