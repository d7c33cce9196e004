"""Which symbols a test runner runs by itself."""

import re

from bridge.index.document import Entity

_TEST_MARKS = re.compile(
    r"[fx]?it|test|specify|rstest|test_case|\w+_test|quickcheck|proptest|\w*Test|TestFactory|TestTemplate|Property"
    r"|Fact|Theory|TestMethod|TestCase|TEST(?:_\w+)?|TYPED_TEST\w*"
)
_TEST_NAMES = re.compile(r"test|(?:Test|Example|Fuzz)(?![a-z]|Main$)")
_SETUP_MARKS = re.compile(r"(?:Before|After)\w*|SetUp|TearDown|TestInitialize")
_SETUP_NAMES = re.compile(
    r"(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|method|function|module|test|suite|testdata))?|TestMain",
    re.IGNORECASE,
)
# In these a name makes no test.
_MARKED_LANGUAGES = frozenset({"rust", "typescript", "javascript", "csharp"})


def marks(entity: Entity) -> list[str]:
    """The last word of each decorator: `fixture` for `pytest.fixture`."""
    return [re.split(r"[.:]", mark)[-1] for mark in entity.declaration.decorators]


def is_fixture(entity: Entity) -> bool:
    return entity.is_callable and any(mark.endswith("fixture") for mark in marks(entity))


def is_setup(entity: Entity) -> bool:
    """The runner calls it around each test that stands beside it."""
    named = _SETUP_NAMES.fullmatch(entity.name) or any(map(_SETUP_MARKS.fullmatch, marks(entity)))
    return entity.is_callable and bool(named or entity.kind == "constructor") and entity.is_test


def is_test_case(entity: Entity) -> bool:
    if not entity.is_callable or is_fixture(entity) or any(map(_SETUP_MARKS.fullmatch, marks(entity))):
        return False
    if entity.language != "python" and any(map(_TEST_MARKS.fullmatch, marks(entity))):
        return True
    if entity.language in _MARKED_LANGUAGES or not (entity.document.test and _TEST_NAMES.match(entity.name)):
        return False
    return not entity.outer_function and not entity.path.endswith("conftest.py")
