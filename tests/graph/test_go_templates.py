"""Go's templates, as rows of the graph and as findings of `check`."""

import pytest

from bridge.languages.frameworks.lookups import template_dialects
from bridge.syntax.templates import read_template

LIST, ROW, BASE = "web/list.html", "web/row.html", "web/base.html"
SHOP = {
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "model/model.go": """
        package model
        type Stamp struct{ Day string }
        type Maker struct{ Name string }
        type Item struct {
            Stamp
            Name  string
            Maker *Maker
        }
        func (i Item) Label() string { return i.Name }
        type Items []*Item
        func All() (Items, error) { return nil, nil }
    """,
    "main.go": """
        package main
        import ("html/template"; "io"; "example.com/shop/model")
        func money(cents int) string { return "" }
        func upper(text string) string { return text }
        var helpers = template.FuncMap{"money": money, "shout": upper}
        var pages = template.Must(template.New("").Funcs(helpers).ParseGlob("web/*.html"))
        func list(w io.Writer) {
            items, _ := model.All()
            pages.ExecuteTemplate(w, "list.html", struct{ Items model.Items; Total int }{items, 1})
        }
        func main() {}
    """,
    "main_test.go": 'package main\nimport "testing"\nfunc TestList(t *testing.T) { list(nil) }\n',
    LIST: """
        {{ range $i, $item := .Items }}
          {{ template "row" $item }}
          {{ with .Maker }}{{ .Name | shout }}{{ else }}{{ .Day }}{{ end }}
        {{ end }}
        {{ money $.Total }} {{ (index .Items 0).Label }}
    """,
    ROW: """
        {{ define "row" }}{{/* .Label */}}
          {{ .Name }}
          {{ .Label }} {{ .Stamp.Day }}
        {{ end }}
    """,
}
WRAPPED = {
    "go.mod": SHOP["go.mod"],
    "model/model.go": SHOP["model/model.go"],
    "main.go": """
        package main
        import ("html/template"; "example.com/shop/model")
        type view struct{ data map[string]any }
        func (v *view) Set(key string, value any) {}
        func (v *view) Render(name string) { template.Must(template.ParseGlob("web/*")).ExecuteTemplate(nil, "base", v.data) }
        func item(v *view, one *model.Item) {
            v.Set("it", one)
            v.Render("item")
        }
        func maker(v *view) {
            v.Set("it", model.Maker{})
            v.Render("maker")
        }
        func main() {}
    """,
    BASE: '{{ define "base" }}{{ template "content" . }}\n{{ .user.Label }}{{ end }}\n',
    "web/item.html": '{{ define "content" }}{{ .it.Name }}{{ template "card" dict "who" .it.Maker }}{{ end }}\n',
    "web/maker.html": '{{ define "content" }}{{ .it.Name }}{{ end }}\n',
    "web/card.html": '{{ define "card" }}{{ .who.Name }}{{ end }}\n',
    "dict.go": 'package main\nimport "html/template"\nvar more = template.FuncMap{"dict": func() any { return nil }}\n',
}


def rows(repo, selector):
    found = repo.result("references", selector, limit=0).references
    return {(row.path, row.line): row.confidence for row in found if row.through == "template"}


def problems(repo):
    return [(row.path, row.line, row.message) for row in repo.bridge.check().results[0].problems if row.kind == "name"]


def test_members_and_functions_are_sure_where_the_type_is_known(repo):
    repo.write(SHOP)
    assert repo.callers("Item.Label") == {(LIST, 5): "dispatch", (ROW, 3): "dispatch"}
    assert rows(repo, "Item.Name") == {(ROW, 2): "dispatch"}
    assert rows(repo, "Maker.Name") == {(LIST, 3): "dispatch"}
    assert rows(repo, "Stamp.Day") == {(LIST, 3): "dispatch", (ROW, 3): "dispatch"}
    assert repo.callers("upper") == {(LIST, 3): "dispatch"}
    assert rows(repo, ROW) == {(LIST, 2): "dispatch"}
    assert [row.name for row in repo.result("tests", "Item.Label").tests] == ["TestList"]


def test_each_page_of_a_layout_has_the_data_that_a_wrapper_is_given(repo):
    repo.write(WRAPPED)
    assert rows(repo, "Item.Name") == {("web/item.html", 1): "dispatch"}
    assert rows(repo, "Maker.Name") == {("web/maker.html", 1): "dispatch", ("web/card.html", 1): "dispatch"}
    assert repo.callers("Item.Label") == {(BASE, 2): "possible"}
    assert [gap.detail.split()[0] for gap in repo.bridge.rename("Item.Label", "Title").gaps] == [f"{BASE}:2"]


def test_an_edit_of_a_template_or_of_its_data_is_seen(repo):
    assert rows(repo.write(WRAPPED), "Item.Name") == {("web/item.html", 1): "dispatch"}
    repo.edit("main.go", "model.Maker{}", "model.Item{}")
    assert set(rows(repo, "Item.Name")) == {("web/item.html", 1), ("web/maker.html", 1)}
    repo.edit("web/item.html", ".it.Maker", ".it")
    assert ("web/card.html", 1) in rows(repo, "Item.Name")


