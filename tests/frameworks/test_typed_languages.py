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
