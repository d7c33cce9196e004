"""Scala."""

from bridge.languages.language import Language


class Scala(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    overloads = True
    call_methods = ("apply",)


LANGUAGE = Scala
