"""Express, Next.js and Spring are asked themselves where generated URLs go."""

import itertools
import json
import random
import subprocess

import pytest
from packages import npm_install

WORDS = ["a", "A", "new", "7", "x.json"]
ENDS = ["/".join(words) for count in (1, 2, 3) for words in itertools.product(WORDS[: 7 - count], repeat=count)]
URLS = [f"/r/{end}" for end in ENDS] + [f"/r/{end}/" for end in ENDS[:12]]
TEST = "def test_all(client):\n" + "".join(f'    client.get("{url}")\n' for url in URLS)
SPRING = "6.2.1"

ASK_EXPRESS = """
const app = require("./app");
const serve = (url) => new Promise((end) => app.handle({ url, method: "GET", headers: {} }, { setHeader() {}, end }, () => end(null)));
Promise.all(JSON.parse(process.argv[1]).map(serve)).then((found) => console.log(JSON.stringify(found)));
"""
ASK_NEXT = """
const from = (name) => require(`next/dist/shared/lib/router/utils/${name}`);
const [urls, routes] = process.argv.slice(1).map((one) => JSON.parse(one));
const sorted = from("sorted-routes").getSortedRoutes(routes);
const serve = (url) => sorted.find((route) => from("route-regex").getRouteRegex(route).re.test(url));
console.log(JSON.stringify(urls.map((url) => (serve(url) ? `h${routes.indexOf(serve(url))}` : null))));
"""
ASK_SPRING = """
import java.util.*;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.*;
class Ask {
    public static void main(String[] given) {
        var routes = Arrays.stream(given[1].split(" ")).map(new PathPatternParser()::parse).toList();
        for (var url : given[0].split(" ")) {
            var fitting = routes.stream().filter(one -> one.matches(PathContainer.parsePath(url))).sorted().toList();
            var isClear = fitting.size() < 2 || fitting.get(0).compareTo(fitting.get(1)) != 0;
            System.out.println(fitting.isEmpty() ? "none" : isClear ? "h" + routes.indexOf(fitting.get(0)) : "ambiguous");
        }
    }
}
"""


@pytest.fixture(scope="module")
def node_path(tmp_path_factory):
    return npm_install(
        tmp_path_factory.mktemp("routers"), "--omit=optional", "--omit=peer", "express@5.1.0", "next@15.5.4"
    )


@pytest.fixture(scope="module")
def spring_jars(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spring")
    for name in ("web", "core", "jcl"):
        options = [f"-Dartifact=org.springframework:spring-{name}:{SPRING}", f"-DoutputDirectory={folder}"]
        subprocess.run(["mvn", "--batch-mode", "--quiet", "dependency:copy", *options], cwd=folder, check=True)
    return folder


def patterns(seed, parts, ends):
    """A part that takes the rest comes last. Those of one depth have one name, as Next.js demands."""
    shapes = [own for count in (1, 2) for own in itertools.product(parts, repeat=count)]
    chance = random.Random(seed)
    chosen = [[*own, chance.choice(["", "", *ends])] for own in chance.sample(shapes, 9)]
    return ["/r/" + "".join(part.replace("N", f"p{at}") for at, part in enumerate(own)).lstrip("/") for own in chosen]


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def compare(repo, routes, real, selectors):
    """A sure request goes there, and each that goes there is listed."""
    sure, listed = {}, set()
    for number, result in enumerate(repo.bridge.callers(selectors, limit=0).results):
        for row in (row for row in result.callers if row.through == "http"):
            listed.add((URLS[row.line - 2], f"h{number}"))
            sure |= {URLS[row.line - 2]: f"h{number}"} if row.confidence == "dispatch" else {}
    served = {url: name for url, name in zip(URLS, real, strict=True) if name not in (None, "none", "ambiguous")}
    assert len(served) > 15
    assert set(served.items()) - listed == set(), routes
    real = dict(zip(URLS, real, strict=True))
    assert {(url, name, real[url]) for url, name in sure.items() if real[url] not in (name, "ambiguous")} == set(), (
        routes
    )
    assert len(sure) > len(served) / 5


@pytest.mark.parametrize("seed", range(3))
def test_express(repo, node_path, seed):
    routes = patterns(seed, ["/a", "/new", "/:N", "/:N.json"], ["{/:more}", "/*rest", "/"])
    lines = ['const express = require("express");', "const app = express();", "module.exports = app;"]
    lines += [
        f'function h{n}(req, res) {{ res.end("h{n}"); }}\napp.get("{path}", h{n});' for n, path in enumerate(routes)
    ]
    repo.write({"app.js": "\n".join(lines), "test_all.py": TEST})
    (repo.root.parent / "node_modules").symlink_to(node_path)
    real = json.loads(output("node", "-e", ASK_EXPRESS, json.dumps(URLS), cwd=repo.root))
    compare(repo, routes, real, [f"h{number}" for number in range(len(routes))])


@pytest.mark.parametrize("seed", range(3))
def test_next(repo, node_path, seed):
    routes = patterns(seed, ["/a", "/new", "/7", "/[N-id]"], ["/[...rest]"])
    repo.write({f"app{route}/route.js": "export function GET() {}\n" for route in routes})
    repo.write({"package.json": '{"dependencies": {"next": "15"}}', "test_all.py": TEST})
    real = json.loads(output("node", "-e", ASK_NEXT, json.dumps(URLS), json.dumps(routes), cwd=node_path.parent))
    compare(repo, routes, real, [f"app{route}/route.js::GET" for route in routes])


@pytest.mark.parametrize("seed", [1, 2])
def test_spring(repo, spring_jars, seed):
    routes = patterns(seed, ["/a", "/new", "/{N}", "/*", "/{N:[0-9]+}", "/{N}.json"], ["/**", "/"])
    methods = "".join(f'    @GetMapping("{path}") void h{n}() {{}}\n' for n, path in enumerate(routes))
    repo.write(
        {"Api.java": f"import org.springframework.web.bind.annotation.*;\n@RestController\nclass Api {{\n{methods}}}\n"}
    )
    repo.write({"test_all.py": TEST})
    (spring_jars / "Ask.java").write_text(ASK_SPRING)
    real = output("java", "-cp", f"{spring_jars}/*", spring_jars / "Ask.java", " ".join(URLS), " ".join(routes))
    compare(repo, routes, real.split(), [f"h{number}" for number in range(len(routes))])
