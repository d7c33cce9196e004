import json

import pytest

pytestmark = pytest.mark.usefixtures("no_model")


def figure(repo, *selectors, **options):
    return json.loads(repo.bridge.graph(selectors, format="json", **options).results[0].graph)


def edges(drawn):
    return {(e["caller"].rpartition("::")[2], e["callee"].rpartition("::")[2], e["confidence"]) for e in drawn["edges"]}


def test_a_symbol_is_drawn_with_its_callers_and_callees(store):
    store.write({"shop/jobs.py": "def nightly(anything):\n    anything.total()\n"})
    assert edges(figure(store, "Order.total")) == {
        ("Order.total", "tax_of", "resolved"),
        ("refund", "Order.total", "resolved"),
        ("retryFailedCharge", "Order.total", "resolved"),
        ("nightly", "Order.total", "possible"),
    }
    assert ("test_refund_returns_the_money", "refund", "resolved") in edges(figure(store, "Order.total", depth=2))
    assert len(figure(store, "Order.total", depth=2, tests="exclude")["edges"]) == 4


def test_the_command_prints_one_drawing_alone(store, run):
    code, drawing, remarks = run("graph", "tax_of", "nothing_here", "send_newsletter", "--exclude", "shop/payments.py")
    assert (code, "nothing_here  not found" in remarks) == (1, True)
    assert drawing.splitlines()[:4] == ["flowchart LR", '  subgraph f0["shop/tax.py"]', '    n0["tax_of"]', "  end"]
    assert drawing.count("flowchart") == drawing.count("-->") == drawing.count("send_newsletter") == 1


def test_a_graph_is_whole_unless_a_limit_is_given(repo, run):
    repo.write({"a.py": "def hub(): ...\n" + "".join(f"def f{number}(): hub()\n" for number in range(70))})
    assert run("graph", "hub", "--budget", 100)[1].count("-->") == 70
    assert "70 edges (5 drawn" in run("graph", "hub", "--limit", 5)[2]


def test_a_small_folder_is_drawn_as_symbols_and_a_large_one_as_files(store):
    assert ("Order.total", "tax_of", "resolved") in edges(figure(store, "shop"))
    store.write({"shop/many.py": "".join(f"def f{number}(): ...\n" for number in range(50))})
    assert edges(figure(store, "shop")) == {
        ("shop/orders.py", "shop/tax.py", "resolved"),
        ("shop/payments.py", "shop/tax.py", "resolved"),
        ("shop/payments.py", "shop/orders.py", "resolved"),
        ("tests/", "shop/orders.py", "resolved"),
        ("tests/", "shop/payments.py", "resolved"),
    }


def test_markup_stays_text_in_mermaid_and_dot(repo):
    repo.write({'a"]<b>&\\N.py': "class A:\n    def __eq__(self, other): ...\n"})
    mermaid = repo.result("graph", "__eq__").graph
    assert 'f0["a#34;#93;#60;b#62;#38;#92;N.py"]' in mermaid
    assert 'n0["A.__eq#95;#95;"]' in mermaid
    assert 'label="a\\"]<b>&amp;\\\\N.py";' in repo.result("graph", "__eq__", format="dot").graph


def test_folders_are_joined_by_their_imports_with_weights_and_cycles(repo):
    pages = {f"big/web/p{n}.py": "from ..data import rows\ndef a(): ...\ndef b(): ...\n" for n in range(31)}
    repo.write(pages | {"big/data/rows.py": "import big.web.p0\nimport big.text.words\n", "big/text/words.py": ""})
    assert {(e["caller"], e["callee"], e["weight"], e["cycle"]) for e in figure(repo, "big")["edges"]} == {
        ("big/web/", "big/data/", 31, True),
        ("big/data/", "big/web/", 1, True),
        ("big/data/", "big/text/", 1, False),
    }
    assert "-->|31|" in repo.result("graph", "big").graph


def test_a_trace_is_drawn_only_on_request(store, run):
    assert "flowchart" not in run("trace", "retryFailedCharge", "tax_of")[1]
    assert edges(json.loads(run("trace", "retryFailedCharge", "tax_of", "--format", "json")[1])) == {
        ("retryFailedCharge", "Order.total", "resolved"),
        ("Order.total", "tax_of", "resolved"),
    }


def test_an_impact_is_drawn_whole_and_says_where_it_stopped(store, run):
    drawn = json.loads(run("impact", "Order.total", "--format", "json", "--limit", 1)[1])
    assert edges(drawn) == {
        ("refund", "Order.total", "resolved"),
        ("retryFailedCharge", "Order.total", "resolved"),
        ("test_refund_returns_the_money", "refund", "resolved"),
    }
    assert "raise --depth" in json.loads(run("impact", "Order.total", "--format", "json", "--depth", 1)[1])["cuts"][0]


def test_the_impact_of_a_diff_draws_what_was_deleted(store, run):
    store.commit("Start")
    store.write({"shop/tax.py": "RATE = 0.2\n"})
    drawn = json.loads(run("impact", "--diff", "--format", "json")[1])
    assert [node["remark"] for node in drawn["nodes"] if node["label"] == "tax_of"] == ["deleted"]
    assert ("refund", "tax_of") in {edge[:2] for edge in edges(drawn)}
