"""Calls that look like requests and send nothing."""

API = {"server/app.py": 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/api/items")\ndef items(): ...\n'}


def test_a_query_is_no_request(check_callers):
    source = """
        import requests
        from models import Link, Service
        def find(user, instance, client, paths):
            Link.objects.get(url="/api/items")
            Service.objects.filter(on=True).get(path="/api/items")
            instance.link_set.get(url="/api/items")
            instance.links.get(url="/api/items")
            user.pages.all().get(path="/api/items")
            client.get(path="/api/items")  # dispatch
            requests.get(url="/api/items")  # dispatch
            s = requests.Session()
            s.get(url="/api/items")  # dispatch
    """
    check_callers("items", API | {"test_links.py": source})


def test_a_request_that_is_built_in_python(check_callers):
    source = """
        import httpx, requests
        from urllib.request import Request, urlopen
        def test_all(client, session):
            httpx.Request("GET", "/api/items")
            looked_at = client.build_request("GET", "/api/items")
            assert looked_at.url.path
            httpx.Response(200, request=httpx.Request("GET", "/api/items"))
            sent = client.build_request("GET", "/api/items")  # dispatch
            client.send(sent)
            urlopen(Request("http://localhost/api/items"))  # dispatch
            prepared = requests.Request("GET", "http://localhost/api/items").prepare()  # dispatch
            session.send(prepared)
            sign(httpx.Request("GET", "/api/items"))  # possible
            return httpx.Request("GET", "/api/items")  # possible
    """
    check_callers("items", API | {"test_items.py": source})


def test_a_request_that_is_built_in_javascript(check_callers):
    source = """
        async function all() {
          const unused = new Request("/api/items");
          expect(new Request("/api/items").url).toBe("");
          const sent = new Request("/api/items"); // dispatch
          await fetch(sent);
          await cache.match(new Request("/api/items")); // possible
          await request("/api/items").post("/more");
        }
    """
    check_callers("items", API | {"web/a.js": source})


def test_a_request_that_is_built_in_go(check_callers):
    source = """
        package a
        func TestBuilt(t *testing.T) {
            req, _ := http.NewRequest("GET", "/api/items", nil)
            req.Header.Set("A", "b")
            assert.NotNil(t, req)
        }
        func TestSent(t *testing.T) {
            req, err := http.NewRequest("GET", "/api/items", nil) // dispatch
            req = req.WithContext(ctx)
            client.Do(req)
            mux.ServeHTTP(w, httptest.NewRequest("GET", "/api/items", nil)) // dispatch
            clientIP(httptest.NewRequest("GET", "/api/items", nil)) // possible
        }
        func build() *http.Request {
            return httptest.NewRequest("GET", "/api/items", nil) // possible
        }
    """
    check_callers("items", API | {"a/a_test.go": source})


def test_a_decorator_that_is_applied_by_hand_declares_a_route(repo):
    repo.write({"app.py": 'from fastapi import FastAPI\napp = FastAPI()\ndef page(): ...\napp.get("/a/{b}")(page)\n'})
    assert [(row.handler, row.clients) for row in repo.result("routes").routes] == [("app.py::page", 0)]


def test_what_a_test_has_the_product_fetch_from_an_example_host_is_no_request(check_callers):
    check_callers("items", API | {
        "loader.py": "import requests\ndef load_page(url):\n    return requests.get(url)\n",
        "test_loader.py": 'from loader import load_page\ndef test_it():\n    load_page("https://example.com/api/items")\n',
    })  # fmt: skip
