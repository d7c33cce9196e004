import json

import pytest

pytestmark = pytest.mark.usefixtures("no_model")


def test_the_figures_are_those_of_the_real_texts(repo, run, tokenizer_file, count_tokens):
    files = {"lib.py": "def helper():\n    return 1\n", "app.py": "from lib import helper\nhelper()\n"}
    repo.write(files | {"vendor/copy.py": "helper = 1\n" + "other = 2\n" * 500})
    code, output, _ = run("benchmark", "--json", "--tokenizer", tokenizer_file)
    report = json.loads(output)
    assert (code, report["symbols"]) == (0, ["lib.py::helper"])
    grep = "app.py:1:from lib import helper\napp.py:2:helper()\nlib.py:1:def helper():\nvendor/copy.py:1:helper = 1\n"
    callers = next(task for task in report["tasks"] if task["task"] == "callers")
    assert callers["codebridge"] == count_tokens(run("callers", "lib.py::helper")[1])
    assert callers["grep"] == count_tokens(grep)
    assert callers["grep_and_reading"] == count_tokens(grep) + count_tokens(files["app.py"])


def test_a_caller_in_a_template_is_counted(repo, run, tokenizer_file, count_tokens):
    repo.write({
        "shop/templatetags/money.py": """
            from django import template
            register = template.Library()
            @register.simple_tag
            def total(): ...
        """,
        "shop/templates/cart.html": "{% load money %}\n{% total %}\n",
    })  # fmt: skip
    code, output, _ = run("benchmark", "--json", "--tokenizer", tokenizer_file)
    by_grep = count_tokens("shop/templates/cart.html:2:{% total %}\n")
    assert (code, json.loads(output)["caller_rows_by_grep"]) == (0, by_grep)


def test_the_table_names_its_tokenizer_and_method(store, run, tokenizer_file):
    lines = run("benchmark", "--symbols", 2, "--tokenizer", tokenizer_file)[1].splitlines()
    assert lines[0].endswith(f"by the tokenizer of {tokenizer_file}")
    assert [line.split()[:2] for line in lines[2:5]] == [["map", "1"], ["callers", "2"], ["understand", "2"]]
    assert any(line.startswith("method:") for line in lines)


def test_bad_input(repo, run, tokenizer_file, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    assert "is not a tokenizer" in run("benchmark", "--tokenizer", tmp_path / "bad.json")[2]
    assert "neither a file nor" in run("benchmark", "--tokenizer", "../nothing")[2]
    assert "no function was found" in run("benchmark", "--tokenizer", tokenizer_file)[2]
