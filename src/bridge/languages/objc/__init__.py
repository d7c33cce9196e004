"""Objective-C."""

from bridge.languages.c import C


class ObjectiveC(C):
    self_names = ("self",)
    scattered_members = True


LANGUAGE = ObjectiveC
