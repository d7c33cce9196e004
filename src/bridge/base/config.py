"""Languages and servers: the built-in `servers.toml`, with the user's merged over it."""

import codecs
import os
import re
import tomllib
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast

import msgspec
from msgspec import Meta, Struct

from bridge.base.environment import expand_home
from bridge.base.errors import UsageError
from bridge.base.spelling import real_path

T = TypeVar("T")


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class LanguageTable(Table, frozen=True, kw_only=True):
    extensions: tuple[Annotated[str, Meta(pattern=r"^\.[^./]+$")], ...]
    server: str = ""
    components: bool = False
    """Each of its files is a thing that templates use as a tag."""
    neighbours_server: str = ""
    """Serves the files of its family's other languages in a package that has files of this one."""
    family: str = ""
    """Languages of one family can name each other's symbols. A language is its own family by default."""
    interpreters: tuple[str, ...] = ()
    """The programs that a script's `#!` line may name, without their versions."""
    notebooks: tuple[Literal[".ipynb"], ...] = ()
    """The kinds of notebook whose cells are in this language."""
    manifests: tuple[str, ...] = ()
    """Globs for the names of files that change how code binds."""
    tests: tuple[str, ...] = ()
    """Globs for the names of test files."""

    # These replace what the language's module in `bridge.languages` says, where each is described.
    self_names: tuple[str, ...] | None = None
    super_names: tuple[str, ...] | None = None
    super_constructs: bool | None = None
    structural: bool | None = None
    implicit_receiver: bool | None = None
    checks_arity: bool | None = None
    class_self_names: tuple[str, ...] | None = None
    call_methods: tuple[str, ...] | None = None
    builtin_methods: frozenset[str] | None = None
    sealed_builtins: bool | None = None
    virtual: bool | None = None
    overloads: bool | None = None
    typed: bool | None = None
    scattered_members: bool | None = None
    imports_folders: bool | None = None


Command = Annotated[tuple[str, ...], Meta(min_length=1)]
Positive = Annotated[float, Meta(gt=0)]


class Ready(Table, frozen=True):
    """The notification by which a server says that it has loaded the project."""

    notification: str = ""
    """Empty for a server that holds requests back until then."""
    when: dict[str, Any] = {}
    until: dict[str, Any] = {}


class Probe(Table, frozen=True):
    """How a program is shown to be the server: the command succeeds and prints a match of `expect`."""

    command: Command
    expect: str = ""
    oldest: Annotated[str, Meta(pattern=r"^(\d+(\.\d+)*)?$")] = ""
    """The first version number that it prints must be at least this."""

    def __post_init__(self) -> None:
        _check_pattern("expect", self.expect)


class Archive(Table, frozen=True):
    url: Annotated[str, Meta(pattern=r"^https?://")]
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}$")]


class Install(Table, frozen=True):
    """The packages to install, by channel. The first channel that delivers is used."""

    version: str
    rustup: tuple[str, ...] = ()
    npm: tuple[str, ...] = ()
    pypi: tuple[str, ...] = ()
    go: tuple[str, ...] = ()
    archive: dict[str, Archive] = {}
    """By platform, as in `linux-x64`, `macos` or `any`."""
    archive_needs: Probe | None = None
    """The runtime that the archive does not bring."""
    cargo: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    conda_lacks: dict[str, str] = {}
    """Files that the program needs and the conda package leaves out or gets wrong, with their text."""
    conda_repairs: tuple[object, ...] = ()
    """Stored settings may hold it. It is never applied."""
    homebrew: tuple[str, ...] = ()
    debian: tuple[str, ...] = ()
    folders: tuple[str, ...] = ("bin", "Scripts", "Library/bin", "node_modules/.bin")
    """Globs for where the program is, once installed."""
    env: dict[str, str] = {}
    """What the installed program needs in its environment. Values are globs within its folder."""
    by_hand: str = ""


