"""What the engine may need to know of a language. The defaults claim the least, so they lose no use of a symbol."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from bridge.base.source import Place
from bridge.index.document import Document, Entity
from bridge.index.modules import ModuleFiles, components
from bridge.index.snapshot import Snapshot
from bridge.languages.editing import Editor
from bridge.languages.recording import Recorder
from bridge.languages.test_run import TestRunner

ABSTRACT_KINDS = ("interface", "trait")
_NAME = re.compile(r"(?:r?#)?(?!\d)[\w$]+")


class Hooks(NamedTuple):
    receiver: str = ""
    """The keyword for a method's receiver. Without one, that is the first parameter."""
    constructor: str = ""
    class_of: str = ""
    prototype: str = ""
    item: str = ""
    keys_are_members: bool = False
    """`a["b"]` is `a.b`."""
    iterate: str = ""
    describe: str = ""
    enter: tuple[str, ...] = ()
    operators: Mapping[str, str] = {}
    calls_with_receiver: tuple[str, ...] = ()
    """Members of a function that call it, with the first argument as its receiver."""
    property_marks: tuple[str, ...] = ()
    """The ends of the names of decorators that make a property."""
    plain_marks: frozenset[str] = frozenset()
    """Decorators that hand a function to no other caller."""
    only_looks: frozenset[str] = frozenset()
    """Functions that neither call nor keep their arguments."""


class Accessor(NamedTuple):
    """A method that is generated from a field, or a function's name in another language. It is declared nowhere."""

    name: str
    arity: int
    role: Literal["read", "write", "call"]
    is_chained: bool = False
    """It is a link in a chain of calls that starts at the field's type, as a builder's methods are."""


class ImportedName(NamedTuple):
    """A name that an import gives its file."""

    name: str
    offset: int
    module: str
    member: str = ""
    """Empty if it stands for the module itself."""
    member_offset: int = -1
    submodules: tuple[str, ...] = ()
    """The dotted names that start with it and are modules too."""
    is_value: bool = False
    """The module may be any object, to which code can add members."""


class OptionalChecks(NamedTuple):
    """For a language whose files the compiler checks only on request, with the codes of some of its errors."""

    directive: str = ""
    no_module: str = ""
    no_name: tuple[str, ...] = ()
    no_member: tuple[str, ...] = ()

    @property
    def codes(self) -> tuple[str, ...]:
        return self.no_module, *self.no_name, *self.no_member


