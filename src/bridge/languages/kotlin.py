"""Kotlin."""

from bridge.languages.java import Java
from bridge.languages.language import Language


class Kotlin(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    overloads = True
    call_methods = ("invoke",)
    test_runner = Java.test_runner


LANGUAGE = Kotlin
