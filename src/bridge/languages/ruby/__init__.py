"""Ruby."""

from bridge.languages.language import Language


class Ruby(Language):
    self_names = ("self",)
    implicit_receiver = True
    checks_arity = True
    catch_all_members = ("method_missing",)


LANGUAGE = Ruby