class Server(Table, frozen=True, kw_only=True):
    command: Command
    env: dict[str, str] = {}
    options: dict[str, Any] = {}
    """Sent as `initializationOptions`."""
    settings: dict[str, Any] = {}
    """Answers `workspace/configuration`."""
    capabilities: dict[str, Any] = {}
    """Added to the client capabilities that we announce."""
    language_ids: dict[str, str] = {}
    """By extension, where the protocol's name for a language is not ours."""
    ready: Ready | None = None
    probe: Probe | None = None
    install: Install | None = None
    needs_trust: bool = False
    """It cannot be kept from running the repository's code."""
    untried: bool = False
    """Its entry follows its documentation, and has never been run."""
    binds_routes: bool = True
    """It is asked which symbols the declarations of routes name. Otherwise their imports and names decide."""
    reads_any_bytes: bool = False
    """It reads a file that is not valid UTF-8 from the disk."""
    compiler: bool = False
    """Its `references` are exact and cheap, so they settle most sites in one request."""
    needs_open: bool = True
    """It answers only about files that were opened."""
    ignores_opened_text: bool = False
    """It takes a file's text from a change, and not from the message that opens the file."""
    open_files: Annotated[int, Meta(ge=0)] = 32
    """How many to leave open after use."""
    files_at_once: Annotated[int, Meta(ge=1)] = 8
    """How many files one chunk of requests may be about."""
    frees_after: Annotated[int, Meta(ge=0)] = 0
    """For a server that drops parsed files only when one is opened: open one after asking about this many."""
    on_change: Literal["notify", "open", "reload", "restart"] = "restart"
    """The least that makes its next reply reflect an edit: a watched-file event, opening the file, handing it
    the workspace folders again, or a new start."""
    encoding: Literal["utf-8", "utf-16", "utf-32"] | None = None
    """How it really counts columns, where that is not what it announces."""
    loads_any_file: bool = False
    """No file of its language is outside its project."""
    asked_twice: bool = False
    """It may bind nothing for a passing reason, so a name is unbound only if it says so again when asked alone."""
    binds_declarations: bool = True
    """`definition` at a declaration leads to itself, which shows that the server is at work."""
    inactive_code: Literal["diagnostics", "tokens"] | None = None
    """How it shows the code that the build leaves out: as rust-analyzer does, or as clangd does."""
    unbound_errors: str = ""
    """A regular expression for the errors that only mean that there is nothing at a place."""
    built_in_hover: str = ""
    """A regular expression for the hover text of a built-in name, for which it gives no definition."""
    load_error: str = ""
    """A regular expression for the part of a logged message that says why the project could not be loaded."""
    not_loaded_fix: str = "add the file to the project's build"
    diagnostics: Literal["pull", "versioned", "silent_when_clean", "two_steps"] | None = None
    """It can be asked for them though it announces that late; it names the file's version in each true verdict; it
    publishes nothing for a clean file, and all else before it answers about that file; or, unless it can be asked for
    them, it publishes twice, and only the second list is whole."""
    dialect: Literal["omnisharp", "kotlin"] | None = None
    """The server whose own requests or messages are used beside the protocol's."""
    overlays: bool = True
    """It checks a file against the unsaved text of others, and forgets that text afterwards."""
    also_reads: tuple[str, ...] = ()
    """The extensions of other servers' files, which it reads from the disk and which cannot be opened in it."""
    unsaved_notification: str = ""
    """How it is told the unsaved text of such a file, once it has read that file."""
    diagnostics_note: str = ""
    """What its diagnostics leave out."""
    patience: Positive = 60
    """Seconds without a reply or a report of progress, after which it counts as hung."""

    def __post_init__(self) -> None:
        _check_pattern("unbound_errors", self.unbound_errors)
        _check_pattern("built_in_hover", self.built_in_hover)
        _check_pattern("load_error", self.load_error)


def _check_pattern(key: str, pattern: str) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{key} is not a regular expression ({error})") from error


class Resources(Table, frozen=True):
    idle_seconds: Positive = 900
    memory_mb: Positive = 4096
    """For all servers together."""
    fill_graph: bool = True


