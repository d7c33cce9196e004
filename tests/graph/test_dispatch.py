"""Dispatch in each language that has a compiler behind it."""

import pytest


def ids(repo, selector, **options):
    return [row.id.partition("::")[2] for row in repo.result("implementations", selector, **options).implementations]


def test_typescript(repo):
    repo.check_callers("Cart.total", {
        "tsconfig.json": '{"compilerOptions": {"strict": true, "jsx": "preserve"}}',
        "cart.ts": """
            export interface Priced { total(): number }
            export abstract class Basket implements Priced { total() { return 0 } }
            export class Cart extends Basket { total() { return super.total() } }
            export class Quote extends Basket { constructor(tax: number) { super() } }
            export class Offer extends Quote { constructor() { super(1) } }
            export class Copy extends Quote {}
            export default function Badge() { return null }
        """,
        "page.tsx": """
            import Tag, { Basket, Cart, Copy, Quote, type Priced } from "./cart";
            export const render = (cart: Cart, quote: Quote, basket: Basket, priced: Priced, loose: any) => [
              cart?.total(), // resolved
              quote.total(),
              basket.total(), // dispatch
              priced.total(), // dispatch
              loose.total(), // possible
              <Tag />,
              new Quote(1),
              new Copy(1),
            ];
        """,
    })  # fmt: skip
    assert repo.callers("Badge") == {("page.tsx", 8): "resolved"}
    assert repo.callers("Quote") == {("page.tsx", 9): "resolved"}
    assert set(repo.callers("Quote.constructor")) == {("cart.ts", 5), ("page.tsx", 9), ("page.tsx", 10)}
    assert repo.result("callers", "Priced.total").through_overrides == 4
    assert ids(repo, "Priced.total") == ["Basket.total", "Cart.total"]


def test_a_typescript_class_that_fits_an_interface_without_naming_it(check_callers):
    check_callers("Disk.save", {"a.ts": """
        interface Saver { save(): void }
        interface Editor { save(): void; undo(): void }
        class Disk { save() {} }
        export function run(saver: Saver, editor: Editor) {
          saver.save(); // dispatch
          editor.save();
        }
        run(new Disk(), null!);
    """})  # fmt: skip


def test_commonjs(check_callers):
    check_callers("util.js::slug", {
        "util.js": "function slug(text) {}\nmodule.exports = { slug, tidy: slug };\n",
        "page.js": """
            const { slug: s, tidy } = require("./util");
            const util = require("./util");
            s("a"); // resolved
            tidy("a"); // resolved
            util.slug("a"); // resolved
        """,
    })  # fmt: skip


def test_an_exported_function_expression_with_a_name_of_its_own(check_callers):
    check_callers("util.js::slug", {
        "util.js": "exports.slug = function slug(text) {};\n",
        "page.js": 'const { slug } = require("./util");\nslug("a"); // resolved\n',
    })  # fmt: skip


def test_go(repo):
    repo.check_callers("Disk.Close", {
        "go.mod": "module example.com/store\n\ngo 1.22\n",
        "types.go": """
            package store

            type Closer interface{ Close() error }
            type Flusher interface {
                Close() error
                Flush()
            }
            type Disk struct{}
            type Cached struct{ *Disk }
            type Shadow struct{ *Disk }
        """,
        "store.go": """
            package store

            import "io"

            func (d *Disk) Close() error  { return nil }
            func (s Shadow) Close() error { return nil }

            func Run(c Closer, f Flusher, any io.Closer, cached Cached, shadow Shadow) {
                c.Close() // dispatch
                f.Close()
                any.Close() // dispatch
                cached.Close() // resolved
                shadow.Close()
            }
        """,
    })  # fmt: skip
    assert repo.callers("Shadow.Close") == {
        ("store.go", 9): "dispatch",
        ("store.go", 11): "dispatch",
        ("store.go", 13): "resolved",
    }
    assert set(ids(repo, "Closer")) >= {"Disk", "Cached", "Shadow"}
    assert ids(repo, "Disk.Close", up=True) == ["Closer.Close"]


