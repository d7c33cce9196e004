"""The names that a framework will look up and not find, where the change wrote them or took their meaning away."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.graph.lookups.generic_views import chooses_template, implied_uses
from bridge.graph.lookups.route_names import last_word
from bridge.graph.lookups.routes import route_uses
from bridge.graph.lookups.template_files import facts_of_template, template_names
from bridge.graph.lookups.uses import Lookup, Resolved, Use
from bridge.index.document import WORD, Document, Entity
from bridge.index.generated import is_built_path
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.texts import is_old_migration, texts_holding


async def lookup_findings(comparison: Comparison) -> list[Finding]:
    reader, words = comparison.now.reader, _touched_words(comparison)
    changed = [new for _, new in (*comparison.base.sources, *comparison.base.pages) if new]
    holding = (path for word in sorted(words) for path in reader.snapshot.holding(word))
    holding = filter(comparison.now.lookups.code.frameworks, holding)
    texts = await texts_holding(reader, template_names(reader.snapshot), words)
    paths = dict.fromkeys([*changed, *holding, *(one.path for one in texts), *await _typed_files(comparison, words)])
    findings = list(_implied_and_gone(comparison))
    async for document in paced(reader.document(path) for path in paths if not is_old_migration(path)):
        if not (document.is_minified or is_built_path(document.path)):
            findings += _syntax_error(comparison, document)
            findings += await _in_file(comparison, document, words)
    return findings


async def _typed_files(comparison: Comparison, words: set[str]) -> list[str]:
    before, now, pairs = comparison.before, comparison.now, [*comparison.base.sources, *comparison.base.pages]
    others: set[str] = set()
    for old, new in ((old, new) for old, new in pairs if old and before.reader.snapshot.is_file(old)):
        kept = now.lookups.typed.words_declared_in(now.reader.document(new)) if old == new and new else set[str]()
        others |= before.lookups.typed.words_declared_in(before.reader.document(old)) - kept
        others |= before.lookups.typed.words_for(before.reader.document(old))
    return await now.lookups.typed.files_near((now.reader.document(new) for _, new in pairs if new), words, others)


def _implied_and_gone(comparison: Comparison) -> Iterator[Finding]:
    """A generic view needs a template that no code names, and that is another one once its model's name is."""
    before, now = comparison.before, comparison.now
    changed = {old for old, _ in (*comparison.base.sources, *comparison.base.pages)}
    renamed = {old.name.lower() for old, new in comparison.diff.differences if old and old.is_type and not new}
    for path in template_names(before.reader.snapshot):
        if path not in changed and posixpath.basename(path).partition("_")[0] not in renamed:
            continue
        file = posixpath.basename(path)
        same = [one for one in template_names(now.reader.snapshot) if posixpath.basename(one) == file]
        served = {use.document.enclosing(use.offset).id for one in same for use in implied_uses(now.lookups.code, one)}
        for use in implied_uses(before.lookups.code, path):
            holder = now.reader.snapshot.entity(use.document.enclosing(use.offset).id)
            if holder and holder.id not in served and not chooses_template(holder):
                message = f"this view no longer finds {path}, which is named after its model"
                yield Finding(holder.document, holder.part.offset, "name", message, holder, not same)


def _touched_words(comparison: Comparison) -> set[str]:
    """Those that a declaration may have had: the changed symbols', and what a file spells less often than it did."""
    symbols = ((old, new) for old, new in comparison.diff.differences if old and not old.is_file)
    words = {old.name for old, new in symbols if not new or _head(old) != _head(new)}
    for old, new in (*comparison.base.sources, *comparison.base.pages):
        if not old or not (comparison.before.reader.snapshot.is_file(old) and _may_declare(comparison.before, old)):
            continue
        words |= {last_word(posixpath.basename(old).partition(".")[0])} - {""} if old != new else set[str]()
        before = Counter(_declaring_words(comparison.before.reader.document(old)))
        now = Counter(_declaring_words(comparison.now.reader.document(new)) if new else ())
        words.update(word.decode() for word in before - now)
    return words


def _may_declare(side: Side, path: str) -> bool:
    return bool(side.lookups.code.frameworks(path)) or path in template_names(side.reader.snapshot)


def _head(one: Entity) -> tuple[str, str]:
    return one.id, one.document.text(one.part.start, one.declaration.body if one.is_callable else one.part.end)[:2000]


def _declaring_words(document: Document) -> Iterator[bytes]:
    """Of code, those outside the bodies of functions. Of a template, its macros."""
    if not document.language:
        yield from re.findall(rb"\{%-?\s*macro\s+(\w+)", document.data)
        return
    starts, ends = document.bodies
    for start, end in zip([0, *ends], [*starts, document.size], strict=True):
        words = WORD.finditer(document.data, start, end)
        yield from (one[0] for one in words if document.prose_kind(one.start()) == "string")