def test_a_set_that_a_key_picks_gets_its_own_data(repo):
    repo.write({name: text for name, text in WRAPPED.items() if name != "dict.go"} | {"main.go": """
        package main
        import ("html/template"; "example.com/shop/model")
        var pages map[string]*template.Template
        func templateFor(name string) *template.Template { return pages[name] }
        func item() { pages["item"].ExecuteTemplate(nil, "base", map[string]any{"it": model.Item{}}) }
        func maker() { templateFor("maker").ExecuteTemplate(nil, "base", map[string]any{"it": model.Maker{}}) }
    """})  # fmt: skip
    assert rows(repo, "Item.Name") == {("web/item.html", 1): "dispatch"}


def test_a_rename_edits_templates(repo):
    repo.write(SHOP)

    def added(selector, new):
        lines = repo.result("rename", selector, new).patch.splitlines()
        return "\n".join(line for line in lines if line[0] == "+")

    patch = added("Item.Name", "Title")
    assert "{{ .Title }}" in patch
    assert ".Title | shout" not in patch
    patch = added("money", "price")
    assert '"price": price' in patch
    assert "{{ price $.Total }}" in patch
    assert "web/" not in added("upper", "loud")
    assert "cannot see" in " ".join(gap.detail for gap in repo.bridge.rename("Item.Label", "label").gaps)


def test_a_rename_stops_at_a_member_of_two_types(repo):
    repo.write(SHOP).edit(LIST, "{{ .Name | shout }}", '{{ template "name" . }}{{ template "name" $item }}')
    repo.write({"web/name.html": '{{ define "name" }}{{ .Name }}{{ end }}'})
    assert [gap.detail.split()[0] for gap in repo.bridge.rename("Item.Name", "Title").gaps] == ["web/name.html:1"]


def test_check_finds_what_would_fail_as_it_runs(repo):
    repo.commit()
    for files in (WRAPPED, dict.fromkeys(WRAPPED) | SHOP):
        result = repo.write(files).bridge.check().results[0]
        assert [row for row in (*result.problems, *result.doubts) if row.kind == "name"] == []
    repo.commit()
    for path, old, new, wanted in [
        (ROW, "{{ .Name }}", "{{ .Nmae }}", (ROW, 2, "Item has no member Nmae; did you mean Name?")),
        (LIST, "$.Total", "$.Sum", (LIST, 5, "its data has no member Sum")),
        ("model/model.go", "Maker struct{ Name", "Maker struct{ Firm", (LIST, 3, "Maker has no member Name")),
        ("main.go", '"shout"', '"yell"', (LIST, 3, "no function is named shout")),
        (ROW, '"row"', '"line"', (LIST, 2, "no template is named row")),
        ("main.go", '"list.html"', '"lsit.html"', ("main.go", 9, "no template is named lsit.html; did you mean list")),
        ("main.go", "web/*.html", "web/*.htlm", ("main.go", 6, "no file is named web/*.htlm")),
        (LIST, "{{ end }}\n{{ money", "\n{{ money", (LIST, 1, "this range has no end")),
        (LIST, '"row" $item', '"row" $it', (LIST, 2, "the variable $it is not defined")),
    ]:
        repo.edit(path, old, new)
        assert [(path, line, text[: len(wanted[2])]) for path, line, text in problems(repo)] == [wanted]
        repo.git("checkout", ".")


@pytest.mark.parametrize("text", [
    '{{- if eq .A "}}" -}} {{ else if .B }} {{ else }} {{ end }}',
    "{{ range $x := .A }}{{ break }}{{ else }}{{ $x }}{{ end }}{{- /* a }} note */ -}}",
    '{{ $x := 1.5e-3 }}{{ $x = (print -1 \'a\' `b\n`).C | len }}{{ block "b" . }}{{ $ }}{{ end }}',
    "{{ with .A }}{{ else with .B }}{{ end }}",
])  # fmt: skip
def test_what_go_parses_is_no_error(text):
    assert _error(text) is None


@pytest.mark.parametrize("text", [
    "{{ .A ", "{{ if }}{{ end }}", "{{ end }}", "{{ else }}", '{{ print "a }}', "{{ (.A }}", "{{ .A) }}", "{{ }}",
    "{{ break }}", '{{ if .A }}{{ define "a" }}{{ end }}{{ end }}', "{{ template a }}", "{{/* a }}",
    "{{ if .A }}{{ $x := 1 }}{{ end }}{{ $x }}", "{{ if .A }}{{ else }}{{ else }}{{ end }}",
])  # fmt: skip
def test_what_go_refuses_is_one(text):
    assert _error(text)


def _error(text):
    return read_template(text.encode(), template_dialects()["gotemplate"]).error


def test_a_template_that_is_only_loaded_is_unused(repo):
    repo.write(SHOP | {"web/old.html": "{{ .Name }}\n", "web/chosen.html": "{{ .Name }}\n"})
    repo.edit("main.go", "func main() {}", 'func main() { list(nil); println("chosen") }')
    listed = {row.id: row.confidence for row in repo.result("unused").symbols if row.id.startswith("web/")}
    assert listed == {"web/old.html": "possible"}
