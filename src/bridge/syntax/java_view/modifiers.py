"""The words and annotations in front of a Kotlin declaration."""

from tree_sitter import Node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace").strip("`") if node else ""


def children(node: Node | None, *types: str) -> list[Node]:
    return [each for each in node.children if each.type in types] if node else []


def child(node: Node | None, *types: str) -> Node | None:
    return next(iter(children(node, *types)), None)


class Modifiers:
    def __init__(self, *lists: Node | None) -> None:
        self._words: set[str] = set()
        self._arguments: dict[str, list[Node]] = {}
        """By annotation, with the target of its use, as in `get:JvmName`."""
        for each in (each for node in lists if node for each in node.named_children):
            if each.type in ("annotation", "file_annotation"):
                call = child(each, "constructor_invocation")
                names = children(child(call or each, "user_type"), "identifier")
                name = text(child(each, "use_site_target")) + "".join(map(text, names[-1:]))
                self._arguments[name] = children(child(call, "value_arguments"), "value_argument")
            else:
                self._words.add(text(each))

    @classmethod
    def of(cls, declaration: Node | None) -> "Modifiers":
        return cls(child(declaration, "modifiers"))

    def has(self, *names: str) -> bool:
        return any(name in self._words or name in self._arguments for name in names)

    def string(self, annotation: str) -> str:
        literals = (child(each, "string_literal") for each in self._arguments.get(annotation, ()))
        return text(child(next(literals, None), "string_content"))

    @property
    def is_hidden(self) -> bool:
        return self.has("private", "JvmSynthetic", "expect")

    @property
    def throws(self) -> str:
        classes = [text(each).removesuffix("::class") for each in self._arguments.get("Throws", ())]
        return f" throws {', '.join(classes)}" if classes else ""
