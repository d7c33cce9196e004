"""Bash, whose functions take any arguments and belong to no type."""

from bridge.languages.language import Language


class Bash(Language):
    self_names = ()
    super_names = ()


LANGUAGE = Bash
