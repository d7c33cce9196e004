"""Code in languages that have no grammar here. It is not indexed, so a query reads it from the disk."""

from collections.abc import AsyncIterator, Collection
from functools import partial

from bridge.base.facts import FileFacts
from bridge.base.facts.packing import pack
from bridge.index.document import Document
from bridge.index.files.access import may_hold, read_file
from bridge.index.files.decoding import normalize
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope

_BY_FAMILY = {
    "python": "pyx pxd pxi mojo hy sage smk xsh rpy qmd",
    "javascript": "coffee litcoffee ejs marko riot gjs gts res imba civet qml es6 jsm",
    "jvm": "groovy gradle gvy clj cljc jsp jspx aj xtend drl",
    "c": "cu cuh cl inl inc tcc tpp ixx cppm c++ h++ ino s S asm y yy l lex glsl hlsl metal",
    "csharp": "fs fsx fsi vb cshtml razor aspx csx",
    "ruby": "erb haml slim jbuilder gemspec ru",
    "php": "phtml module",
    "elixir": "heex eex leex erl hrl gleam",
    "go": "templ",
    "lua": "luau tl moon fnl",
    "bash": "zsh ksh bats",
    "": "zig hs lhs ml mli pl pm r R Rmd jl nim cr elm purs rkt scm lisp el cljs f f90 f95 pas adb ads cob tcl ps1 "
    "psm1 fish sol gd hx vala odin vim awk",
}
FAMILIES = {f".{extension}": family for family, own in _BY_FAMILY.items() for extension in own.split()}
"""By extension, the family whose symbols such a file can name directly."""


def family_of(path: str) -> str:
    return FAMILIES.get(path[path.rfind(".") :], "")


async def unparsed_code(reader: Reader, words: Collection[str], scope: Scope | None) -> AsyncIterator[Document]:
    """The files that may hold one of the words."""
    snapshot, encoded = reader.snapshot, [word.encode() for word in words]
    reader.disk.words.update(encoded)
    async for path in paced(path for path in _paths(snapshot) if words and (not scope or scope.admits_path(path))):
        try:
            data = normalize(read_file(snapshot.roots.absolute(path)))[0]
        except FileNotFoundError:
            continue
        except OSError as error:
            if may_hold(snapshot.roots.absolute(path), words):
                reader.disk.texts.add(path)
                reader.caveats.gap("unreadable", f"{path}: {error.strerror}", "search it with grep")
            continue
        if any(word in data for word in encoded):
            reader.disk.texts.add(path)
            facts = pack(FileFacts(refused="there is no grammar for its language"))
            document = partial(Document, path, data, facts, "", reencoded=False, test=snapshot.is_test(path))
            yield reader.documents.setdefault(path, snapshot.cache.get((path, hash(data), "unparsed"), document))


@once_per_snapshot
def _paths(snapshot: Snapshot) -> list[str]:
    code = (path for path in snapshot.paths if path[path.rfind(".") :] in FAMILIES or path in snapshot.scripts)
    return [path for path in code if not snapshot.language_of(path)]
