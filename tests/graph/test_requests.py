"""Each line that sends a request names its handlers in a comment, after `->`. A `?` marks one that is only possible."""

import re
from textwrap import dedent

import pytest

API = """
    from fastapi import APIRouter, FastAPI
    app = FastAPI()
    items, tags = APIRouter(prefix="/items"), APIRouter(prefix="/tags")
    @items.get("")
    def list_items(): ...
    @items.post("")
    def add_item(): ...
    @items.get("/latest")
    def latest(): ...
    @items.get("/{id}")
    def read_item(id): ...
    @items.get("/shadowed")
    def shadowed(): ...
    @items.delete("/{id}")
    def drop_item(id): ...
    @tags.get("")
    def list_tags(): ...
    @tags.get("/{id}")
    def read_tag(id): ...
    app.include_router(items, prefix="/api")
    app.include_router(tags, prefix="/api")
"""


@pytest.fixture
def check_requests(repo):
    def check(files, api=API):
        files = {"server/app.py": api, **files} if api else files
        repo.write(files)
        expected = {
            (path, number, name)
            for path, text in files.items()
            for number, line in enumerate(dedent(text).lstrip("\n").splitlines(), 1)
            for marked in re.findall(r"(?:#|//) -> (.*)", line)
            for name in marked.split()
        }
        handlers = sorted({row.handler for row in repo.bridge.routes(limit=0).results[0].routes})
        found = {
            (row.path, row.line, result.symbol.name + "?" * (row.confidence == "possible"))
            for result in repo.bridge.callers(handlers, limit=0).results
            for row in result.callers
            if row.through == "http"
        }
        assert (found - expected, expected - found) == (set(), set())

    return check


def test_python_urls_are_evaluated(check_requests):
    check_requests({
        "tests/paths.py": """
            PREFIX = "/api"
            items = f"{PREFIX}/items"
            def item(id):
                return f"{items}/{id}"
            class Tags:
                base = "/api/tags"
                @staticmethod
                def one(id):
                    return Tags.base + "/" + str(id)
        """,
        "tests/conftest.py": """
            import pytest, httpx
            @pytest.fixture
            def based():
                with httpx.Client(base_url="http://localhost:8000/api") as made:
                    yield made
            @pytest.fixture
            def tags_url():
                return "/api/tags"
        """,
        "tests/test_app.py": """
            from urllib.parse import urljoin
            import pytest, requests, responses
            from tests import paths
            def test_forms(client, thing):
                client.get(paths.items)  # -> list_items
                client.post(url=paths.items + "?a=1")  # -> add_item
                client.get(paths.item(thing.id))  # -> read_item
                client.get(paths.item("latest"))  # -> latest
                client.get("/api/items/shadowed")  # -> read_item
                client.get(paths.Tags.one(thing.id))  # -> read_tag
                client.delete("%s/%d" % (paths.items, thing.id))  # -> drop_item
                client.get("/api/{kind}/{}".format(thing.id, kind="tags"))  # -> read_tag
                client.get("/".join([paths.PREFIX, "tags"]))  # -> list_tags
                client.request("DELETE", "/api/items/1")  # -> drop_item
                client.put("/api/items/1")
                requests.get(urljoin("http://localhost/docs", "/api/tags"))  # -> list_tags
                requests.get("https://api.github.com/api/tags")
                responses.get("/api/tags")
                {"/api/tags": 1}.get("/api/tags")
            def test_fixtures(based, client, tags_url):
                based.get("/items")  # -> list_items
                client.get(tags_url)  # -> list_tags
            @pytest.mark.parametrize("url, code", [(paths.items, 1), pytest.param(paths.Tags.base, 2)])
            def test_cases(client, url, code):
                client.get(url)  # -> list_items list_tags
            def send(client, method, path):
                return client.request(method, f"/api{path}")
            def test_wrapped(client):
                send(client, "POST", "/items")  # -> add_item
        """,
    })  # fmt: skip