def _syntax_error(comparison: Comparison, document: Document) -> list[Finding]:
    if document.language or not comparison.is_changed(document.path):
        return []
    error, old = facts_of_template(comparison.now.reader.snapshot, document).error, comparison.earlier(document.path)
    earlier = old and facts_of_template(comparison.before.reader.snapshot, old).error
    is_new = error and (not earlier or earlier.text != error.text)
    return [Finding(document, error.offset, "name", error.text, document.module, True)] if error and is_new else []


async def _in_file(comparison: Comparison, document: Document, words: set[str]) -> list[Finding]:
    path, is_changed = document.path, comparison.is_changed(document.path)
    every = range(1, document.line_count + 1) if is_changed else ()
    lines = [line for line in every if comparison.is_written(path, line)]
    offsets = [_text_start(document, line) for line in lines] + [at for at, _ in document.offsets_of_each(words)]
    if document.language:
        offsets += _with_longer(document, words)
    written, uses = set(lines), comparison.now.lookups.uses_around(document, offsets)
    # What a change to the routes leaves dangling is weighed with those.
    uses += [one for one in (route_uses(document) if lines else ()) if document.line_of(one.offset) in written]
    findings: list[Finding] = []
    unset: dict[str, Finding] = {}
    async for use in paced(sorted(uses, key=lambda one: one.offset)):
        # What a template loads or loops over decides the meaning of its other lines.
        is_near = document.line_of(use.offset) in written or (is_changed and not document.language)
        if is_near or isinstance(use.place, Resolved) or not words.isdisjoint(use.words):
            for lookup in await comparison.now.lookups.of(use):
                found = await _weighed(comparison, use, lookup)
                if use.kind != "variable":
                    findings += found
                elif found:
                    unset.setdefault(use.name, found[0])
    # A file of settings reads many variables that a host sets, and one row says enough.
    others = f", nor {', '.join(list(unset)[1:])}" * (len(unset) > 1)
    return findings + [one._replace(message=one.message + others) for one in list(unset.values())[:1]]


def _text_start(document: Document, line: int) -> int:
    start, end = document.line_span(line)
    return end - len(document.data[start:end].lstrip())


def _with_longer(document: Document, words: set[str]) -> list[int]:
    paths = document.matches(re.compile(rb"\b[a-z]\w*__\w+"))
    return [one.start() for one in paths if not words.isdisjoint(one[0].decode().split("__"))]


async def _weighed(comparison: Comparison, use: Use, now: Lookup) -> list[Finding]:
    """A fault that it had before is not listed. What was found and is not now is one, whatever else is unknown."""
    if not now.fault and (now.found or now.is_sure):
        return []
    before = await _earlier(comparison, use, now)
    if before and before.fault and before.is_sure >= now.is_sure:
        return []
    document, offset = use.document, now.use.offset
    gone = [one for one in (before.found if before else ()) if _is_gone(comparison, one)]
    cause = next(iter(gone or now.found), None) or document.enclosing(offset)
    if now.fault:
        was_found = bool(before and before.found and before.is_sure)
        return [Finding(document, offset, "name", now.fault, cause, now.is_sure or was_found)]
    is_sure = bool(before and before.is_sure) and use.kind != "field"
    return [Finding(document, offset, "name", _fate(comparison, one), one, is_sure) for one in gone[:1]]


async def _earlier(comparison: Comparison, use: Use, now: Lookup) -> Lookup | None:
    """The same name on the same line, before the change."""
    site = comparison.site_before(Occurrence(use.document, use.offset, use.name, "read"))
    if not site:
        return None
    lookups = comparison.before.lookups
    uses = route_uses(site.document) if use.kind == "route" else lookups.uses_around(site.document, [site.offset])
    for old in (one for one in uses if (one.offset, one.name, one.kind) == (site.offset, use.name, use.kind)):
        for lookup in await lookups.of(old):
            if lookup.use.offset - old.offset == now.use.offset - use.offset:
                return lookup
    return None


def _is_gone(comparison: Comparison, old: Entity) -> bool:
    if old.is_file:
        return not comparison.now.reader.snapshot.is_file(old.path)
    new = comparison.successor(old) if old.kind != "route" else old
    return not new or new.name != old.name


def _fate(comparison: Comparison, old: Entity) -> str:
    new = None if old.is_file else comparison.successor(old)
    return f"{old.declaration.qualified or old.path} " + (f"is now {new.declaration.qualified}" if new else "is gone")
