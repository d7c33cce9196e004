"""The routers of a file, and which of them an expression means."""

from collections import defaultdict

from msgspec.structs import replace

from bridge.base import limits
from bridge.base.facts.routing import FILE_ROUTER, ComputedParts, Middleware, Mount, Name, Router, Segment
from bridge.syntax.patterns import Span
from bridge.syntax.routes import paths, values
from bridge.syntax.routes.clauses import Clause
from bridge.syntax.routes.computed import computed_parts
from bridge.syntax.routes.variables import Assignment, Nesting, Variables


class Routers:
    """Each is made when a route first needs it."""

    def __init__(self, data: bytes, variables: Variables, clauses: list[Clause], typed: set[Span], top: Router) -> None:
        self._data = data
        self._variables = variables
        self._typed = typed
        self.routers = [top]
        self.is_cut = False
        """Some were nested too deep to follow."""
        self.mounts: list[Mount] = []
        self.middleware: list[Middleware] = []
        self.computed: list[ComputedParts] = []
        self.clause_of: dict[int, Clause] = {}
        self._made: dict[Span | Assignment | Clause, int] = {}
        self._values: dict[int, Span] = {}
        self._handed: set[Span] = set()
        self._depth = 0
        self._groups: dict[int, list[Clause]] = defaultdict(list)
        for clause in clauses:
            if clause.role == "group":
                self._groups[clause.span[0]].append(clause)
        self._blocks: dict[Span, Clause | Assignment | None] = dict.fromkeys(variables.functions)
        self._blocks |= {
            each.value: each for each in variables.bindings if each.value and each.value not in self._blocks
        }
        self._blocks |= {span: clause for clause in clauses for span in clause.all("inside") + clause.all("mounted")}
        self._nesting = Nesting(list(self._blocks))

    def add(
        self, parent: int, segments: tuple[Segment, ...] = (), imported: Name | None = None, name_prefix: str = ""
    ) -> int:
        self.routers.append(Router(parent, segments, imported, name_prefix))
        return len(self.routers) - 1

    def parent_of(self, clause: Clause) -> int:
        """The router that a clause names, else the one that it stands in."""
        span = clause.first("router")
        known = self._known(span) if span else None
        if known is not None:
            return known
        around = self._around(clause.first("declared") or clause.span, but=clause)
        name = values.leading_name(self._data, span) if span else None
        return self.add(around, imported=name) if name else around

    def note_computed(self, clause: Clause, router: int, path: Span | None) -> None:
        if parts := computed_parts(clause, self._variables, router, path):
            self.computed.append(parts)

    def values(self) -> list[tuple[int, int, int]]:
        """Where each is made or received. A group that nothing here uses may be handed to another file."""
        for group in (one for own in self._groups.values() for one in own if one.framework.evaluates_routers):
            self._of_clause(group)
        found = [
            (*key.span, router) for key, router in self._made.items() if isinstance(key, Clause) and key.role == "group"
        ]
        bound = ((key.value or key.name, router) for key, router in self._made.items() if isinstance(key, Assignment))
        return found + [(*span, router) for span, router in bound]

    def await_mount(self, method: int, prefix: str) -> None:
        """Gives the class around a method a prefix that holds until something mounts the class."""
        if owner := self.routers[method].parent:
            self.routers[owner] = Router(self.add(FILE_ROUTER, (Segment(prefix),)))

    def hand_over(self, offset: int) -> None:
        """Marks the function around an offset as one whose caller says where its routes are."""
        if (span := self._variables.scopes.around(offset)) in self._variables.functions and span:
            self._handed.add(span)

    def finished(self) -> tuple[Router, ...]:
        handed = {self._made.get(span) for span in self._handed}
        return tuple(replace(one, is_handed=True) if n in handed else one for n, one in enumerate(self.routers))

    def admits(self, clause: Clause) -> bool:
        """Whether a clause whose shape is common in other code meets the condition that its pattern sets."""
        if "if_held" in clause.properties:
            span = self._nesting.around(clause.span[0])
            block = self._blocks[span] if span and span[0] == clause.span[0] else None
            return isinstance(block, Clause) and "holds_methods" in block.properties
        is_doubted = "if_router" in clause.properties and "surely" not in clause.properties
        return not is_doubted or self._is_router(clause.first("router"))

    def _is_router(self, span: Span | None, depth: int = 0) -> bool:
        """Whether an expression is known to be a router: a group, or a variable that holds one or has its type."""
        if span is None or not self._is_shallow(depth):
            return False
        if self._group_at(span):
            return True
        binding = self._binding_at(span)
        return binding is not None and (binding.name in self._typed or self._is_router(binding.value, depth + 1))

    def mount(self, clause: Clause) -> None:
        parent = self._of_clause(clause)
        if clause.all("mounted"):
            self.middleware.append(Middleware(clause.own_span, parent, clause.framework.name, may_be_router=True))
        replaces = "replaces" in clause.properties and any(map(clause.all, ("path", "path.override", "module")))
        targets: list[int | Name | None] = [None] if "everywhere" in clause.properties else []
        targets += [Name(self._variables.text(span), span[0], is_module=True) for span in clause.all("module")]
        for span in clause.all("mounted") + clause.all("receives"):
            targets += [] if span in clause.all("path") else self._targets(span, clause)
        self.mounts += [Mount(parent, target, clause.framework.name, clause.span[0], replaces) for target in targets]

    def use(self, clause: Clause) -> None:
        router = None if "everywhere" in clause.properties else self.parent_of(clause)
        self.middleware.append(Middleware(clause.first("declared") or clause.own_span, router, clause.framework.name))

    def named(self) -> list[tuple[int, int]]:
        """What another file could name."""
        whole = (0, len(self._data))
        functions = [(name, self._made[span]) for span, name in self._variables.functions.items() if span in self._made]
        bindings = [each for each in self._variables.bindings if each.scope == whole]
        was_cut = self.is_cut
        wanted = [each for each in bindings if each in self._made or self._is_router(each.value)]
        self.is_cut = was_cut  # A long chain of other variables hides no route.
        return functions + [(each.name[0], self._of_binding(each)) for each in wanted]

    def _targets(self, span: Span, clause: Clause) -> list[int | Name]:
        if self._variables.scopes.around(span[0]) == span:
            return []
        known = self._known(span)
        if known is None:
            return list(self._makers(span, clause))
        if known in self._values:  # What fills a mounted variable is mounted with it.
            makers = self._makers(self._values[known], clause)
            self.mounts += [Mount(known, name, clause.framework.name, clause.span[0]) for name in makers]
        return [known]

    def _makers(self, span: Span, clause: Clause) -> list[Name]:
        module = values.required(self._data, span)
        return [module] if module else values.chained_names(self._data, span, clause.framework.adapters)

    def _known(self, span: Span) -> int | None:
        if group := self._group_at(span):
            return self._of_clause(group)
        binding = self._binding_at(span)
        return self._of_binding(binding) if binding else None

    def _group_at(self, span: Span) -> Clause | None:
        """The last group in a chain of calls."""
        return next((group for group in self._groups.get(span[0], ()) if group.span[1] <= span[1]), None)

    def _binding_at(self, span: Span) -> Assignment | None:
        name = values.leading_name(self._data, span)
        words = values.components(name.text) if name else []
        # `router`, `router.with` and `router.urls` all mean the variable, but `handlers.users.routes` does not.
        found = (self._variables.lookup(".".join(each), span[0]) for each in (words, words[:-1]) if each)
        return next(filter(None, found), None)

    def _of_clause(self, clause: Clause) -> int:
        if clause not in self._made:
            index = self._reserve(clause)
            self.clause_of[index] = clause
            parent = self.parent_of(clause) if self._is_shallow(self._depth) else FILE_ROUTER
            router = Router(
                parent,
                self._segments(clause, parent),
                name_prefix="".join(self._name_prefixes(clause, "name_prefix")[:1]),
                aliases=self._name_prefixes(clause, "name_alias") or self._default_aliases(clause),
                renames="renames" in clause.properties,
            )
            self._fill(index, router)
            if len(spans := paths.spans(clause)) < 2:
                self.note_computed(clause, index, next(iter(spans), None))
        return self._made[clause]

    def _segments(self, clause: Clause, parent: int) -> tuple[Segment, ...]:
        own = paths.of_router(clause, self._variables)
        outer = self.clause_of.get(parent)
        if "inherits_path" not in clause.properties or not (outer and "inherits_path" in outer.properties):
            return own
        starts = self.routers[parent].segments or (Segment(""),)
        return tuple(Segment(start.text + end.text) for start in starts for end in own)

    def _name_prefixes(self, clause: Clause, capture: str) -> tuple[str, ...]:
        return tuple(self._variables.text(span) + clause.framework.name_separator for span in clause.all(capture))

    def _default_aliases(self, clause: Clause) -> tuple[str, ...]:
        names = [*paths.derived_names(clause, self._variables), clause.properties.get("alias")]
        return tuple(name + clause.framework.name_separator for name in names if name)

    def _is_shallow(self, depth: int) -> bool:
        self.is_cut |= depth >= limits.NESTING_DEPTH
        return depth < limits.NESTING_DEPTH

    def _of_binding(self, binding: Assignment) -> int:
        if binding not in self._made:
            index = self._reserve(binding)
            is_shallow = self._is_shallow(self._depth)
            same = self._known(binding.value) if binding.value and is_shallow else None
            if same is not None:
                self._made[binding] = same
            elif binding.value:
                self._values[index] = binding.value
            else:
                self.hand_over(binding.name[0])
            self._fill(index, Router(self._around(binding.name) if is_shallow else FILE_ROUTER))
        return self._made[binding]

    def _reserve(self, key: Span | Assignment | Clause) -> int:
        self._depth += 1
        self._made[key] = self.add(FILE_ROUTER)
        return self._made[key]

    def _fill(self, index: int, router: Router) -> None:
        self._depth -= 1
        self.routers[index] = router

    def _around(self, inner: Span, but: Clause | None = None) -> int:
        span = self._nesting.around(inner[0])
        while span and (span[1] < inner[1] or self._is_own(span, but)):
            span = self._nesting.parent(span)
        return self._of_block(span) if span else FILE_ROUTER

    def _is_own(self, span: Span, clause: Clause | None) -> bool:
        """A group that a variable holds is that variable's router, not inside it."""
        block = self._blocks[span]
        if clause is None or block is None:
            return False
        return block is clause or (
            clause.role == "group" and isinstance(block, Assignment) and span[0] == clause.span[0]
        )

    def _of_block(self, span: Span) -> int:
        block = self._blocks[span]
        if isinstance(block, Clause):
            return self._of_clause(block)
        if block is not None:
            return self._of_binding(block)
        if span not in self._made:
            index = self._reserve(span)
            outer = self._nesting.parent(span) if self._is_shallow(self._depth) else None
            self._fill(index, Router(self._of_block(outer) if outer else FILE_ROUTER))
        return self._made[span]
