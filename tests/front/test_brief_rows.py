"""A long list of callers is shortened in text, and loses no sure row."""

SHARED = "class Cart:\n    def empty(self, why): ...\nclass Bin:\n    def empty(self, why): ...\n"


def test_possible_calls_are_grouped_by_receiver(repo):
    repo.write({
        "shop.py": SHARED,
        "a.py": "def one(cart, thing):\n    cart.empty(1)\n    cart.empty(2)\n    thing.empty(3)\n",
        "b.py": "def two(thing):\n    thing.empty(4)\n",
    })  # fmt: skip
    assert repo.lines("callers", symbols="Cart.empty")[1:] == [
        "possible",
        "a.py",
        "  2 one: cart.empty(1)",
        "    +1 on cart: 3",
        "  4: thing.empty(3)",
        "    +1 on thing in 1 file",
        "(shortened: --limit 0 for all)",
    ]
    assert sum(".empty(" in line for line in repo.lines("callers", symbols="Cart.empty", limit=0)[1:]) == 4


def test_sure_calls_in_a_crowded_test_file_keep_their_lines_and_arguments(repo):
    whys = ["1", "1", '")"', "len([])", "len([])", "6"]
    tests = "".join(f"def test_{number}():\n    assert not Cart().empty({why})\n" for number, why in enumerate(whys))
    repo.write({"shop.py": SHARED, "test_shop.py": f"from shop import Cart\n{tests}"})
    assert repo.lines("callers", symbols="Cart.empty")[1:-1] == [
        "test_shop.py",
        "  3 test_0: empty(1)",
        "  5",
        '  7: empty(")")',
        "  9: empty(len([]))",
        "  11",
        "  13: empty(6)",
    ]


def test_a_missing_environment_is_noted_only_beside_a_doubtful_row(repo):
    repo.write({
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["not-installed"]\n',
        "shop.py": f"import not_installed\n{SHARED}Cart().empty(1)\nnot_installed.load().empty()\n",
    })  # fmt: skip
    assert not repo.bridge.callers("Cart.empty").notes
    repo.write({"more.py": "import not_installed\ncart = not_installed.load()\ncart.empty(2)\n"})
    assert "no Python environment" in repo.bridge.callers("Cart.empty").notes[0]