def test_rust(repo):
    repo.check_callers("impls.rs::Square.area", {
        "Cargo.toml": '[package]\nname = "shapes"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/impls.rs": """
            use crate::{Dot, Shape, Square};
            impl Shape for Square { fn area(&self) -> u32 { 4 } }
            impl Shape for Dot { fn area(&self) -> u32 { 0 } }
            pub fn unit() -> u32 { 1 }
        """,
        "src/lib.rs": """
            mod impls;
            use impls::unit as one;
            pub trait Shape { fn area(&self) -> u32; }
            pub trait Land { fn area(&self) -> u32; }
            pub struct Square;
            pub struct Dot;
            pub fn sum<T: Shape>(any: Box<dyn Shape>, each: T, land: &dyn Land, square: Square, dot: Dot) -> u32 {
                assert!(square.area() > one()); // resolved
                any.area() // dispatch
                    + each.area() // dispatch
                    + land.area()
                    + dot.area()
            }
        """,
    })  # fmt: skip
    assert repo.callers("unit") == {("src/lib.rs", 8): "resolved"}
    assert ids(repo, "Shape") == ["Square", "Dot"]


def test_cpp(repo):
    repo.check_callers("Circle::draw", {
        "shape.h": """
            struct Shape { virtual void draw(); void name(); };
            struct Round : Shape { void draw() override {} };
            struct Circle : Round { void draw() override; void name(); };
            struct Line : Shape {};
        """,
        "shape.cpp": '#include "shape.h"\nvoid Shape::draw() {}\nvoid Circle::draw() { Round::draw(); }\nvoid Circle::name() {}\n',
        "main.cpp": """
            #include "shape.h"
            void run(Shape *shape, Circle &circle, Line line) {
              shape->draw(); // dispatch
              circle.draw(); // resolved
              line.draw();
              shape->name();
            }
        """,
    })  # fmt: skip
    assert repo.callers("Circle::name") == {}, "hiding a member that is not virtual is no dispatch"


def test_java(repo):
    repo.check_callers("Mail.send~1", {
        "src/app/Channel.java": "package app;\npublic interface Channel { void send(String text); void send(int code); }\n",
        "src/app/Mail.java": """
            package app;
            public class Mail implements Channel {
              public Mail() { this(1); }
              public Mail(int port) {}
              public void send(String text) {}
              public void send(int code) {}
            }
        """,
        "src/app/Main.java": """
            package app;
            class Main {
              void run(Channel channel, Mail mail) {
                channel.send("a"); // dispatch
                channel.send(1);
                mail.send("a"); // resolved
                mail.send(1);
                new Mail();
                new Mail(2);
              }
            }
        """,
    })  # fmt: skip
    assert set(repo.callers("Mail")) == {("src/app/Main.java", 8), ("src/app/Main.java", 9)}
    assert set(repo.callers("Mail.Mail~2")) == {("src/app/Mail.java", 3), ("src/app/Main.java", 9)}


def test_a_language_without_a_server_is_a_gap_only_where_it_has_sites(repo):
    repo.configure('[languages.swift]\nserver = ""')
    repo.write({"a.swift": "func greet() {}\nfunc alone() {}\nfunc main() {\n  greet()\n}\n"})
    answer = repo.bridge.callers("greet")
    assert [gap.language for gap in answer.gaps] == ["swift"]
    assert [(row.line, row.confidence, row.reason) for row in answer.results[0].callers] == [
        (4, "possible", "no_server")
    ]
    assert repo.bridge.callers("alone").complete


def test_a_default_export_is_called_without_any_name_of_its_own(check_callers):
    check_callers("charge", {
        "tsconfig.json": '{"compilerOptions": {"module": "nodenext"}}',
        "pay.ts": "export default function charge(cents: number) {}\n",
        "other.ts": "export default function refund(cents: number) {}\n",
        "use.ts": """
            import * as pay from "./pay.js";
            import * as other from "./other.js";
            pay.default(1);  // resolved
            other.default(1);
        """,
    })  # fmt: skip


@pytest.mark.parametrize(("selector", "name"), [("mount", "mount"), ("routes.js::default", "")])
def test_a_module_is_called_as_it_is_required(check_callers, selector, name):
    check_callers(selector, {
        "routes.js": f"module.exports = function {name}(app) {{}};\n",
        "admin/routes.js": "module.exports = function (app) {};\n",
        "app.js": 'require("./routes")(1);  // resolved\nrequire("./admin/routes")(1);\nrequire("./routes");\n',
    })  # fmt: skip


def test_a_function_that_is_assigned_to_a_local_object(check_callers):
    check_callers("handlers.view", {"app.js": """
        function routes(request) {
          const handlers = {};
          handlers.view = function () {};
          request.view = function () {};
          return handlers;
        }
        routes().view();  // resolved
    """})  # fmt: skip


def test_a_trait_is_implemented_for_types_of_other_crates(repo):
    repo.check_callers("String.show", {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": """
            pub trait Show { fn show(&self); }
            impl Show for String { fn show(&self) {} }
            impl<T> Show for Vec<T> { fn show(&self) {} }
            impl Show for dyn Send + Sync { fn show(&self) {} }
            pub fn any(x: &dyn Show) { x.show() }  // dispatch
            pub fn text(x: String) { x.show() }  // resolved
            pub fn list(x: Vec<u8>) { x.show() }
        """,
    })  # fmt: skip
    types, members = (repo.result("implementations", name).implementations for name in ("Show", "Show.show"))
    assert [(row.name, row.line) for row in types] == [("String", 2), ("Vec", 3), ("Send", 4)]
    assert [row.id for row in members] == [f"src/lib.rs::{name}.show" for name in ("String", "Vec", "Send")]


def test_a_package_that_is_not_installed_is_not_our_default_export(check_callers):
    check_callers("start", {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@boot": ["./src/server.ts"]}}}',
        "src/server.ts": "export default function start() {}\n",
        "src/page.ts": 'import $ from "jquery";\nimport boot from "@boot";\n$();\nboot();  // resolved\n',
    })  # fmt: skip


def test_a_default_export_is_handed_on_by_an_index(check_callers):
    check_callers("draw", {
        "tsconfig.json": "{}",
        "widget/view.ts": "export default function draw() {}\n",
        "widget/index.ts": 'export { default } from "./view";\n',
        "page.ts": 'import paint from "./widget";\npaint();  // resolved\n',
    })  # fmt: skip
