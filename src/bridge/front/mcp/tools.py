"""Which verbs are listed as tools, and their schemas. Each listed word costs the model tokens on every turn."""

from typing import Any

from bridge.base.errors import UsageError
from bridge.base.verbs import VERBS
from bridge.front.options import Option, Shape, options_of, summary_of

DEFAULT_TOOLS = {
    "context": "within",
    "callers": "depth all within tests rank since",
    "impact": "diff depth",
    "check": "diff",
    "find": "within include",
    "show": "",
    "outline": "",
    "references": "within tests",
    "implementations": "up within",
    "trace": "depth within",
    "routes": "",
    "tests": "diff depth",
    "changes": "since depth within",
    "owners": "",
    "diagnostics": "",
    "rename": "apply",
    "move": "merge apply",
    "signature": "add pass drop rename apply",
    "remove": "apply",
}
"""With the options that each lists, beside those for paging. A call may use any of its verb's options."""

_ALWAYS_LOADED = ("context", "callers", "impact", "check", "tests")
"""Claude Code shows a model only the names of other tools, until it searches for them."""
_PAGING = ("limit", "offset", "budget")
"""Any answer that is cut may advise these."""
_IN_THE_INSTRUCTIONS = {*_PAGING, "within", "root"}
"""The default list would describe these in nearly every tool."""

# Schemas stay flat, because many clients reject `anyOf`.
_TYPES: dict[Shape, dict[str, Any]] = {
    "text": {"type": "string"},
    "texts": {"type": "array", "items": {"type": "string"}},
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "flag": {"type": "boolean"},
    "flag_or_text": {"type": "string"},
}
_ROOT = {"type": "string", "description": "another repository or worktree"}


def chosen_tools(names: list[str]) -> list[str]:
    """`all` and `default` stand for their members."""
    groups = {"all": list(VERBS), "default": list(DEFAULT_TOOLS)}
    words = [word for name in names for word in name.replace(",", " ").split()]
    tools = list(dict.fromkeys(tool for word in words for tool in groups.get(word, [word])))
    if unknown := [tool for tool in tools if tool not in VERBS]:
        raise UsageError(f"{unknown[0]!r} is not a tool: choose all, default, or from {', '.join(VERBS)}")
    return tools


def listing(chosen: list[str], *, writes: bool = True) -> list[dict[str, Any]]:
    """Tools that were chosen by name list every option. Without `writes`, none has `apply`."""
    options = {name: _listed_options(name, chosen) for name in chosen or DEFAULT_TOOLS}
    allowed = {name: tuple(one for one in own if writes or one.name != "apply") for name, own in options.items()}
    return [_tool(name, own, brief=not chosen) for name, own in allowed.items()]


def offered_options(chosen: list[str]) -> dict[str, set[str]]:
    """By verb."""
    return {name: {"root", *(option.name for option in _listed_options(name, chosen))} for name in VERBS}


def _listed_options(name: str, chosen: list[str]) -> tuple[Option, ...]:
    options = options_of(VERBS[name])
    if chosen or name not in DEFAULT_TOOLS:
        return options
    return tuple(each for each in options if each.positional or each.name in (*DEFAULT_TOOLS[name].split(), *_PAGING))


def _tool(name: str, options: tuple[Option, ...], *, brief: bool) -> dict[str, Any]:
    properties = {option.name: _property(option) for option in options} | {"root": dict(_ROOT)}
    for shared in _IN_THE_INSTRUCTIONS.intersection(properties) if brief else ():
        del properties[shared]["description"]
    if brief and "glob" in properties.get("symbols", {}).get("description", ""):
        properties["symbols"]["description"] = "name, Class.method or id"
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required := [option.name for option in options if option.required]:
        schema["required"] = required
    about = summary_of(VERBS[name])
    hints = {"readOnlyHint": "apply" not in properties}
    loading = {"_meta": {"anthropic/alwaysLoad": True}} if name in _ALWAYS_LOADED else {}
    return {"name": name, "description": about, "inputSchema": schema, "annotations": hints, **loading}


def _property(option: Option) -> dict[str, Any]:
    choices = {"enum": list(option.choices)} if option.choices else {}
    return {**_TYPES[option.shape], **choices, "description": option.description}
