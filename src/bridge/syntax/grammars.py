"""A language's query file: its settings, its grammar and its compiled patterns, loaded on first use."""

import re
import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple, cast

import msgspec
from msgspec import Struct
from tree_sitter import Language

from bridge.syntax.patterns import Patterns

_LANGUAGES = Path(__file__).parents[1] / "languages"
_SETTING_LINE = re.compile(r"^;!(.*)$", re.MULTILINE)


class TestSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Regular expressions for whole names. A mark is the last word of a decorator."""

    marks: str = r"[fx]?it|test|specify|\w*Test|TestFactory|TestTemplate|Fact|Theory|TestMethod|TestCase"
    names: str = r"test.*|(?:Test|Example|Fuzz)(?![a-z]|Main$).*"
    group_marks: str = r"[fx]?describe"
    setup_marks: str = r"(?:Before|After)\w*|SetUp|TearDown|TestInitialize"
    setup_names: str = (
        r"(?i)(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|method|function|module|test|suite|testdata))?|TestMain"
    )
    fixture_marks: str = r"\w*fixture"
    constructor_sets_up: bool = True
    never_in: tuple[str, ...] = ()


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The TOML on the lines of a query file that start with `;!`. docs/adding-a-language.md describes each key."""

    grammar: str = ""
    include: tuple[str, ...] = ()
    dialects: dict[str, str] = {}
    dialects_by_content: dict[str, str] = {}
    overloads: bool = False
    constructors: tuple[str, ...] = ()
    decorated: dict[str, Literal["property", "static", "signature"]] = {}
    implicit_parameter: bool = False
    upper_case_constants: bool = False
    headers: tuple[str, ...] = ()
    wrappers: dict[str, str] = {}
    hide: tuple[str, ...] = ()
    pull_up: str = ""
    preprocessed: bool = False
    interpolation: str = ""
    script: str = ""
    script_language: str = ""
    quoted: str = ""
    token_prose: str = ""
    keywords: frozenset[str] = frozenset()
    details: str = ""
    tests: TestSettings = TestSettings()


class Grammar(NamedTuple):
    settings: Settings
    language: Language
    patterns: Patterns


def dialect_of(language: str, path: str, data: bytes) -> str | None:
    """The name of the query file that reads `path`, or None if the language has none."""
    if (language, "") not in _query_files():
        return None
    settings = settings_of(language)
    for dialect, sign in settings.dialects_by_content.items():
        if re.search(sign.encode(), data):
            return dialect
    return settings.dialects.get(path[path.rfind(".") :], language)


@cache
def load(dialect: str) -> Grammar:
    settings = settings_of(dialect)
    source = "\n".join(
        [*map(query_text, (dialect, *settings.include)), "" if settings.interpolation else "(ERROR) @unsure"]
    )
    return Grammar(settings, language_of(dialect), Patterns(language_of(dialect), source, settings.wrappers))


@cache
def load_details(dialect: str) -> Grammar:
    """A template keeps its own patterns, which lead to the code in it."""
    settings = settings_of(dialect)
    if settings.interpolation:
        return load(dialect)
    source = "\n".join(query_text(name, "details") for name in settings.details.split())
    return Grammar(settings, language_of(dialect), Patterns(language_of(dialect), source, {}))


@cache
def load_layout(dialect: str) -> Grammar:
    settings = settings_of(dialect)
    if settings.interpolation:
        return load(dialect)
    names = (name for name in (dialect, *settings.include) if (name, "layout") in _query_files())
    source = "\n".join(query_text(name, "layout") for name in names)
    return Grammar(settings, language_of(dialect), Patterns(language_of(dialect), source, {}))


@cache
def language_of(dialect: str) -> Language:
    module, _, function = settings_of(dialect).grammar.partition(":")
    return Language(cast("object", getattr(import_module(module), function or "language")()))


@cache
def settings_of(dialect: str) -> Settings:
    """A file's own settings, over those of the files that it includes."""
    own = front_matter(query_text(dialect))
    included = msgspec.convert(own, Settings).include
    inherited = {key: value for name in included for key, value in front_matter(query_text(name)).items()}
    return msgspec.convert(inherited | own, Settings)


def front_matter(text: str) -> dict[str, object]:
    return tomllib.loads("\n".join(_SETTING_LINE.findall(text)))


def query_names(kind: str) -> list[str]:
    """Of the files `NAME.KIND.scm` in the folders of the languages and frameworks. Those for facts have no kind."""
    return [name for name, own in _query_files() if own == kind]


def query_text(name: str, kind: str = "") -> str:
    return _query_files()[name, kind].read_text(encoding="utf-8")


@cache
def _query_files() -> dict[tuple[str, str], Path]:
    files = sorted(_LANGUAGES.glob("*/*.scm"), key=lambda path: path.name)
    return {(name, kind): path for path in files for name, _, kind in [path.stem.partition(".")]}
