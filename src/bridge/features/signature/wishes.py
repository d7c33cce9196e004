"""What the options ask for, checked against the function's own parameters."""

import re
from typing import NamedTuple

from bridge.base.errors import UsageError
from bridge.base.verbs import Signature, listed
from bridge.features.signature.heads import Head
from bridge.languages.editing import Formal

_KEYWORD = re.compile(r"\s*([\w$]+)\s*=(?![=>])\s*(.*)", re.DOTALL)


class Addition(NamedTuple):
    text: str
    """Empty for a parameter that is there already, and is only passed."""
    formal: Formal
    value: str = ""
    is_by_keyword: bool = False


class Wishes(NamedTuple):
    added: list[Addition]
    dropped: list[str]
    renamed: dict[str, str]
    model: Head
    """The head by whose names they are given."""

    @property
    def only_renames(self) -> bool:
        """Nothing else in it binds callers."""
        return not self._replace(renamed={}).binds_callers

    @property
    def binds_callers(self) -> bool:
        """Whether a call that stays as it is may stop working."""
        is_required = any(one.text and one.formal.role == "plain" for one in self.added)
        return is_required or bool(self.dropped) or (bool(self.renamed) and self.model.editor.has_keywords)


def wishes_of(verb: Signature, head: Head) -> Wishes:
    editor, own = head.editor, [one.name for one in head.formals[head.first :] if one.name]
    renamed = dict(_pair(text) for text in listed(verb.rename))
    dropped, texts = listed(verb.drop), [text.strip() for text in listed(verb.add)]
    if not (renamed or dropped or texts or verb.pass_):
        raise UsageError("signature needs --add, --pass, --drop or --rename")
    if unknown := [name for name in (*dropped, *renamed) if name not in own]:
        raise UsageError(f"{head.entity.id} has no parameter {unknown[0]!r}; it has {', '.join(own) or 'none'}")
    if both := set(dropped) & set(renamed):
        raise UsageError(f"{min(both)} cannot be both dropped and renamed")
    added = [Addition(text, editor.formal(text)) for text in texts]
    names = [one.name for one in head.formals if one.name not in (*dropped, *renamed)]
    for text, name in (*((one.text, one.formal.name) for one in added), *((name, name) for name in renamed.values())):
        if not head.language.is_valid_name(name):
            raise UsageError(
                f"{text!r} is no parameter in {head.entity.language}; write it as it stands in the declaration"
            )
        if name in names:
            raise UsageError(f"{head.entity.id} would have two parameters named {name}")
        names.append(name)
    return Wishes(_with_values(added, listed(verb.pass_), head, dropped), dropped, renamed, head)


def _pair(text: str) -> tuple[str, str]:
    old, sign, new = text.partition("=")
    if not sign:
        raise UsageError(f"--rename takes OLD=NEW, not {text!r}")
    return old.strip(), new.strip()


def _with_values(added: list[Addition], values: list[str], head: Head, dropped: list[str]) -> list[Addition]:
    """Each value goes to the parameter that it names, or else to the next that has none."""
    by_name = {one.formal.name: one for one in added}
    present = {
        one.name: one for one in head.formals[head.first :] if one.role == "optional" and one.name not in dropped
    }
    plain: list[str] = []
    for text in values:
        if not (found := _KEYWORD.fullmatch(text)):
            plain.append(text.strip())
        elif known := by_name.get(found[1]) or (found[1] in present and Addition("", present[found[1]])):
            by_name[found[1]] = known._replace(value=found[2], is_by_keyword=head.editor.has_keywords)
        else:
            raise UsageError(f"--pass {text} names no parameter that is added or optional")
    lacking = [name for name, one in by_name.items() if not one.value]
    if len(plain) > len(lacking):
        raise UsageError(f"--pass {plain[-1]} has no parameter to go to; add one, or name one as NAME=VALUE")
    by_name |= {name: by_name[name]._replace(value=value) for name, value in zip(lacking, plain, strict=False)}
    return list(by_name.values())
