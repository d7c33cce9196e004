"""Kotlin and Java in one project, each with its own server."""

from bridge.base.source import Source
from bridge.syntax.java_view.classes import java_files

CART = "src/main/kotlin/shop/Cart.kt"
PROJECT = {
    "src/main/java/shop/Priced.java": "package shop;\npublic interface Priced { int total(); }\n",
    CART: """
        package shop

        class Cart(var owner: String) : Priced {
          override fun total(): Int = 1
          fun add(item: String) = apply { }
          @JvmName("addCount") fun put(count: Int) { }
          class Builder
          internal constructor(val size: Int) {
            fun build(): Cart = Cart("")
          }
          companion object {
            @JvmStatic fun builder() = Builder(1)
          }
        }

        class Quote {
          fun total(): Int = 2
        }

        fun due(priced: Priced) = priced.total() // dispatch
    """,
    "src/main/kotlin/shop/Use.kt": "package shop\n\nfun use() = Cart.builder().build().total() // resolved\n"
    'fun fill(items: MutableList<String>) = items.add("tea")\n',
    "src/main/java/shop/Till.java": """
        package shop;

        class Till {
          void ring(Quote quote) {
            Cart cart = Cart.builder().build();
            cart.add("tea").total(); // resolved
            quote.total();
            cart.setOwner(cart.getOwner());
            cart.addCount(CartKt.due(cart));
          }
        }
    """,
}


def test_java_calls_kotlin(repo):
    repo.write(PROJECT)
    assert repo.callers("Cart.total") == repo.marked()
    till = "src/main/java/shop/Till.java"
    assert repo.callers("Cart.add") == {(till, 6): "resolved"}
    assert repo.callers("due") == {(till, 9): "resolved"}
    assert repo.callers("Cart.put") == {(till, 9): "dispatch"}
    uses = repo.result("references", "Cart.owner").references
    assert [(row.line, row.role, row.confidence) for row in uses] == [(8, "write", "dispatch"), (8, "read", "dispatch")]
    assert {row.path for row in repo.result("references", "Priced").references} == {CART}

    # The stand-ins stay the same, and each name in them now leads to another line.
    before = repo.callers("Cart.builder")
    repo.write({CART: b"\n\n" + (repo.root / CART).read_bytes()})
    assert repo.callers("Cart.builder") == before
    assert set(before.values()) == {"resolved"}

    # The files that call `build` do not change, and what they call next does.
    text = (repo.root / CART).read_text().replace('build(): Cart = Cart("")', "build(): Quote = Quote()")
    assert repo.write({CART: text.encode()}).callers("Quote.total") == {
        (till, 7): "resolved",
        ("src/main/kotlin/shop/Use.kt", 3): "resolved",
    }


def java_of(kotlin, name):
    return " ".join(java_files([Source("my-tools.kt", kotlin.encode())])[name].code.split())


def test_signatures_are_spelled_as_the_compiler_does():
    kotlin = """
        import a.Clock as Timer
        @JvmOverloads
        fun <T : Any> List<T>.pick(count: Int = 1, vararg by: (T) -> Int?): Map<String, *>? = null
        private fun hidden() {}
        val Timer.isLate: Boolean get() = true
    """
    head, key = (
        "public static <T extends Object> java.util.Map<String, ?>",
        "kotlin.jvm.functions.Function1<T, Integer>",
    )
    assert java_of(kotlin, "My_toolsKt").split(" { throw null; } ") == [
        f"public final class My_toolsKt {{ {head} pick(java.util.List<T> p1, int p2, {key}... p3)",
        f"{head} pick(java.util.List<T> p1, {key}... p2)",
        "public static boolean isLate(a.Clock p1)",
        "}",
    ]


def test_a_class_that_two_modules_declare_is_left_out():
    sources = [Source(f"{module}/Clock.kt", b"package a\nclass Clock\n") for module in ("jvm", "android")]
    assert list(java_files(sources)) == ["a.ClockKt"]
