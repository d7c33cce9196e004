import subprocess


def package(name, rest=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{rest}'


def test_a_workspace_with_no_lock_file_and_an_empty_cache(desk, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(desk.outside / "cargo"))
    desk.check("work", {
        "Cargo.toml": '[workspace]\nmembers = ["core", "app"]\n',
        "core/Cargo.toml": package("shop-core", "[features]\nextra = []\n"),
        "core/src/lib.rs": """
            pub struct Job;
            impl Job { pub fn work(&self) -> u32 { 1 } }
            #[cfg(feature = "extra")]
            fn extra() { Job.work(); } // => core/src/lib.rs:2
            #[cfg(target_os = "haiku")]
            fn elsewhere() { Job.work(); } // => not_loaded
        """,
        "core/src/orphan.rs": "fn orphan() { crate::Job.work(); } // => not_loaded\n",
        "core/tests/outer.rs": "#[test]\nfn outer() { shop_core::Job.work(); } // => core/src/lib.rs:2\n",
        "app/Cargo.toml": package("app", """
            [dependencies]
            itoa = "1"
            base = { package = "shop-core", path = "../core" }
        """),
        "app/src/main.rs": """
            use base::Job as Task;
            fn main() {
                println!("😀 {}", Task.work()); // => core/src/lib.rs:2
                vec![Task].iter().map(|task| task.work()); // => core/src/lib.rs:2
                itoa::Buffer::new().work(); // => nothing
            }
        """,
    })  # fmt: skip
    assert ["itoa" in note and "cargo fetch" in note for note in desk.notes()] == [True]


def test_build_scripts_and_macros_are_run_only_in_a_trusted_root(desk):
    desk.write({
        "Cargo.toml": package("app", '[dependencies]\nmaker = { path = "maker" }\n'),
        "build.rs": f"""
            fn main() {{
                std::fs::write("{desk.evidence}", "").unwrap();
                let file = std::env::var("OUT_DIR").unwrap() + "/made.rs";
                std::fs::write(file, "fn built() -> Job {{ Job }}").unwrap();
            }}
        """,
        "maker/Cargo.toml": package("maker", "[lib]\nproc-macro = true\n"),
        "maker/src/lib.rs": """
            use proc_macro::TokenStream;
            #[proc_macro]
            pub fn make(_: TokenStream) -> TokenStream { "fn made() -> Job { Job }".parse().unwrap() }
        """,
    })  # fmt: skip
    library = """
        pub struct Job;
        impl Job { pub fn work(&self) {} }
        include!(concat!(env!("OUT_DIR"), "/made.rs"));
        maker::make!();
        pub fn run() {
            built().work(); // => BOUND
            made().work(); // => BOUND
        }
    """
    desk.write({"src/lib.rs": ""})
    subprocess.run(["cargo", "generate-lockfile", "--offline", "--quiet"], cwd=desk.root, check=True)
    desk.plant("wrapper")
    desk.write({".cargo/config.toml": f'[build]\nrustc-wrapper = "{desk.root}/wrapper"\n'})
    desk.check("work", {"src/lib.rs": library.replace("BOUND", "nothing")})
    assert ["codebridge trust" in note for note in desk.notes()] == [True]
    assert not desk.evidence.exists()
    desk.configure("", trusted=True)
    desk.check("work", {"src/lib.rs": library.replace("BOUND", "src/lib.rs:2")})
    assert desk.notes() == []
