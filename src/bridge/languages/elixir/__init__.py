"""Elixir."""

from bridge.languages.language import Language


class Elixir(Language):
    implicit_receiver = True
    checks_arity = True


LANGUAGE = Elixir
