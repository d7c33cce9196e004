"""TypeScript."""

from bridge.languages.javascript import JavaScript


class TypeScript(JavaScript):
    builtin_methods = frozenset[str]()
    checks_arity = True
    typed = True


LANGUAGE = TypeScript
