"""Calls that name neither a function nor a constructor, and containers of providers."""


def test_a_function_pointer_is_followed_through_its_field(repo):
    source = """
        struct ops { int (*open)(int); int (*recv)(int); };
        int take(int n) { return n; }
        int start(int n) { return n; }
        struct ops named = { .open = start, .recv = take };
        struct late { int (*run)(int); };
        struct entry { const char *name; int (*skip)(int); int (*call)(int); };
        struct entry table[] = { { "a", start, &take } };
        int pump(struct ops *o, struct late *l) {
            l->run = o->recv;
            o->open(1);
            o->recv(1); // dispatch
            table[0].skip(1);
            table[0].call(1); // dispatch
            return (*l->run)(2); // dispatch
        }
    """
    repo.check_callers("take", {"main.c": source})


def test_cpp_constructs_through_makers_containers_and_subclasses(repo):
    source = """
        namespace std {
        template <class T, class... A> T *make_unique(A... a);
        template <class T> struct vector { template <class... A> void emplace_back(A... a); };
        }
        struct Box {
            Box() {}
            Box(int a, int b) {}
        };
        struct Crate : Box {
            Crate() {}
            Crate(int a) : Box(a, a) {}
        };
        void fill(std::vector<Box> &boxes, std::vector<Crate> &crates) {
            std::make_unique<Box>(1, 2);
            std::make_unique<Box>();
            boxes.emplace_back(1, 2);
            crates.emplace_back();
        }
    """
    repo.write({"main.cpp": source})
    assert {line for _, line in repo.callers("Box.Box~1")} == {10, 15}
    assert repo.callers("Box.Box~2") == {
        ("main.cpp", 11): "resolved", ("main.cpp", 14): "dispatch", ("main.cpp", 16): "dispatch"
    }  # fmt: skip


def test_java_constructors_and_beans(repo):
    source = """
        // import org.springframework.stereotype.*;
        @interface Service {} @interface Bean {} @interface Autowired {} @interface Qualifier { String value(); }
        interface Store {}
        class Clock { Clock() {} }
        class Watch extends Clock {
            Watch() {}
            Watch(int hour) { this(); }
        }
        @Service class Disk implements Store {}
        @Service class Shop {
            @Autowired @Qualifier("wall") Clock wall;
            @Autowired Clock any;
            Shop(Store store) {}
        }
        class App {
            java.util.function.Supplier<Clock> maker = Clock::new;
            @Bean Clock wall() { return null; }
            @Bean Clock desk() { return null; }
            void plain(Store store) {}
        }
    """
    repo.write({"App.java": source})
    assert {line for _, line in repo.callers("Clock.Clock")} == {6, 16}
    assert repo.callers("Disk") == {("App.java", 13): "dispatch"}
    assert repo.callers("App.wall") == {("App.java", 11): "dispatch", ("App.java", 12): "possible"}
    assert repo.callers("App.desk") == {("App.java", 12): "possible"}


def test_nestjs_providers_by_type_and_by_token(repo):
    source = """
        import { Controller, Inject, Injectable } from "@nestjs/common";
        @Injectable() export class Cats {}
        export function connect() {}
        export const providers = [{ provide: "DB", useFactory: connect }];
        @Controller() export class Pets {
          constructor(
            private cats: Cats,
            @Inject("DB") private db: unknown,
          ) {}
        }
        export class Plain { constructor(cats: Cats) {} }
    """
    repo.write({"tsconfig.json": '{"compilerOptions": {"experimentalDecorators": true}}', "app.ts": source})
    assert repo.callers("Cats") == {("app.ts", 7): "dispatch"}
    assert repo.callers("connect") == {("app.ts", 8): "dispatch"}


def test_callees_has_what_a_maker_builds_and_leaves_a_pointer_open(repo):
    source = """
        namespace std { template <class T> T *make_unique(); }
        struct Box { void (*open)(); };
        void fill() { std::make_unique<Box>()->open(); }
    """
    result = repo.write({"main.cpp": source}).result("callees", "fill")
    assert "main.cpp::Box" in {row.callee for row in result.callees}
    assert result.unbound == ("open",)


def test_a_base_that_is_named_through_an_alias(repo):
    source = "struct Base {};\nusing Top = Base;\nstruct Child : Top {};\nstruct Last : Child {};\n"
    rows = repo.write({"main.cpp": source}).result("implementations", "Base").implementations
    assert [(row.name, row.depth) for row in rows] == [("Child", 1), ("Last", 2)]


def test_an_implementation_that_a_macro_writes(repo):
    source = """
        pub trait Show {}
        pub struct Plain;
        impl Show for Plain {}
        pub struct Made;
        macro_rules! show { ($t:ty) => { impl Show for $t {} }; }
        show!(Made);
    """
    repo.write({"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n', "src/lib.rs": source})
    result = repo.result("implementations", "Show")
    assert [row.name for row in result.implementations] == ["Plain"]
    assert result.detail.endswith("at src/lib.rs:6")