def test_wrappers_bases_and_subclasses_in_typescript(check_requests):
    check_requests({
        "web/tsconfig.json": "{}",
        "web/http.ts": """
            import axios from "axios";
            const instance = axios.create({ baseURL: "/api" });
            export class Http {
              get<T>(path: string) { return this.send("GET", path); }
              remove(path: string) { return this.send("DELETE", path); }
              private send(method: string, url: string) { return instance.request({ method, url }); }
            }
            export function callApi(path: string, init?: object) {
              return fetch(`/api/${path}`, { method: "GET", ...init });
            }
            export function withQuery(rest: string) {
              const url = new URL(rest, "http://example.org");
              return url.toString().replace("http://example.org", "");
            }
        """,
        "web/stores.ts": """
            import { Http, callApi, withQuery } from "./http";
            interface Requests { get<T>(url: string): Promise<T> }
            const routes = { items: "/api/items", item: (id: string) => `/api/items/${id}` };
            abstract class Store {
              abstract base: string;
              abstract one(id: string): string;
              constructor(protected requests: Requests) {}
              async all() { return await this.requests.get<string[]>(withQuery(this.base)); } // -> list_items list_tags
              async read(id: string) { return await this.requests.get<string>(this.one(id)); } // -> read_item
            }
            export class Items extends Store { base = routes.items; one = routes.item; }
            export class Tags extends Store {
              base = "/api/tags";
              one = (id: string) => `/api/tags/${id}`;
              async read(id: string) { return id; }
            }
            const http = new Http();
            export function use(id: string, options: object) {
              http.get("/tags"); // -> list_tags
              http.remove(`/items/${id}`); // -> drop_item
              callApi("items", { method: "POST" }); // -> add_item
              callApi("items/latest"); // -> latest
              new Map<string, number>().get("/api/tags");
              fetch(`${process.env.HOST}/api/tags/${id}`); // -> read_tag
              fetch("https://other.example.net/api/tags");
            }
            export const generated = (options: any) => options.client.delete({ url: "/api/items/{id}", ...options }); // -> drop_item
        """,
        "web/Page.vue": """
            <template><button @click="load">Load</button></template>
            <script setup lang="ts">
            import { callApi } from "./http";
            const load = () => callApi("tags"); // -> list_tags
            </script>
        """,
    })  # fmt: skip


def test_django_routes_by_name(check_requests):
    files = {
        "shop/views.py": """
            def detail(request, pk): ...
            class Orders:
                def list(self, request): ...
                def retrieve(self, request, pk): ...
        """,
        "shop/urls.py": """
            from django.urls import include, path
            from rest_framework.routers import DefaultRouter
            from shop import views
            router = DefaultRouter()
            router.register("orders", views.Orders, basename="order")
            urlpatterns = [path("<int:pk>/", views.detail, name="page"), path("api/", include(router.urls))]
        """,
        "shop/tests.py": """
            from django.test import RequestFactory, TestCase
            from django.urls import reverse
            class Pages(TestCase):
                def setUp(self):
                    self.url = reverse("order-detail", args=[1])
                    self.maker = RequestFactory()
                def test_all(self):
                    self.client.get(reverse("shop:page", args=[1]) + "?a=1")  # -> detail
                    self.client.get(self.url)  # -> retrieve Orders
                    self.client.get("/api/orders/")  # -> list Orders
                    self.maker.get("/api/orders/")
        """,
    }
    check_requests(files, api="")


