"""How Java spells a Kotlin type."""

from tree_sitter import Node

from bridge.syntax.java_view.modifiers import child, children, text

TYPES = ("user_type", "nullable_type", "non_nullable_type", "parenthesized_type", "function_type")
UNKNOWN = "InferredByKotlin"
"""No class has this name, so what Java does with such a value stays unbound. `Object` would bind it wrongly."""
_BOXES = {"Int": "Integer", "Char": "Character"}
_PRIMITIVES = ("Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double")
_COLLECTIONS = ("Collection", "List", "Set", "Map", "Iterator", "ListIterator")
_MAPPED = {
    "Any": "Object",
    "Nothing": "Void",
    "Unit": "kotlin.Unit",
    "MutableIterable": "Iterable",
    "Annotation": "java.lang.annotation.Annotation",
    "Map.Entry": "java.util.Map.Entry",
    "MutableMap.MutableEntry": "java.util.Map.Entry",
    **_BOXES,
    **{f"{name}Array": f"{name.lower()}[]" for name in _PRIMITIVES},
    **{f"{prefix}{name}": f"java.util.{name}" for name in _COLLECTIONS for prefix in ("", "Mutable")},
    **{name: f"java.util.{name}" for name in ("ArrayList", "HashMap", "HashSet", "LinkedHashMap", "Comparator")},
}
_VARIANCE = {"out": "? extends ", "in": "? super "}
_LITERALS = {"string_literal": "String", "multiline_string_literal": "String", "character_literal": "char"}
_SELF = ("apply", "also", "this")


class Spelling:
    """Serves one file."""

    def __init__(self, root: Node) -> None:
        self.imports: list[str] = []
        self.arities: set[int] = set()
        """Of the function types that were spelled."""
        self._names = dict(_MAPPED)
        for each in children(root, "import"):
            name = ".".join(map(text, children(child(each, "qualified_identifier"), "identifier")))
            if alias := child(each, "identifier"):
                self._names[text(alias)] = name
            else:
                self._names.pop(name.rpartition(".")[2], None)
                self.imports.append(f"{name}.*" if child(each, "*") else name)

    def plain(self, node: Node | None) -> str:
        """As the type of a parameter, a field or a result."""
        if node and node.type == "user_type" and (name := _name(node)) in _PRIMITIVES:
            return name.lower()
        return self.boxed(node)

    def result(self, node: Node | None) -> str:
        return "void" if node and text(node) == "Unit" else self.plain(node)

    def boxed(self, node: Node | None) -> str:
        if node is None:
            return UNKNOWN
        if node.type == "function_type":
            return self._function(node)
        if node.type != "user_type":
            return self.boxed(child(node, *TYPES))
        name, arguments = _name(node), children(child(node, "type_arguments"), "type_projection")
        if name == "Array" and arguments:
            return f"{self.boxed(element) if (element := child(arguments[0], *TYPES)) else 'Object'}[]"
        listed = f"<{', '.join(map(self._argument, arguments))}>" if arguments else ""
        return self._names.get(name, name) + listed

    def inferred(self, value: Node | None, owner: str) -> str:
        """The type of an expression, where its form alone tells."""
        if value is None:
            return UNKNOWN
        if value.type == "number_literal" and text(value).isdigit():
            return "int"
        callee = value.children[0] if value.type == "call_expression" else value
        if owner and text(callee) in _SELF:
            return owner
        if callee is not value and callee.type == "identifier" and text(callee)[:1].isupper():
            return self._names.get(text(callee), text(callee))
        return "boolean" if text(value) in ("true", "false") else _LITERALS.get(value.type, UNKNOWN)

    def variables(self, declaration: Node) -> str:
        """The type parameters that it declares, with their first bounds."""
        spelled: list[str] = []
        for each in children(child(declaration, "type_parameters"), "type_parameter"):
            bound = child(each, *TYPES)
            spelled.append(text(child(each, "identifier")) + (f" extends {self.boxed(bound)}" if bound else ""))
        return f"<{', '.join(spelled)}>" if spelled else ""

    def _argument(self, projection: Node) -> str:
        inner = child(projection, *TYPES)
        return _VARIANCE.get(text(child(projection, "variance_modifier")), "") + self.boxed(inner) if inner else "?"

    def _function(self, node: Node) -> str:
        *receiver, result = children(node, *TYPES) or [None]
        listed = children(child(node, "function_type_parameters"), "parameter", *TYPES)
        taken = [*receiver, *(child(each, *TYPES) if each.type == "parameter" else each for each in listed)]
        self.arities.add(len(taken))
        return f"kotlin.jvm.functions.Function{len(taken)}<{', '.join(map(self.boxed, (*taken, result)))}>"


def _name(user_type: Node) -> str:
    return ".".join(map(text, children(user_type, "identifier")))
