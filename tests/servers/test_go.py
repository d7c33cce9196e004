STORE = {
    "store/go.mod": "module example.com/store\n\ngo 1.22\n",
    "store/store.go": "package store\n\nfunc Work() {}\n",
}


def test_modules_share_a_workspace_and_build_tags_are_reported(desk):
    files = {
        **STORE,
        "go.work": "go 1.22\n\nuse ./store\n",
        "app/go.mod": """
            module example.com/app
            go 1.23.0
            require example.com/store v0.0.0
            replace example.com/store => ../store
        """,
        "app/app.go": """
            package app
            import "example.com/store"
            func A() { _ = "😀"; store.Work() } // => store/store.go:3
        """,
        "store/own_windows.go": "package store\nfunc B() { Work() } // => store/store.go:3\n",
        "store/tagged.go": "//go:build extra\n\npackage store\nfunc C() { Work() } // => not_loaded\n",
    }
    desk.check("Work", files)
    desk.configure('[servers.gopls.options]\nbuildFlags = ["-tags=extra"]')
    desk.check("Work", {"store/tagged.go": files["store/tagged.go"].replace("not_loaded", "store/store.go:3")})


def test_a_missing_dependency_is_noted_and_not_fetched(desk, monkeypatch):
    monkeypatch.setenv("GOMODCACHE", str(desk.outside / "modules"))
    desk.check("New", {
        "go.mod": "module example.com/app\n\ngo 1.22\n\nrequire github.com/google/uuid v1.6.0\n",
        "a.go": """
            package app
            import "github.com/google/uuid"
            func New() {
                uuid.New() // => nothing
                New() // => a.go:3
            }
        """,
    })  # fmt: skip
    assert ["github.com/google/uuid" in note and "go mod download" in note for note in desk.notes()] == [True]
    assert not list((desk.outside / "modules").rglob("*.zip"))


def test_a_module_that_cannot_be_loaded_is_a_gap(desk):
    desk.write({"go.mod": "module example.com/app\n\ngo 1.99\n", "a.go": "package app\nfunc Work() {}\n"})
    desk.write({"b.go": "package app\nfunc B() { Work() }\n"})
    place = desk.tree().source("b.go").place(23)
    gap = desk.locate([place])[place]
    assert gap.reason == "not_loaded"
    assert "1.99" in gap.detail


def test_files_with_no_module(desk):
    desk.check(
        "Work",
        {"a.go": "package main\nfunc Work() {}\n", "b.go": "package main\nfunc main() { Work() } // => a.go:2\n"},
    )
