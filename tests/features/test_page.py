"""The HTML page, used in a real browser as a person would."""

import shutil
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.usefixtures("no_model")

HOSTILE = """x"]</script><img src=x onerror="document.title='run'">&amp;\\N"""
CROWD = {
    f"{top}/area{area}/file{file}.py": "from shop.tax import tax_of\n"
    + "".join(f"def use_{area}_{file}_{n}(): tax_of(1)\n" for n in range(3))
    for top in ("app", "tests")
    for area in range(25)
    for file in range(2)
}
TANGLE = {
    **{f"big/web/page{n}.py": "from big.data.rows import row\ndef a(): ...\ndef b(): ...\n" for n in range(31)},
    "big/data/rows.py": "def row():\n    from big.web import page0\n",
    "big/data/plain.py": "def plain(): ...\n",
}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(store, browser, tmp_path):
    """Opens what a verb draws. The page may raise nothing, and request nothing."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def visit(*symbols, verb="graph", width=1400, **options):
        answer = getattr(store.bridge, verb)(*[symbols] * bool(symbols), format="html", **options)
        file = tmp_path / "graph.html"
        file.write_text("".join(result.graph or "" for result in answer.results), encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("about:blank")  # A reload would keep the last page's state.
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert not faults


def box(page, name):
    return page.locator(".box", has=page.get_by_text(name, exact=True).and_(page.locator(".name")))


def names(page):
    return sorted(page.locator(".box .name").all_text_contents())


def left_to_right(page, *wanted):
    places = [box(page, name).bounding_box()["x"] for name in wanted]
    return all(later - earlier > 100 for earlier, later in pairwise(places))


@pytest.mark.parametrize("width", [1400, 640])
def test_three_hundred_callers_open_as_a_few_readable_boxes(store, visit, width):
    store.write(CROWD)
    page = visit("tax_of", depth=2, width=width)
    expect(page.locator("#counts")).to_contain_text("305 symbols")
    boxes = page.eval_on_selector_all(".box", "all => all.map((one) => one.getBoundingClientRect().toJSON())")
    assert 4 <= len(boxes) <= 30
    assert all(one["width"] >= 120 and one["left"] >= 0 and one["right"] <= width for one in boxes)
    for one, other in combinations(boxes, 2):
        assert abs(one["top"] - other["top"]) >= one["height"] or abs(one["left"] - other["left"]) >= one["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == width

    box(page, "app/").locator(".opener").click()
    expect(box(page, "area0/")).to_have_count(1)
    page.fill("#search", "use_24_1_2")
    page.keyboard.press("Enter")
    expect(page.locator("#place")).to_have_text("app/area24/file1.py:4")
    expect(box(page, "use_24_1_2")).to_be_in_viewport()
    page.click("#fit")
    assert page.eval_on_selector("#view", "view => view.scrollHeight <= view.clientHeight + 1")


def test_selecting_a_caller_shows_its_call_however_far_down(store, visit):
    store.write({"long.py": "from shop.tax import tax_of\ndef long():\n" + "    x = 1\n" * 600 + "    tax_of(x)\n"})
    page = visit("tax_of")
    box(page, "long").click()
    call = page.locator("#source mark.current")
    assert (call.text_content().strip(), call.get_attribute("data-line")) == ("tax_of(x)", "603")
    expect(call).to_be_in_viewport()
    expect(page.locator("#source .skipped")).to_have_text("… 198 lines not in this page")


def test_keys_travel_along_the_edges(visit):
    page = visit("refund", depth=2)
    assert left_to_right(page, "test_refund_returns_the_money", "refund", "total")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#name")).to_have_text("test_refund_returns_the_money")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#name")).to_have_text("refund")
    page.keyboard.press("ArrowRight")
    assert page.text_content("#name") in ("Order.total", "tax_of")


def test_switches_hide_boxes_and_agree_with_the_picture_after_back(store, visit):
    store.write({"shop/jobs.py": "def nightly(anything):\n    anything.total()\ndef cron(job):\n    nightly(job)\n"})
    page = visit("Order.total", depth=2)
    sure = ["refund", "retryFailedCharge", "tax_of", "total"]
    page.uncheck("[name=tests]")
    assert names(page) == ["cron", "nightly", *sure]
    page.uncheck("[name=possible]")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#counts")).to_contain_text("4 symbols, 3 hidden")
    assert (names(page), page.is_checked("[name=possible]")) == (sure, False)
    page.go_back()
    expect(page.locator("[name=possible]")).to_be_checked()
    assert (names(page), page.is_checked("[name=tests]")) == (["cron", "nightly", *sure], False)


def test_search_prefers_the_exact_name_and_names_stay_text(store, visit):
    job = f"def total_of_night(anything):\n    '''{HOSTILE}'''\n    anything.total()\n"
    store.write({f"{HOSTILE.replace('/', '')}/job.py": job})
    page = visit("total_of_night", "refund")
    for text, first in [("total", "Order.total"), ("payments.py", "refund"), ("onerror", "total_of_night")]:
        page.fill("#search", text)
        page.keyboard.press("Enter")
        expect(page.locator("#name")).to_have_text(first)
    assert HOSTILE in page.text_content("#source")
    assert (page.title(), page.locator("img").count()) == ("total_of_night, refund", 0)


def test_folders_have_weights_and_cycles_and_open_into_files(store, visit):
    store.write(TANGLE)
    page = visit("big")
    assert left_to_right(page, "↻ web/", "↻ data/")
    assert page.locator(".arrow.cycle").count() == 1
    box(page, "↻ data/").click()
    assert page.locator("#used-by button").all_text_contents() == ["big/web/↻ \N{MULTIPLICATION SIGN}31"]
    assert page.locator("#uses button").all_text_contents() == ["big/web/↻"]
    page.fill("#search", "rows.py")
    page.keyboard.press("Enter")
    expect(page.locator("#source mark")).to_have_text("from big.web import page0")
    expect(box(page, "plain.py")).to_be_visible()


def test_a_page_says_what_it_lacks(visit):
    assert visit("tax_of").locator(".warning").count() == 0
    assert visit("tax_of", "nothing_here", limit=1).locator(".warning").all_text_contents() == [
        "Cut: 1 of 2 edges are drawn: --limit 0 draws all",
        "Not drawn: nothing_here is not found",
    ]


def test_a_page_says_that_it_is_incomplete(store, visit):
    store.write({"wide.py": "def hub(): ...\n" + "".join(f"def f{number}(): hub()\n" for number in range(201))})
    expect(visit("hub", depth=2).locator(".warning")).to_contain_text("Incomplete: wide.py::hub: followed the surest")


def test_a_trace_and_an_impact_are_pages_too(visit):
    page = visit("retryFailedCharge", "tax_of", verb="trace")
    assert left_to_right(page, "retryFailedCharge", "total", "tax_of")
    page = visit("Order.total", verb="impact")
    assert left_to_right(page, "test_refund_returns_the_money", "refund", "total")


def pick(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def test_search_finds_a_folder_and_a_group_opens_whole(store, visit):
    store.write(CROWD)
    page = visit("tax_of")
    pick(page, "app/area7")
    expect(page.locator("#name")).to_have_text("app/area7/")
    pick(page, "app")
    expect(page.locator("#place")).to_have_text("150 symbols")
    page.click("#open")
    assert sum(name.startswith("use_") for name in names(page)) == 150


def test_users_that_were_not_looked_for_or_are_hidden_are_not_counted_as_none(visit):
    page = visit("tax_of")
    box(page, "total").click()
    expect(page.locator("#used-by h3")).to_have_text("Used by: not drawn")
    page = visit("refund")
    expect(page.locator("#used-by h3")).to_have_text("Used by (1)")
    page.uncheck("[name=tests]")
    expect(page.locator("#used-by h3")).to_have_text("Used by: not drawn")
    expect(visit("test_refund_returns_the_money").locator("#used-by h3")).to_have_text("Used by (0)")


def test_a_box_with_some_of_a_folders_files_says_so(store, visit):
    store.write(TANGLE | {"big/base.py": "def base(): ...\n", "big/web/more.py": "from big.base import base\n"})
    page = visit("big")
    expect(box(page, "big/…").locator("small")).to_have_text("1 of 35 files")
    box(page, "↻ web/").click()
    assert "big/…" in page.locator("#uses button").all_text_contents()


def test_a_closed_group_tells_possible_uses_from_sure_ones(store, visit):
    doubtful = {f"app/job{n}.py": "".join(f"def job{n}_{m}(it): it.total()\n" for m in range(5)) for n in range(8)}
    store.write(doubtful | {"app/a.py": "from shop.orders import Order\ndef certain(it: Order): it.total()\n"})
    store.write({"other.py": "class Other:\n    def total(self): ...\n"})
    page = visit("Order.total")
    pick(page, "app/")
    expect(page.locator("#place")).to_have_text("41 symbols, 40 possible")
    assert page.locator("#uses button").all_text_contents() == ["Order.total\N{MULTIPLICATION SIGN}1 + 40 possible"]


def test_a_cycle_of_folders_stays_when_they_are_opened(store, visit):
    store.write(TANGLE | {"big/data/rows.py": "def row(): ...\n", "big/data/plain.py": "from big.web import page0\n"})
    page = visit("big")
    box(page, "↻ data/").locator(".opener").click()
    expect(box(page, "↻ plain.py")).to_be_visible()
    assert page.locator(".arrow.cycle").count() == 1


def test_a_call_at_the_end_of_a_long_line_can_be_read(store, visit):
    store.write({"long.py": f"from shop.tax import tax_of\ndef long():\n    return [{'1, ' * 80}tax_of(2)]\n"})
    page = visit("tax_of")
    box(page, "long").click()
    assert page.eval_on_selector("#source", "pane => pane.scrollWidth <= pane.clientWidth")
    expect(page.locator("#source mark.current")).to_be_in_viewport(ratio=0.99)


API = {
    "api.py": "from flask import Flask\nfrom shop.tax import tax_of\napp = Flask(__name__)\n@app.post('/levy')\ndef levy():\n    tax_of(1)\n"
}


def test_an_impact_marks_handlers_and_lists_routes_and_tests(store, visit):
    store.write(API)
    page = visit("tax_of", verb="impact")
    expect(box(page, "levy").locator("small")).to_have_text("POST /levy")
    assert page.locator("#lists summary").all_text_contents() == ["Routes (1)", "Tests (1)"]
    page.locator("#lists button", has_text="POST /levy").click()
    expect(page.locator("#place")).to_have_text("api.py:5 · POST /levy")
    page.get_by_text("Tests (1)").click()
    page.locator("#lists button", has_text="test_refund").click()
    expect(page.locator("#name")).to_have_text("test_refund_returns_the_money")


def test_a_traces_steps_lead_to_their_calls(visit):
    page = visit("retryFailedCharge", "tax_of", verb="trace")
    page.locator("#lists button").last.click()
    expect(page.locator("#name")).to_have_text("Order.total")
    expect(page.locator("#source mark")).to_contain_text("tax_of(")
    expect(page.locator("#used-by h3")).to_have_text("Used by (1 drawn)")


def test_a_check_lists_its_problems_and_shows_where_they_are(store, visit):
    store.write(API).commit()
    expect(visit(verb="check").locator("#name")).to_have_text("Nothing to draw")
    store.write({"shop/tax.py": "def tax_of(cents, country): ...\n"})
    page = visit(verb="check")
    page.locator("#lists button", has_text="api.py:6").click()
    expect(page.locator("#place")).to_have_text("api.py:5 · broken · POST /levy")
    expect(page.locator("#source mark")).to_contain_text("tax_of(1)")
    assert left_to_right(page, "levy", "tax_of")


def test_a_templates_box_has_its_files_name(store, visit):
    store.write({"templates/home.html": "{% if a %}{% endif %}", "web.py": "import flask\n"}).commit()
    store.write({"templates/home.html": "{% if a %}"})
    assert names(visit(verb="check")) == ["home.html"]
