"""The code that flow reads: files of the tree, a function at a time where that is possible, and models of libraries."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial

from bridge.base.facts.expressions import CodeScope, CodeUnit, Expression, Variable
from bridge.index.document import Document, Entity
from bridge.index.parsing import unindexed_document
from bridge.languages.language import Language, models_folder
from bridge.semantics.flow.cells import Solver
from bridge.semantics.reader import Reader
from bridge.syntax.values.extract import extract_unit, functions_parse_alone, is_markup, value_dialect

_MODEL = "\0model/"
_LARGEST_BYTES = 600_000
_TOP, _IMPORTS = -1, -2


class _FileCode:
    """It holds nothing of its document. It lasts while that is cached or a query uses it, and so do its units."""

    def __init__(self, document: Document) -> None:
        self.units: dict[int, CodeUnit] = {}
        self.dialect = document.probe(_dialect)
        self.is_left_out = bool(self.dialect and document.facts.refused)
        """It is too much to read, which cuts the work that needs it."""
        self.starts: list[int] = []
        self.ends: list[int] = []
        if (
            self.dialect
            and not self.is_left_out
            and functions_parse_alone(self.dialect)
            and not is_model(document.path)
        ):
            code = (
                one
                for one in document.facts.declarations
                if one.kind in ("function", "method", "constructor", "property")
            )
            for start, end in sorted((part.start, part.end) for one in code for part in one.parts):
                head = document.line_span(document.line_of(start))[0]
                if (not self.ends or start >= self.ends[-1]) and document.near(start).startswith(
                    (b"def", b"@", b"async"), start
                ):
                    self.starts.append(start if document.near(start)[head:start].strip() else head)
                    self.ends.append(min(document.line_span(document.line_of(end - 1))[1] + 1, document.size))
        elif self.is_left_out or (self.dialect and document.size > _LARGEST_BYTES and not is_model(document.path)):
            self.dialect, self.is_left_out = None, True

    def __del__(self) -> None:
        """In a large tree files are parsed again and again, and collecting their cycles would be slow."""
        for unit in self.units.values():
            unit.take_apart()

    def number_at(self, offset: int) -> int:
        number = bisect_right(self.starts, offset) - 1
        return number if number >= 0 and offset < self.ends[number] else _TOP

    def unit(self, document: Document, number: int) -> CodeUnit | None:
        if number not in self.units and self.dialect:
            self.units[number] = extract_unit(self.dialect, document, self.spans(document, number))
        return self.units.get(number)

    def spans(self, document: Document, number: int) -> list[tuple[int, int]]:
        if number == _TOP:
            between = zip([0, *self.ends], [*self.starts, document.size], strict=True)
            return [(start, end) for start, end in between if start < end]
        if number == _IMPORTS:
            bounds = zip(document.facts.import_spans[::2], document.facts.import_spans[1::2], strict=True)
            return [
                (start, end + 1)
                for start, end in bounds
                if self.number_at(start) == _TOP and document.near(end).startswith(b"\n", end)
            ]
        return [(self.starts[number], self.ends[number])]


class Sources:
    def __init__(self, reader: Reader, solver: Solver) -> None:
        self._reader = reader
        self._solver = solver
        self._documents: dict[str, Document] = {}
        self._read: set[CodeUnit] = set()
        self._variables: dict[CodeUnit, dict[str, list[tuple[int, Variable]]]] = {}

    def document(self, path: str) -> Document:
        return _model(path) if is_model(path) else self._reader.document(path)

    def language(self, path: str) -> Language:
        return self._reader.languages[self.document(path).language]

    def is_followed(self, path: str) -> bool:
        return bool(self.language(path).models and self._file(path)[1].dialect)

    def is_left_out(self, path: str) -> bool:
        return self._file(path)[1].is_left_out

    def has_template(self, path: str) -> bool:
        """Flow does not read what a component's template does."""
        return bool((dialect := self._file(path)[1].dialect) and is_markup(dialect))

    def unit_at(self, path: str, offset: int) -> CodeUnit | None:
        return self._unit(path, self._file(path)[1].number_at(offset))

    def imports(self, path: str) -> CodeScope | None:
        """A module's scope with its imports at least, which is far less to parse."""
        unit = self._unit(path, _IMPORTS if self._file(path)[1].starts else _TOP)
        return unit.top if unit else None

    def _unit(self, path: str, number: int) -> CodeUnit | None:
        document, code = self._file(path)
        unit = code.unit(document, number)
        if unit and unit not in self._read:
            self._read.add(unit)
            self._solver.effort -= len(unit.expressions)
            # It was read, though other work may have parsed it.
            if number != _IMPORTS:
                document.derived(
                    (_FileCode, number), lambda: [document.near(*one) for one in code.spans(document, number)]
                )
        return unit

    def top(self, path: str) -> CodeScope | None:
        unit = self.unit_at(path, -1)
        return unit.top if unit else None

    def scope(self, path: str, body: int) -> CodeScope | None:
        """Of the function whose body starts there."""
        unit = self.unit_at(path, body)
        return unit.scopes.get(body) if unit else None

    def class_scope(self, one: Entity) -> CodeScope | None:
        unit = self.unit_at(one.path, one.part.offset)
        classes = (scope for scope in unit.scopes.values() if scope.kind == "class") if unit else ()
        return next((s for s in classes if s.offset == one.part.offset or s.body == one.declaration.body), None)

    def entity(self, scope: CodeScope) -> Entity | None:
        document = self.document(scope.path)
        declared = document.declared_at(scope.offset) if scope.offset != scope.start else None
        return declared or next(
            (one for one in document.around(scope.body) if one.declaration.body == scope.body), None
        )

    def named_at(self, path: str, offset: int) -> Expression | None:
        unit = self.unit_at(path, offset)
        return unit.named.get(offset) if unit else None

    def variables_named(self, unit: CodeUnit, name: str) -> list[tuple[int, Variable]]:
        """With their offsets. A library that is copied in is one unit of many thousands."""
        if unit not in self._variables:
            by_name = self._variables[unit] = {}
            for offset, use in unit.named.items():
                if isinstance(use, Variable):
                    by_name.setdefault(use.name, []).append((offset, use))
        return self._variables[unit].get(name, [])

    def code_offsets(self, path: str, name: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Where a name is written outside comments and strings."""
        document = self.document(path)
        offsets = document.offsets_of(name) if end is None else document.offsets_between(name, start, end)
        return (at for at in offsets if start <= at and not document.is_prose(at))

    def model_of(self, path: str, module: str) -> str | None:
        """The path of the model of a module, for the language of a file."""
        folder, language = self.language(path).models, self.document(path).language
        name = f"{module.removeprefix('node:').replace('/', '+')}.model"
        return f"{_MODEL}{folder}/{name}" if language and name in _model_names(folder) else None

    def _file(self, path: str) -> tuple[Document, _FileCode]:
        if not (document := self._documents.get(path)):
            document = self._documents[path] = self.document(path)
            # Evaluators that work together must see the same expressions, whatever the cache forgets meanwhile.
            self._reader.parsed.setdefault(path, document.derived(_FileCode, partial(_FileCode, document)))
        if (code := self._reader.parsed[path]).is_left_out:
            self._solver.cut()
        return document, code


def _dialect(document: Document) -> str | None:
    return None if document.is_minified else value_dialect(document.language, document)


def is_model(path: str) -> bool:
    return path.startswith(_MODEL)


def module_of_model(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".model").replace("+", "/")


@cache
def _model_names(folder: str) -> frozenset[str]:
    return frozenset(file.name for file in models_folder(folder).iterdir())


@cache
def _model(path: str) -> Document:
    """Its folder is named after the language that it is written in."""
    name = path.removeprefix(_MODEL)
    language, _, file = name.partition("/")
    return unindexed_document(path, (models_folder(language) / file).read_bytes(), language)
