"""Names in strings and keywords. A rename is checked by running the patched program."""

import subprocess
import sys


def renamed(repo, selector, new_name):
    repo.git("apply", stdin=repo.result("rename", selector, new_name).patch)


def output(repo, *arguments):
    ran = subprocess.run([sys.executable, "-B", *arguments], cwd=repo.root, capture_output=True, text=True)
    return ran.stdout + ran.stderr


def strings(repo, selector):
    rows = repo.result("references", selector, limit=0).references
    return {(row.path, row.line): row.confidence for row in rows if row.through == "string"}


def test_a_field_is_renamed_in_lookups_copies_and_patterns(repo):
    source = """
        from dataclasses import dataclass, replace
        @dataclass
        class Parcel:
            weight: int
            __match_args__ = ("weight",)
        @dataclass
        class Edge:
            weight: int
        def heavier(thing):
            return replace(thing, weight=getattr(thing, "weight") + 1)
        parcel = heavier(Parcel(1))
        setattr(parcel, "weight", 7)
        match parcel:
            case Parcel(weight=7) if hasattr(parcel, "weight"):
                print(getattr(replace(Edge(1), weight=3), "weight"))
        match parcel:
            case Parcel(first):
                print(first, parcel)
    """
    repo.write({"a.py": source})
    renamed(repo, "Parcel.weight", "mass")
    assert output(repo, "a.py") == "3\n7 Parcel(mass=7)\n"


def test_dotted_paths_are_renamed_and_a_replaced_function_is_not_tested(repo):
    test = """
        from unittest.mock import patch
        from shop import tax, web
        @patch("shop.web.rate")
        def test_path(rate): ...
        def test_object():
            with patch.object(tax, "rate"), patch("shop.other.rate"): ...
        def test_setting():
            import pkgutil
            assert pkgutil.resolve_name("shop.tax:rate")() == 1
    """
    repo.write({"shop/__init__.py": "", "shop/web.py": "from shop.tax import rate\n", "test_a.py": test})
    repo.write({"shop/tax.py": "def rate():\n    return 1\n", "shop/other.py": "def rate(): ...\n"})
    assert strings(repo, "shop/tax.py::rate") == {("test_a.py", line): "dispatch" for line in (3, 6, 9)}
    assert [row.name for row in repo.result("tests", "shop/tax.py::rate").tests] == ["test_setting"]
    assert len(repo.result("impact", "shop/tax.py::rate").tests) == 3
    renamed(repo, "shop/tax.py::rate", "levy")
    assert "3 passed" in output(repo, "-m", "pytest", "-q", "-p", "no:cacheprovider")


def test_a_fixture_is_renamed_where_it_is_asked_for(repo):
    test = """
        import pytest
        def test_one(crate):
            assert crate == 1
        @pytest.mark.usefixtures("crate")
        def test_two(request):
            assert request.getfixturevalue("crate") == 1
    """
    repo.write({"conftest.py": "import pytest\n@pytest.fixture\ndef crate():\n    return 1\n", "test_a.py": test})
    renamed(repo, "conftest.py::crate", "carton")
    assert "2 passed" in output(repo, "-m", "pytest", "-q", "-p", "no:cacheprovider")


def test_a_validator_and_a_pattern_name_the_members_of_their_class(repo):
    source = """
        from pydantic import BaseModel, field_validator
        class User(BaseModel):
            email: str
            @field_validator("email")
            def check(cls, value): ...
            def show_card(self): ...
            def show(self, kind):
                return getattr(self, f"show_{kind}")(), self.model_copy(update={"email": ""})
        class Shop(BaseModel):
            email: str
    """
    repo.write({"a.py": source})
    assert strings(repo, "User.email") == {("a.py", 4): "dispatch", ("a.py", 8): "dispatch"}
    assert "dispatch" not in strings(repo, "Shop.email").values()
    assert strings(repo, "show_card") == {("a.py", 8): "possible"}


def test_a_serde_attribute_names_a_function(repo):
    source = """
        pub struct Settings {
            #[serde(rename = "port", default = "port")]
            pub listen: u16,
        }
        pub fn port() -> u16 { 80 }
    """
    repo.write({"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": source})
    rows = repo.result("references", "port").references
    assert [(row.line, row.column) for row in rows if row.confidence == "dispatch"] == [(2, 41)]
