"""A walk through code that many callers or many classes share."""

WRAPPER = """
    def retry(work):
        return attempt(work)
    def attempt(work):
        return work()
    def pay(): ...
    def ship(): ...
    def checkout():
        retry(pay)
    def dispatch():
        retry(ship)
"""
TESTS = "import m\ndef test_checkout():\n    m.checkout()\ndef test_dispatch():\n    m.dispatch()\n"


def test_a_path_leaves_a_wrapper_by_the_caller_that_it_entered_by(repo):
    repo.write({"m.py": WRAPPER, "test_m.py": TESTS})
    assert [row.name for row in repo.result("tests", "pay").tests] == ["test_checkout"]
    assert {row.name for row in repo.result("impact", "pay").affected} == {"attempt", "checkout"}


def test_a_wrapper_that_keeps_what_it_is_given_leads_to_all_its_callers(repo):
    code = "HOOKS = []\ndef pay(): ...\ndef checkout():\n    HOOKS.append(pay)\ndef dispatch():\n    for hook in HOOKS:\n        hook()\n"
    repo.write({"m.py": code, "test_m.py": TESTS})
    assert {row.name for row in repo.result("tests", "pay").tests} == {"test_checkout", "test_dispatch"}


def test_the_tests_that_name_our_subclass_come_first(repo):
    heirs = "".join(f"class {name}(Shape):\n    def draw(self):\n        {name.lower()}_work()\n" for name in "ABCD")
    work = "".join(f"def {name}_work(): ...\n" for name in "abcd")
    code = f"class Shape:\n    def draw(self): ...\ndef show(shape: Shape):\n    shape.draw()\n{heirs}{work}"
    tests = "".join(f"def test_{n}(make):\n    m.show(make(m.{name}))\n" for n, name in enumerate("ABCD"))
    repo.write({"m.py": code, "test_m.py": "import m\n" + tests})
    assert repo.result("tests", "c_work").tests[0].name == "test_2"
    assert repo.result("impact", "c_work").tests[0].name == "test_2"


def test_a_wrapper_that_also_uses_the_symbol_itself_leads_to_all_its_callers(repo):
    code = WRAPPER.replace("return work()", "return work() or sorted([1], key=pay)")
    repo.write({"m.py": code, "test_m.py": TESTS})
    assert {row.name for row in repo.result("tests", "pay").tests} == {"test_checkout", "test_dispatch"}
