"""How a language writes what a refactoring changes. The defaults can change nothing."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.layout import Extent, Layout, NameUse
from bridge.languages.lists import CodeList, Splice

STAR = "*"
_USUAL_WIDTH = 88


class Wanted(NamedTuple):
    """One name that an import brings, wherever it is written."""

    local: str
    """Empty where it binds none."""
    module: str
    member: str = ""
    """Empty for the module itself."""
    is_type: bool = False
    """It is not there when the program runs."""
    form: Literal["import", "export", "call", "awaited"] = "import"
    """An `export` hands it on without binding it. The last two are variables that a loader's result is given to."""
    options: str = ""
    """What follows the module, as it is written."""

    @property
    def head(self) -> str:
        """The variable: `a` for `import a.b`."""
        return self.local.partition(".")[0]


class ImportItem(NamedTuple):
    wanted: Wanted
    extent: Extent
    module_extent: Extent
    statement: Extent
    listing: Extent | None = None
    """The inside of the list that it stands in, which more names can join."""


class Formal(NamedTuple):
    """An item of a list of parameters."""

    name: str
    """Empty if it has none, or is a pattern."""
    role: Literal["plain", "optional", "rest", "keywords", "receiver", "positional_mark", "keyword_mark"] = "plain"
    declares_more: bool = False
    """It is a field too."""


class Editor:
    moves_symbols: Literal["", "anywhere", "in_folder"] = ""
    moves_files: Literal["by_server", "by_imports", "by_folder"] = "by_server"
    plain_suffixes: tuple[str, ...] = ()
    """Of the files that can take code from another."""
    repeatable_names: tuple[str, ...] = ()
    """A file may declare these more than once."""
    built_in_names: frozenset[str] = frozenset()
    has_keywords = False
    filler = ""
    """What leaves an optional parameter out, where a later one is given."""
    empty_block = ""
    gap = "\n"
    """The blank lines between two declarations at the top of a file."""
    own_place = r"(?!)"
    """A pattern for code whose value rests on the folder of its file."""
    own_names = r"(?!)"
    """A pattern for code that gets at the names of its file without writing them."""
    all_arguments = r"(?!)"
    """A pattern for code that gets at a function's arguments without their names."""
    package_file = ""
    """What makes a folder a package."""
    dots_modules = False
    """A module has a dotted name, by which strings can name what is in it."""
    hoists_imports = False
    keeps_imports: tuple[tuple[str, str], ...] = ()
    """Where a compiler erases the imports that only types use: the files and the settings that stop it."""
    foreign_rank = -1
    """The `rank` of the imports of dependencies."""
    types_block = ""
    """The line that opens a block of imports for types alone."""
    types_flag = Wanted("", "")
    """What that line needs."""

    # Parameters

    def formal(self, text: str) -> Formal:
        return Formal("")

    def formals(self, layout: Layout, listing: CodeList) -> tuple[CodeList, list[Formal]]:
        return listing, [self.formal(layout.without_comments(one).decode()) for one in listing.items]

    def fitted(self, text: str, others: Sequence[Formal], *, has_body: bool) -> str:
        """A new parameter as it must be written beside these."""
        return text

    def before_dropping(self, listing: CodeList, dropped: Sequence[int]) -> Iterable[Splice]:
        """What the other parameters need, if they share something with these."""
        return ()

    # Imports

    def imports(self, layout: Layout) -> list[ImportItem]:
        return []

    def statements(self, wanted: Sequence[Wanted], like: Layout) -> list[str]:
        """For names of one module and one form, in the style of a file."""
        raise NotImplementedError

    def all_statements(self, groups: Sequence[Sequence[Wanted]], like: Layout) -> str:
        return "\n".join(line for own in groups for line in self.statements(own, like))

    def line_in_block(self, wanted: Wanted) -> str:
        """Where one statement holds the imports of several modules."""
        return ""

    def width(self, layout: Layout) -> int:
        """Of the longest line that an import may have."""
        return _USUAL_WIDTH

    def item(self, wanted: Wanted, beside: ImportItem, layout: Layout) -> str | None:
        """As it would join the list of another, if it can."""
        return None

    def rank(self, snapshot: Snapshot, importer: str, wanted: Wanted) -> int:
        """Imports stand in groups, by this."""
        return 0

    def is_for_every_use(self, wanted: Wanted) -> bool:
        """Whether it changes how the file is read, or acts by being there, so that no name shows its use."""
        return not wanted.local

    def implied_names(self, layout: Layout, extent: Extent) -> list[NameUse]:
        """Those that code uses without writing them."""
        return []

    def implied_imports(self, text: str) -> list[Wanted]:
        """Those that a statement and its comments need, and that bind no name."""
        return []

    def may_import(self, importer: str, path: str) -> bool:
        return True

    def is_relative(self, module: str) -> bool:
        return module.startswith(".")

    def module_text(self, before: Snapshot, importer: str, path: str, like: tuple[str, str] | None) -> str:
        """How a file names another. Neither need exist yet. `like` is a module in the style wanted, and its file."""
        raise NotImplementedError

    def unknown_file(self, importer: str, module: str) -> str:
        """What a relative import would mean, where the index has no such file."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))

    def whole_module(self, local: str, module: str, like: Wanted) -> Wanted:
        """The import that gives a module a name, in the form of another."""
        return like._replace(local=local, module=module, member="")

    # Exports

    def form_of(self, layout: Layout) -> Literal["import", "call"]:
        """Of the file's imports."""
        return "import"

    def listed_name(self, text: str) -> str:
        """The name that an item of a list of exports hands on as it is."""
        return text if re.fullmatch(r"[\w$]+", text) else ""

    def listed_item(self, name: str, listing: CodeList) -> str:
        return name

    def exported_as(self, layout: Layout, name: str) -> str:
        """The name by which others import it. Empty if they cannot."""
        return name

    def exporting(self, layout: Layout, name: str) -> Iterable[Splice]:
        """What its declarations need so that others can import it."""
        return ()

    def listing_exports(self, names: Sequence[str], like: Layout, into: Layout) -> str:
        """A list of exports for a file that has none, if it needs one."""
        return ""

    def is_type(self, entity: Entity) -> bool:
        return False

    def heading(self, layout: Layout) -> str:
        """What a new file must start with to take code from this one."""
        return ""

    def directives(self, layout: Layout) -> set[str]:
        """What a file says at its top about how its code is to run."""
        return set()

    def can_hold(self, path: str, there: Layout | None, like: Layout) -> bool:
        """Whether a file can have imports and exports of the form that another has."""
        return True

    def conditions(self, document: Document | None, path: str) -> object:
        """What decides whether a file is built, or where it runs."""
        return None


def matches_in(layout: Layout, pattern: re.Pattern[bytes], within: Extent) -> list[tuple[re.Match[bytes], Extent]]:
    """The matches outside comments, each with its place in the file."""
    found = pattern.finditer(layout.without_comments(within))
    return [(one, Extent(within.start + one.start(), within.start + one.end())) for one in found]


def group_of(found: re.Match[bytes], name: str, start: int) -> Extent:
    return Extent(start + found.start(name), start + found.end(name))


def is_assigned(text: str) -> bool:
    """Whether a parameter has a default."""
    while (plainer := re.sub(r"""\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|"[^"]*"|'[^']*'""", "", text)) != text:
        text = plainer
    return bool(re.search(r"=(?!>)", text))
