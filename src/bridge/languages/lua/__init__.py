"""Lua."""

from bridge.languages.language import Language


class Lua(Language):
    self_names = ("self",)


LANGUAGE = Lua