class Language:
    # Names and calls

    self_names: tuple[str, ...] = ("this",)
    super_names: tuple[str, ...] = ("super",)
    class_self_names: tuple[str, ...] = ()
    """Calling one of these inside a class constructs that class."""
    call_methods: tuple[str, ...] = ()
    """Methods that run when an object itself is called."""
    builtin_methods: frozenset[str] = frozenset()
    """Common methods of strings and containers. An unbound call of such a name is most often one of those."""
    sealed_builtins = False
    """Code cannot add methods to strings, and a bare name that a file does not define is built in."""
    implicit_receiver = False
    """A bare name can mean a member of the enclosing class."""
    super_constructs = True
    """`super(…)` calls the base's constructor. In Python it only gives an object to call methods on."""
    implicit_constructor_calls = False
    """A subclass's constructor runs its base's without a word."""
    checks_arity = False
    """A call with too few or too many arguments is an error."""
    default_exports = False
    """A module can export a symbol under no name, and an import then gives it one."""

    checking = OptionalChecks()

    entry_names: tuple[str, ...] = ("main", "Main")
    """Of the functions that run when a program starts."""

    def is_special(self, member: Entity) -> bool:
        """Whether syntax that does not name a member runs it, as `+` does."""
        return False

    def hands_out(self, function: Entity, local: Entity) -> bool:
        """Whether a function gives one of its locals to other files under the same name."""
        return False

    def is_inner_name(self, entity: Entity) -> bool:
        """Whether a local symbol with its parent's name is only a second name for the parent."""
        return False

    def is_pattern_key(self, document: Document, offset: int, name: str) -> bool:
        """Whether a bare name is a member's, in a pattern that takes an object apart."""
        return False

    def has_no_receiver(self, document: Document, offset: int) -> bool:
        """Whether a bare name stands where no receiver can be implied, although the language implies them."""
        return False

    def is_in_template(self, document: Document, offset: int) -> bool:
        """Whether a bare name stands in markup, where it can be a member of the component."""
        return False

    def is_public(self, entity: Entity) -> bool:
        """Whether its own declaration lets other packages use it."""
        before_name = entity.document.text(entity.part.start, entity.part.offset)
        return not entity.name.startswith(("_", "#")) and "private" not in before_name.split()

    spreads_by_name = False
    """What a name in a file means rests only on the declarations that the file names, and on those that they name."""
    inference_probe = ""
    """Code whose last line but one is an error wherever types are checked, and its last if results are inferred."""

    def infers_result(self, function: Entity) -> bool:
        """Whether a checker may take the type of its result from its body."""
        return False

    # Dispatch

    typed = False
    """Types are declared, so a call through a dependency's base type may well reach ours."""
    virtual = True
    """A subtype's member overrides its base's. If not, only interfaces and traits dispatch."""
    overloads = False
    """A shared name does not make an override, so the server is asked."""
    scattered_members = False
    """A type's members can be declared outside its body, in other files."""
    structural = False
    """A type can implement an interface without naming it, and the server is asked which do."""
    server_pairs_all = False
    """The server pairs every method with every interface that it fits, so we compare no members ourselves."""
    hides_heirs = False
    """A macro or an alias can give a type a base that its syntax does not show, and the server knows of it."""
    embeds_interfaces = False
    """A type that has an interface as its base holds any implementation of it."""
    lists_unnamed_interfaces = False
    """The server's references to a method have the calls through interfaces that have no name."""
    calls_skip_aliases = False
    """After `run = jobs.start`, `definition` may lead from `run()` to `start` alone."""
    binds_one_of_a_union = False
    """For a call on `A | B`, `definition` gives only the member whose signature it chose."""
    empty_bases: frozenset[str] = frozenset()
    """They give a class no members, and call none of its own."""
    collects_subtypes = ""
    """A pattern for the code by which a class may get at its subclasses."""
    catch_all_members: tuple[str, ...] = ()
    """A class with one of these answers to any name."""

    def is_shape(self, one: Entity, bases: Iterable[str]) -> bool:
        """Whether a type with bases of these names can be implemented without being named."""
        return self.structural and one.kind in ABSTRACT_KINDS

    def is_optional(self, member: Entity) -> bool:
        """Whether a type fits the member's shape without having it."""
        return False

    def is_accessor(self, field: Entity, owner: Entity, method: Entity) -> bool:
        """Whether a field also is a method, which the server does not pair with the one that it implements."""
        return False

    def implements_builtin(self, member: Entity, place: Place) -> bool:
        """Whether a member implements the built-in one at a place, which the server pairs with nothing."""
        return False

    # Generated code

    is_schema = False
    """Code in other languages is generated from it. No server is asked about its symbols."""

    def accessors(self, field: Entity) -> Sequence[Accessor]:
        return ()

    def field_names(self, member: str) -> Sequence[str]:
        """Of the fields that could have an accessor of this name."""
        return ()

    # Files and imports

    stub_suffixes: tuple[str, ...] = ()
    """Of files that only describe the module of the same name."""
    imports_folders = False
    has_dead_branches = False
    """The server binds no member in code that it takes for unreachable, as in a branch for another version."""
    shared_fixtures_file = ""
    """Its fixtures serve the tests in its folder and below."""

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        """The files of the tree that an import's module may be."""
        if module.startswith("."):
            return files.at(posixpath.join(posixpath.dirname(importer), module))
        return files.ending_in(module if "/" in module else "/".join(components(module))) or files.ending_in(module)

    def submodule(self, module: str, name: str) -> str:
        """The module that importing a name from another may mean, if any."""
        return "" if "/" in module else f"{module}.{name}"

    def may_be_any_file(self, files: ModuleFiles, module: str) -> bool:
        """Whether settings that we do not follow map a module into the tree."""
        return False

    def is_outside(self, files: ModuleFiles, module: str) -> bool:
        """Whether a module for which the tree has no file surely is a dependency's or the language's own."""
        return False

    def is_standard(self, module: str) -> bool:
        """Whether a module is known to come with the language."""
        return False

    def imported_names(self, document: Document) -> Iterable[ImportedName]:
        return written_imports(document)

    def names_module(self, document: Document, offset: int) -> bool:
        """Whether a word of an import is part of the module's path, and so no symbol."""
        return False

    def added_exports(self, document: Document, name: str) -> list[Entity]:
        """What a file exports by assigning it to a member of its module, which a server may not see."""
        return []

    def added_export_at(self, document: Document, offset: int) -> list[Entity]:
        """The same, if the name at an offset is that member in such an assignment."""
        return []

    def holder_at(self, document: Document, offset: int) -> Entity | None:
        """The member that is given the function at an offset, if the server leads there from a call of the member."""
        return None

    def packages_run(self, snapshot: Snapshot, importer: str, path: str) -> Iterable[str]:
        """The other files that importing one runs first."""
        return ()

    def hands_on(self, document: Document, offset: int) -> bool:
        """Whether the import at an offset is there for other files to import from this one."""
        return False

    def are_build_variants(self, one: Entity, other: Entity) -> bool:
        """Whether namesakes in two files are one symbol, of which each build has only one."""
        return False

    def may_omit_namespace(self, document: Document) -> bool:
        """Whether a definition there can leave out the start of its prototype's qualified name."""
        return False

    # Value flow

    models = ""
    """The language in whose `models` folder stands what its libraries do. Without one, no value is followed."""
    hooks = Hooks()
    transparent_types: tuple[str, ...] = ()
    """Generic types that are their first argument, as far as members go."""

    def is_static(self, method: Entity) -> bool:
        return "static " in method.declaration.signature.partition("(")[0]

    def belongs_to_class(self, method: Entity) -> bool:
        """Whether its receiver, if it has one, is the class rather than an object."""
        return self.is_static(method)

    def has_submodules(self, path: str) -> bool:
        """Whether the modules beside a file are its members."""
        return False

    def installed_folders(self, snapshot: Snapshot) -> Sequence[str]:
        """The absolute paths of the folders that hold the installed dependencies."""
        return ()

    def library_files(self, folder: str) -> Iterable[str]:
        return ()

    def declared_names(self, text: bytes) -> Iterable[bytes]:
        """At least the names of the functions and methods in such a file, at far less than the cost of parsing it."""
        return ()

    # Refactoring

    editor = Editor()
    shorthand_patterns = False
    """A pattern can name a member and declare a variable in one word: `const { total } = order`."""

    def is_own_path(self, document: Document, offset: int) -> bool:
        """Whether a name that no server binds ends a path that starts in its own package."""
        return False

    def is_valid_name(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name))

    def file_after_rename(self, entity: Entity, new_name: str) -> str:
        return entity.path

    def listed_exports(self, document: Document) -> Iterable[tuple[int, int]]:
        """The spans of strings that export a name."""
        return ()

    # Tests

    test_runner: TestRunner | None = None
    recorder: Recorder | None = None

    def sets_up_package(self, entity: Entity) -> bool:
        """Whether a set-up function runs for every test in its folder."""
        return False


def written_imports(document: Document) -> Iterator[ImportedName]:
    """One for each import, by the facts alone."""
    renamed = {alias.target_offset: alias for alias in document.facts.aliases}
    for one in document.facts.imports:
        at = one.offset if one.offset >= 0 else one.module_offset
        alias = renamed.get(at)
        name, offset = (alias.name, alias.offset) if alias else (one.name or document.word_at(at), at)
        yield ImportedName(name, offset, one.module, one.name, one.offset)


def models_folder(language: str) -> Path:
    return Path(__file__).parent / language / "models"


def standard_names(language: Language) -> frozenset[str]:
    """Of the members and functions of its standard library. `bench/standard_names.py` lists them."""
    return _names(language.models)


@cache
def _names(folder: str) -> frozenset[str]:
    return frozenset((models_folder(folder) / "standard_names.txt").read_text("utf-8").split())