class Config(Table, frozen=True, kw_only=True, dict=True):
    languages: dict[str, LanguageTable]
    servers: dict[str, Server] = {}
    resources: Resources = Resources()
    trusted: tuple[str, ...] = ()

    @cached_property
    def _by_extension(self) -> dict[str, str]:
        notebooks = {end: name for name, language in self.languages.items() for end in language.notebooks}
        return notebooks | {end: name for name, language in self.languages.items() for end in language.extensions}

    def language_of(self, path: str) -> str | None:
        return self._by_extension.get(path[path.rfind(".") :])

    def family_of(self, language: str) -> str:
        return self.languages[language].family or language

    def served_by(self, server: str) -> dict[str, LanguageTable]:
        """The languages that have chosen a server, then those that it serves as their neighbours."""
        families = {self.family_of(name) for name, each in self.languages.items() if each.neighbours_server == server}
        chosen = {name: each for name, each in self.languages.items() if each.server == server}
        plain = ((name, each) for name, each in self.languages.items() if each.server and not each.neighbours_server)
        return chosen | {name: each for name, each in plain if self.family_of(name) in families}

    def trusts(self, folder: str) -> bool:
        """Whether the user lets servers run the code in this folder, whose links are resolved."""
        return any(Path(folder).is_relative_to(real_path(expand_home(each))) for each in self.trusted)


def load(path: str) -> Config:
    """The configuration as it is on disk now. The same bytes give the same object."""
    return _parse(path, read(path))


def read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def encoding_of(data: bytes) -> str:
    """TOML is UTF-8, but Windows tools also save it in other ways."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    return "utf-8" if data.decode(errors="ignore").encode() == data else "latin-1"


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r*\n|\r", "\n", text)


@lru_cache(maxsize=16)
def _parse(path: str, data: bytes) -> Config:
    try:
        text = with_plain_line_ends(data.decode(encoding_of(data)))
        return _checked(merged(_built_in(), tomllib.loads(text)))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct it, or delete the file") from error
    except _Mistake as mistake:
        raise UsageError(f"{path}: {mistake}") from None


class _Mistake(Exception):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key.strip('.')}: {problem}")


def _checked(tables: dict[str, Any]) -> Config:
    # Each entry is converted alone first, because msgspec's messages leave out the keys of a dict.
    for section, kind in (("languages", LanguageTable), ("servers", Server)):
        for name, entry in _convert(tables[section], dict[str, Any], section).items():
            _convert(entry, kind, f"{section}.{name}")
    config = _convert(tables, Config, "")
    for name, language in config.languages.items():
        for key, server in (("server", language.server), ("neighbours_server", language.neighbours_server)):
            if server and server not in config.servers:
                fix = f"choose from {', '.join(config.servers)}, or add [servers.{server}] with a command"
                raise _Mistake(f"languages.{name}.{key}", f"there is no server {server!r}: {fix}")
    for folder in config.trusted:
        if not os.path.isabs(os.path.expanduser(folder)):
            raise _Mistake("trusted", f"{folder!r} is relative: write the whole path")
    return config


def _convert(value: object, kind: type[T], key: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, inner = str(error).removesuffix("`").partition(" - at `$")
        name = str(error).split("`")[1] if problem.startswith("Object ") else ""
        if problem.startswith("Object contains unknown"):
            keys = {field for each in Table.__subclasses__() for field in each.__struct_fields__}
            close = [each for each in get_close_matches(name, keys) if each != name]
            fix = f"did you mean {close[0]}?" if close else "remove it, or move it to the table that it belongs in"
            raise _Mistake(f"{key}{inner}.{name}", f"unknown key: {fix}") from None
        if problem.startswith("Object missing"):
            raise _Mistake(f"{key}{inner}.{name}", "this key is required: add it") from None
        problem = str(error).partition(" - at `$")[0].replace("`object", "`table").replace(" | null", "")
        raise _Mistake(key + inner, f"{problem[0].lower()}{problem[1:]}: correct the value") from None


def _built_in() -> dict[str, Any]:
    # A wheel has the file inside the package, a checkout at its top.
    package = Path(__file__).parents[1]
    folder = package if os.path.exists(package / "servers.toml") else package.parents[1]
    return tomllib.loads((folder / "servers.toml").read_text(encoding="utf-8"))


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], cast("dict[str, Any]", value)) if both_tables else value
    return result
