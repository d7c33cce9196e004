"""The arguments of one call."""

from collections import defaultdict
from typing import NamedTuple

from bridge.features.common.refactoring.draft import Draft
from bridge.features.signature.heads import Head
from bridge.features.signature.wishes import Addition, Wishes
from bridge.languages.layout import Extent
from bridge.languages.lists import CodeList, Splice
from bridge.semantics.binding.occurrences import Occurrence


class _Unfit(Exception):
    """Why a call cannot be changed."""


class _Given(NamedTuple):
    """The numbers of a call's arguments, without one that is the receiver."""

    positional: list[int]
    """Those before any spread."""
    keywords: dict[str, int]
    has_spread: bool
    spread_keywords: int | None
    end: int
    """Where one more positional one goes."""


def edit_call(draft: Draft, site: Occurrence, head: Head, wishes: Wishes, *, is_passed: bool) -> bool:
    """Whether its arguments change. Without `is_passed` it gets no new one."""
    try:
        splices = _splices(draft, site, head, wishes, is_passed=is_passed)
    except _Unfit as why:
        draft.breaks(*site.key, str(why))
        return False
    draft.add(site.document.path, splices)
    return bool(splices)


def still_fits(draft: Draft, site: Occurrence, head: Head, wishes: Wishes) -> bool:
    """Whether a call means the same afterwards, as it is written."""
    try:
        return not _splices(draft, site, head, wishes, is_passed=False)
    except _Unfit:
        return False


def _splices(draft: Draft, site: Occurrence, head: Head, wishes: Wishes, *, is_passed: bool) -> list[Splice]:
    layout, call = draft.layout(site.document.path), site.call
    extent = Extent(call.opens, call.closes) if call else Extent(0, 0)
    is_bare = layout.starting("bare_argument", extent.start) == extent
    if not is_bare and layout.starting("arguments", extent.start) != extent:
        is_shifted = any(one.text and one.formal.role == "plain" for one in wishes.added) or wishes.dropped
        if is_shifted or (is_passed and any(one.value for one in wishes.added)):
            raise _Unfit(f"calls {head.entity.name} without a list of arguments that can be edited")
        return []
    listing = CodeList(layout, extent, [extent]) if is_bare else CodeList.of(layout, extent, "argument")
    given = _given(listing, skipped=_passes_receiver(draft, site, head))
    dropped = [at for name in wishes.dropped for at in _dropped(listing, given, head, name, wishes)]
    added = _added(given, head, wishes, len(listing.items), is_passed=is_passed)
    splices = listing.edited(dropped, added) if dropped or added else []
    if is_bare and splices:
        splices = [Splice(extent.start, extent.start, "("), *splices, Splice(extent.end, extent.end, ")")]
    return [*splices, *(Splice(*keyword, new) for keyword, new in _renamed(listing, given, head, wishes))]


def _passes_receiver(draft: Draft, site: Occurrence, head: Head) -> bool:
    """As `Base.pay(self)` does."""
    member, receiver = head.entity, site.receiver
    if not (head.first and head.editor.has_keywords and site.name == member.name) or head.language.belongs_to_class(
        member
    ):
        return False
    return not receiver or (
        not receiver.is_call and any(one.is_type for one in draft.reader.named(receiver.word, member.path))
    )


def _given(listing: CodeList, *, skipped: bool) -> _Given:
    layout, positional, keywords = listing.layout, list[int](), dict[str, int]()
    has_spread, spread_keywords, end = False, None, 0
    for number, item in enumerate(listing.items):
        if (keyword := layout.starting("keyword", item.start)) and keyword.end < item.end:
            keywords[layout.text(keyword)] = number
        elif layout.starting("spread_keywords", item.start) == item:
            spread_keywords = number if spread_keywords is None else spread_keywords
        else:
            has_spread |= layout.starting("spread", item.start) == item
            positional += [number] * (not has_spread)
            end = number + 1
    return _Given(positional[skipped:], keywords, has_spread, spread_keywords, end)


