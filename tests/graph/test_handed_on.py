"""A function that is handed on is followed to its calls without a gap, however common the names on the way."""


def test_a_decorators_factory_is_followed_to_its_many_uses(repo):
    uses = "".join(f"@register({n})\nclass C{n}: ...\n" for n in range(50))
    repo.write({"a.py": f"def register(n):\n    def apply(cls):\n        return cls\n    return apply\n{uses}"})
    assert repo.bridge.callers(["register.apply"]).gaps == ()


def test_variables_do_not_count_as_uses_of_the_member_of_their_name(repo):
    users = "".join(f"def use{n}(kind):\n    print(kind)\n" for n in range(120))
    source = "class Card: ...\nclass Page:\n    kind = Card\n    def make(self):\n        self.kind()\n"
    repo.write({"a.py": source, "b.py": users})
    answer = repo.bridge.callers(["Card"])
    assert (answer.gaps, [row.line for row in answer.results[0].callers]) == ((), [5])


def test_a_default_is_called_however_many_callers_may_replace_it(repo):
    uses = "".join(f"make(kind={n})\n" for n in range(120))
    repo.write({"a.py": f"class Card: ...\ndef make(kind=Card):\n    kind()\n{uses}"})
    answer = repo.bridge.callers(["Card"])
    assert (answer.gaps, [row.line for row in answer.results[0].callers]) == ((), [3])