def test_languages_that_flow_does_not_read(check_requests):
    check_requests({
        "a/main_test.go": """
            package a
            const base = "/api"
            func TestAll(t *testing.T) {
                mux.ServeHTTP(w, httptest.NewRequest(http.MethodDelete, fmt.Sprintf("%s/items/%d", base, id), nil)) // -> drop_item
                url := server.URL + base + "/tags"
                http.Get(url) // -> list_tags
            }
        """,
        "src/test/java/ApiTest.java": """
            class ApiTest {
              static final String ITEMS = "/api/items";
              void all() {
                mvc.perform(get(ITEMS + "/{id}", 1)); // -> read_item
                rest.exchange("/api/items", HttpMethod.POST, null, String.class); // -> add_item
                given().when().get("/api/tags"); // -> list_tags
              }
            }
        """,
        "tests/api.rs": """
            async fn all() {
                client.delete(&format!("{}/api/items/{id}", app.address)).send().await; // -> drop_item
            }
        """,
        "spec/api_spec.rb": """
            it "reads" do
              get "/api/tags/#{tag.id}" # -> read_tag
            end
        """,
        "tests/ApiTest.php": """
            <?php
            function all($test, $id) {
                $test->postJson('/api/items', []); // -> add_item
                $test->get('/api/items/' . $id); // -> read_item
            }
        """,
    })  # fmt: skip


def test_a_database_session_is_no_client(check_requests):
    check_requests({
        ".gitignore": ".venv\n",
        ".venv/pyvenv.cfg": "home = /nowhere\nversion = 3.11.0\n",
        ".venv/lib/python3.11/site-packages/sqlalchemy/__init__.py": "class Session:\n    def delete(self, row): ...\n",
        ".venv/lib/python3.11/site-packages/requests/__init__.py": "class Session:\n    def delete(self, url): ...\n",
        "tools/purge.py": """
            import requests, sqlalchemy
            ITEM = "http://localhost/api/items/1"
            def from_the_table(session: sqlalchemy.Session):
                session.delete(ITEM)
            def over_http(session: requests.Session):
                session.delete(ITEM)  # -> drop_item
        """,
    })  # fmt: skip


def test_a_wrapper_is_no_client_of_what_its_callers_request(check_requests):
    check_requests({
        "web/client.js": """
            import axios from "axios";
            const send = (options) => fetch(options.url, { method: options.method });
            const forMethod = (method) => (options) => send({ ...options, method });
            const client = { get: forMethod("GET"), post: forMethod("POST") };
            export const list = () => client.get({ url: "/api/items" }); // -> list_items
            export const add = () => client.post({ url: "/api/items" }); // -> add_item
            export function resource(base) {
              return { all: () => axios.get(base) }; // -> list_tags
            }
            resource("/api/tags");
        """
    })  # fmt: skip


def test_with_thousands_of_requests_wrappers_are_left_out_and_a_gap_says_so(repo, monkeypatch):
    monkeypatch.setattr("bridge.graph.http.requests.finding._MOST_IN_FULL", 1)
    client = 'const load = (name) => fetch(`/api/${name}`);\nload("items");\nfetch("/api/items");\n'
    repo.write({"server/app.py": API, "web/client.js": client})
    for _ in range(2):
        answer = repo.bridge.callers("list_items")
        assert [row.line for row in answer.results[0].callers if row.confidence != "possible"] == [3]
        assert [gap.detail.rpartition(" ")[2] for gap in answer.gaps] == ["web/client.js:1"]


def test_head_and_options_are_requests_only_with_a_url(repo):
    api = """
        from fastapi import FastAPI
        app = FastAPI()
        @app.api_route("/items", methods=["HEAD", "OPTIONS"])
        def peek(): ...
    """
    calls = """
        EAGER = "/items"
        def test_it(remote, table):
            remote.head("/items")
            remote.options("/items")
            table.head(EAGER)
            table.options(EAGER)
    """
    repo.write({"app.py": api, "test_it.py": calls})
    assert set(repo.callers("peek")) == {("test_it.py", 3), ("test_it.py", 4)}


def test_a_route_with_a_nested_repeat_may_serve_what_starts_as_it_does(repo):
    urls = 'from django.urls import re_path\ndef page(request): ...\nurlpatterns = [re_path(r"^docs/(a+)+/$", page)]\n'
    tests = f'def test_it(client):\n    client.get("/docs/{"a" * 50}!")\n    client.get("/other/a/")\n'
    assert repo.write({"urls.py": urls, "test_it.py": tests}).callers("page") == {("test_it.py", 2): "possible"}