def _dropped(listing: CodeList, given: _Given, head: Head, name: str, wishes: Wishes) -> list[int]:
    number = head.match_for(name, wishes.model)
    formal = head.formals[number] if number is not None else None
    place = head.positional.index(number) if number in head.positional else None
    if formal and formal.role == "rest":
        found = [
            at
            for at in range(given.end)
            if at not in given.positional[: len(head.positional)] and at >= min(given.positional, default=0)
        ]
    elif formal and formal.role == "keywords":
        found = [at for key, at in given.keywords.items() if all(one.name != key for one in head.formals)]
    elif (own := formal.name if formal else name) in given.keywords:
        found = [given.keywords[own]]
    elif not formal and head.takes_anything:
        return _dropped(listing, given, wishes.model, name, wishes)
    else:
        found = given.positional[place : place + 1] if place is not None else []
    is_hidden = given.spread_keywords is not None or (given.has_spread and place is not None)
    if is_hidden and (not found or (formal and formal.role == "keywords")):
        raise _Unfit(f"may pass {name} in what it spreads")
    layout = listing.layout
    for item in (listing.items[at] for at in found):
        later = layout.spans("later", item)
        if any(not any(body.holds(one.start) for body in later) for one in layout.spans("effect", item)):
            raise _Unfit(
                f"passes {layout.text(item).partition(chr(10))[0][:60]} for {name}, which may have a side effect"
            )
    return found


def _renamed(listing: CodeList, given: _Given, head: Head, wishes: Wishes) -> list[tuple[Extent, str]]:
    found: list[tuple[Extent, str]] = []
    for old, new in wishes.renamed.items():
        number = head.match_for(old, wishes.model)
        is_by_position = number in head.positional[: len(given.positional)]
        is_collecting = number is not None and head.formals[number].role in ("rest", "keywords")
        if old in given.keywords and not is_collecting:
            start = listing.items[given.keywords[old]].start
            found.append((Extent(start, start + len(old.encode())), new))
        elif given.spread_keywords is not None and not (is_by_position or is_collecting):
            raise _Unfit(f"may pass {old} in what it spreads")
    return found


def _added(given: _Given, head: Head, wishes: Wishes, count: int, *, is_passed: bool) -> dict[int, list[str]]:
    head = wishes.model if head.takes_anything else head
    added: defaultdict[int, list[str]] = defaultdict(list)
    gone = {head.match_for(name, wishes.model) for name in wishes.dropped}
    skipped = 0
    for one in sorted(wishes.added, key=lambda one: (bool(one.text), one.formal.role != "plain")):
        name, value = one.formal.name, one.value if is_passed else ""
        number, place = _place(head, one)
        if one.formal.role in ("rest", "keywords") and not value:
            continue
        if not one.text and (
            name in given.keywords
            or (place is not None and place < len(given.positional))
            or given.has_spread
            or given.spread_keywords is not None
        ):
            continue
        shifts = place is not None and place < len(given.positional)
        may_shift = (
            place is not None
            and not shifts
            and given.has_spread
            and (place < len(head.positional) or head.index_of("rest") is not None)
        )
        if not value and (one.formal.role == "plain" or may_shift or (shifts and not head.editor.filler)):
            raise _Unfit(f"would lack an argument for {name}")
        if not (value or shifts):
            skipped += 1
            continue
        slash = head.index_of("positional_mark")
        can_name = head.editor.has_keywords and (slash is None or number > slash)
        missing = (
            skipped + sum(at not in gone for at in head.positional[len(given.positional) : place])
            if place is not None
            else 0
        )
        if shifts:
            added[given.positional[place or 0]].append(value or head.editor.filler)
        elif may_shift or (given.has_spread and not can_name):
            raise _Unfit(f"spreads its arguments, so the place for {name} is not known")
        elif can_name and (one.is_by_keyword or place is None or missing or given.has_spread):
            added[count if given.spread_keywords is None else given.spread_keywords].append(f"{name}={value}")
            skipped += 1
        elif missing and not head.editor.filler:
            raise _Unfit(f"leaves out an argument that must come before {name}")
        else:
            added[given.end] += [*[head.editor.filler] * missing, value]
            gone, skipped = {*gone, *head.positional[:place]}, 0
    return added


def _place(head: Head, one: Addition) -> tuple[int, int | None]:
    """Its number among the parameters, and how many of today's a call passes by position before it, if it can be."""
    names = [own.name for own in head.formals]
    number = head.place_for(one.formal) if one.text or one.formal.name not in names else names.index(one.formal.name)
    closing = head.index_of("rest", "keyword_mark")
    is_keyword_only = head.editor.has_keywords and closing is not None and closing < number
    return number, None if is_keyword_only else sum(at < number for at in head.positional)
