"""Swift."""

from bridge.languages.language import Language


class Swift(Language):
    self_names = ("self", "Self")
    implicit_receiver = True
    checks_arity = True
    typed = True
    overloads = True
    scattered_members = True


LANGUAGE = Swift
