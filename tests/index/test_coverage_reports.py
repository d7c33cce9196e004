import coverage
import pytest

from bridge.base.errors import UsageError
from bridge.base.roots import Roots
from bridge.index.files.coverage import TextReport, recorded_as
from bridge.index.store.coverage_data import CoverageData


@pytest.mark.parametrize("branches", [False, True])
def test_coverage_py_contexts(tmp_path, branches):
    written = coverage.CoverageData(tmp_path / "my #1?.coverage")
    written.set_context("test_a|run")
    if branches:
        written.add_arcs({"a.py": [(-1, 2), (2, 70), (70, -1)]})
    else:
        written.add_lines({"a.py": [2, 70]})
    written.close()
    data = CoverageData(written.data_filename())
    assert (data.files, data.executed("a.py")) == (["a.py"], {"test_a|run": {2, 70}})
    assert len(list(tmp_path.iterdir())) == 1


def test_lcov():
    text = (
        "TN:one\r\nSF:a.js\r\nFN:1,f\r\nDA:1,10\r\nDA:2,0\r\nend_of_record\r\nTN:\nSF:a.js\nDA:3,1,abc\nend_of_record"
    )
    assert TextReport("lcov.info", text.encode("utf-8-sig")).executed("a.js") == {"one": {1}, "": {3}}


def test_go_profiles():
    text = b"mode: set\nm/a b.go:3.14,5.2 1 1\nmode: set\nm/a b.go:7.14,9.2 1 0\n"
    assert TextReport("c.out", text).executed("m/a b.go") == {"": {3, 4, 5}}


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"", "is not a"),
        (b"<coverage/>", "is not a"),
        (b"mode: set\na.go:3.1", "damaged at line 2"),
        (b"SF:a.js\nDA:x\nend_of_record", "damaged at line 2"),
        (b"SF:a.js\nDA:1,1\n", "cut short"),
    ],
)
def test_an_unreadable_report_is_an_error(raw, message):
    with pytest.raises(UsageError, match=message):
        TextReport("report", raw)


@pytest.mark.parametrize(
    ("spelling", "meant"),
    [
        ("/repo/src/shop/util.py", "src/shop/util.py"),
        ("util.py", "util.py"),
        ("/ci/build/tools/util.py", "tools/util.py"),
        ("C:\\env\\site-packages\\shop\\util.py", "src/shop/util.py"),
        ("example.com/module/util.py", "util.py"),
        ("/env/site-packages/other/tax.py", None),
    ],
)
def test_a_reports_paths_find_their_files(spelling, meant):
    paths = ["src/shop/tax.py", "src/shop/util.py", "tools/util.py", "util.py"]
    found = [
        path for path in paths if recorded_as(path, [spelling], home="/repo", roots=Roots(("/repo",)), paths=paths)
    ]
    assert found == ([meant] if meant else [])