def test_layers_of_classes_on_both_sides(check_requests):
    api = """
        from fastapi import APIRouter, FastAPI
        class Guarded(APIRouter): ...
        books = Guarded(prefix="/books", tags=["a"])
        @controller(books)
        class Books:
            @books.get("")
            def every(self): ...
            @books.put("/{id}")
            def change(self, id): ...
            @books.get("/{id}")
            def one(self, id): ...
            @books.post("/{id}/pages/{page}")
            def mark(self, id, page): ...
        api = APIRouter(prefix="/api")
        api.include_router(books)
        def mount(app):
            app.include_router(api)
    """
    files = {
        "tests/routes/__init__.py": """
            class Base:
                prefix = "/api"
                base = prefix
                @classmethod
                def item(cls, id):
                    return f"{cls.base}/{id}"
            class BookRoutes(Base):
                base = f"{Base.prefix}/books"
            class Cases:
                url: str
                def __init__(self, client):
                    self.client = client
            class BookCases(Cases):
                url = BookRoutes.base
        """,
        "tests/test_books.py": """
            import pytest
            from tests import routes
            from tests.routes import BookCases, BookRoutes, Cases
            def test_item(client, book):
                url = routes.BookRoutes.item(book["id"])
                client.get(url)  # -> one
                url = BookRoutes.base + f"/{book.id}/pages/{book.page}"
                client.post(url)  # -> mark
            @pytest.mark.parametrize("kind", [BookCases])
            def test_kinds(client, kind: type[Cases]):
                case = kind(client)
                client.get(case.url)  # -> every
            @pytest.mark.parametrize(("method", "url"), [("put", BookRoutes.item(1))])
            def test_methods(client, method, url):
                client.request(method, url)  # -> change
        """,
        "web/tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"~/*": ["./*"]}}}',
        "web/lib/base/index.ts": 'export { link } from "./link";',
        "web/lib/base/link.ts": """
            const parts = { host: "http://placeholder.com", prefix: "" };
            export function configure(host: string, prefix: string) { parts.host = host; parts.prefix = prefix; }
            export function link(rest: string, query: Record<string, string> | null = null): string {
              const url = new URL(parts.prefix + rest, parts.host);
              for (const key in query) url.searchParams.append(key, query[key]);
              return url.toString().replace("http://placeholder.com", "");
            }
        """,
        "web/lib/base/crud.ts": """
            import { link } from "~/lib/base";
            export interface Sender { get<T>(url: string): T; put<T, U>(url: string, data: U): T; post(url: string): void }
            export abstract class Api {
              sender: Sender;
              constructor(sender: Sender) { this.sender = sender; }
            }
            export abstract class Reading<T> extends Api {
              abstract root: string;
              abstract item(id: string | number): string;
              async all(page = 1) { return await this.sender.get<Array<T>>(link(this.root, { page })); } // -> every
            }
            export abstract class Writing<T, U = T> extends Reading<T> {
              async save(id: string, data: U) { return await this.sender.put<T, U>(this.item(id), data); } // -> change
            }
        """,
        "web/lib/books.ts": """
            import { Writing } from "~/lib/base/crud";
            import { link } from "./base";
            const prefix = "/api";
            const paths = {
              root: `${prefix}/books`,
              item: (id: string) => `${prefix}/books/${id}`,
              page(id: string, page: number) { return `${paths.item(id)}/pages/${page}`; },
            };
            export class BookApi extends Writing<string> {
              root: string = paths.root;
              item = paths.item;
              mark(id: string) { return this.sender.post(paths.page(id, 1)); } // -> mark
              search(query: object) { return this.sender.get<{ a: (b: string) => void }>(link(paths.root, query)); } // -> every
            }
            export class PublicApi extends Writing<string> {
              constructor(sender: any, private readonly shelf: string) { super(sender); }
              root = `${prefix}/${"books"}`;
              item = (id: string) => this.root + "/" + id;
              one(id: string) { return this.sender.get(this.item(id)); } // -> one
            }
        """,
    }
    check_requests(files, api)


def test_the_ways_in_which_test_suites_wrap_their_client(check_requests):
    check_requests({
        "tests/base.py": """
            class Base:
                def send(self, method, path, org=None):
                    if org:
                        path = "/{}{}".format(org.slug, path)
                    call = getattr(self.client, method.lower())
                    return call(path, headers={})
                def direct(self, verb, url):
                    return getattr(self.client, verb)(url)
                def fetch(self, *args, **options):
                    return self.client.get(*args, **options)
            class Reads:
                version = "api"
                def name(self):
                    return self.resource.lower()
                @property
                def url(self):
                    return f"/{self.version}/{self.name()}"
                def test_read(self):
                    self.client.get(self.url)  # -> list_tags
        """,
        "tests/test_a.py": """
            from tests.base import Base, Reads
            class TestTags(Reads, Base):
                resource = "Tags"
                def test_all(self, client, live_server):
                    self.send("post", "/api/items")  # -> add_item
                    self.send("GET", "/api/items/{}".format(7))  # -> read_item
                    self.direct("delete", "/api/items/1")  # -> drop_item
                    self.fetch("/api/items/latest")  # -> latest
                    for verb in ("get", "post"):
                        getattr(client, verb)("/api/items")  # -> list_items add_item
                    client.get("https://shop.example.com/api/tags/1")  # -> read_tag
                    client.get(live_server.url + "/api/tags")  # -> list_tags
                    client.get("api/tags")  # -> list_tags
                    url = "/api/items"
                    url += "/latest"
                    client.get(url)  # -> latest
        """,
    })  # fmt: skip


def test_wrappers_in_languages_that_flow_does_not_read(check_requests):
    check_requests({
        "a/helpers_test.go": """
            package a
            func perform(h http.Handler, method, path string) {
                h.ServeHTTP(w, httptest.NewRequest(method, "/api"+path, nil))
            }
            func (s *Suite) read(path string) { perform(s.mux, http.MethodGet, path) }
        """,
        "a/main_test.go": """
            package a
            func TestAll(t *testing.T) {
                perform(mux, "POST", "/items") // -> add_item
                s.read("/tags/" + id) // -> read_tag
            }
        """,
    })  # fmt: skip


def test_a_function_that_a_hook_returns(check_requests):
    check_requests({"ui.ts": """
        import { useCallback } from "react";
        function useApi() {
            return { del: useCallback((url: string) => fetch(`/api${url}`, { method: "DELETE" }), []) };
        }
        export function Item({ id }) {
            const { del } = useApi();
            return () => del(`/items/${id}`); // -> drop_item
        }
    """})  # fmt: skip


def test_django_fetches_the_page_of_an_expected_redirect(check_requests):
    check_requests({"tests/test_a.py": """
        def test_a(self, response):
            self.assertRedirects(response, "/api/tags")  # -> list_tags
            self.assertRedirects(response, "/api/items", fetch_redirect_response=False)
    """})  # fmt: skip


def test_the_ways_through_wrappers_do_not_multiply(check_requests):
    layers = "".join(
        f"def layer_{n + 1}(url):\n    layer_{n}(url)\n    layer_{n}(url)\n    layer_{n}(url)\n" for n in range(10)
    )
    head = "import requests\ndef layer_0(url):\n    requests.get(url)\n"
    check_requests({"client.py": head + layers + 'layer_10("http://localhost/api/tags")  # -> list_tags\n'})


def test_a_tuple_is_no_url(check_requests):
    check_requests({"pool.py": """
        def find(servers, path):
            return servers.get((1, path))
        find(all_servers, "/api/tags")
    """})  # fmt: skip
