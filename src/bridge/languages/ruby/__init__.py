"""Ruby."""

from bridge.languages.language import Language


class Ruby(Language):
    collects_subtypes = r"self\.inherited"
    self_names = ("self",)
    implicit_receiver = True
    checks_arity = True
    catch_all_members = ("method_missing",)


LANGUAGE = Ruby
