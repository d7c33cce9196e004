"""Each runner is really run, on tests that fail. A test leaves its name in a file first, so we know which ones ran."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packages import npm_install

NODE_RUNNERS = ["jest@29.7.0", "vitest@2.1.9", "mocha@10.8.2", "@playwright/test@1.48.2"]


def ran(repo, selector="boom"):
    log = repo.root.parent / "ran"
    log.write_text("")
    (repo.answer,) = repo.bridge.tests(selector).results
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, "PATH": path, "RAN": str(log)}
    command = repo.answer.command
    done = subprocess.run(command, shell=True, cwd=repo.root, env=environment, capture_output=True, check=False)
    print(command, done.stdout.decode(), done.stderr.decode())
    assert done.returncode != 0
    return " ".join(sorted(log.read_text().split()))


def skipped(repo):
    return [test.name for test in repo.answer.tests if test.skipped]


PYTHON = """
    import os
    def note(name):
        with open(os.environ["RAN"], "a") as file:
            print(name, file=file)
    def boom(name):
        note(name)
        raise ValueError
"""
UNITTEST = """
    import unittest, lib
    from {} import TestCase
    class Cases(TestCase):
        def test_a(self): lib.boom("a")
        def test_a_not(self): lib.note("not")
        @unittest.skip("later")
        def test_off(self): lib.boom("off")
"""


def test_pytest_in_two_projects(repo):
    source = 'import lib\ndef test_a(): lib.boom("{}")\ndef test_a_not(): lib.note("not")\n'
    files = {"lib.py": PYTHON, "@scope/test_a.py": source.format("a"), "sub/test_b.py": source.format("b")}
    repo.write(files | {"sub/pytest.ini": "[pytest]\npythonpath = ..\n"})
    assert ran(repo) == "a b"


@pytest.mark.parametrize("path", ["tests/test_[id].py", "app/[id]/a b/test_b.py"])
def test_pytest_with_a_path_that_it_cannot_be_given(repo, path):
    source = 'import lib\ndef test_a(): lib.boom("{}")\n'
    other = 'import lib\ndef test_a(): lib.note("not")\n'
    files = {"lib.py": PYTHON, "test_a.py": source.format("a"), path: source.format("b"), "tests/test_i.py": other}
    assert ran(repo.write(files)) == "a b"


def test_pytest_whose_options_leave_out_a_mark(repo):
    source = 'import lib, pytest\ndef test_a(): lib.boom("a")\n@pytest.mark.slow\ndef test_b(): lib.boom("b")\n'
    options = '[tool.pytest.ini_options]\naddopts = [\n  "-q",\n  "-m", "not slow",\n]\n'
    assert ran(repo.write({"lib.py": PYTHON, "test_a.py": source, "pyproject.toml": options})) == "a b"


def test_unittest(repo):
    assert ran(repo.write({"lib.py": PYTHON, "tests/test_a.py": UNITTEST.format("unittest")})) == "a"
    assert skipped(repo) == ["test_off"]
    assert any(line.endswith("test_off (skipped)") for line in repo.lines("tests", symbols="boom"))


def test_django_in_the_environment_of_the_project(repo):
    manage = """
        import os, sys
        from django.core.management import execute_from_command_line
        os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
        execute_from_command_line(sys.argv)
    """
    source = UNITTEST.format("django.test").replace("TestCase", "SimpleTestCase")
    repo.write(
        {".gitignore": ".venv", "lib.py": PYTHON, "manage.py": manage, "settings.py": "", "app/tests.py": source}
    )
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable], cwd=repo.root, check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", ".venv", "django~=5.2"], cwd=repo.root, check=True)
    assert ran(repo) == "a"
    assert repo.answer.command.startswith(".venv/bin/python manage.py test app.tests.Cases.test_a")


@pytest.fixture(scope="module")
def node_modules(tmp_path_factory):
    return npm_install(tmp_path_factory.mktemp("runners"), *NODE_RUNNERS)


@pytest.mark.parametrize(
    ("runner", "head"),
    [
        ("jest", ""),
        ("mocha", ""),
        ("vitest", 'import { describe, it } from "vitest";'),
        ("node", 'const { describe, it } = require("node:test");'),
        ("@playwright/test", 'const { test } = require("@playwright/test");'),
    ],
)
def test_javascript(repo, node_modules, runner, head):
    library = """
        function note(name) { require("fs").appendFileSync(process.env.RAN, name + " "); }
        exports.note = note;
        exports.boom = function (name) { note(name); throw new Error(); };
    """
    sources = {
        "a.test.js": r"""
            describe("v1.2 (outer)", () => { describe("inner", () => {
              it("splits on \n and \\n, it's 100%s", () => { lib.boom("a"); });
              it("adds +", () => { lib.boom("b"); });
              it("adds -", () => { lib.note("not"); });
              it.skip("off", () => { lib.boom("off"); });
            }); });
            it("same", () => { lib.boom("c"); });
        """,
        "@b.test.js": 'it("same", () => { lib.note("not"); });\nit("own", () => { lib.boom("d"); });',
        "c.test.js": 'for (const name of ["e", "f"]) it(name, () => { lib.boom(name); });',
        "data.test.js": 'it("same", () => { lib.note("not"); });',
    }
    if "playwright" in runner:
        sources = {path: text.replace("describe(", "test.describe(") for path, text in sources.items()}
        sources = {path: text.replace("it(", "test(").replace("it.", "test.") for path, text in sources.items()}
    repo.write({path: f'{head}\nconst lib = require("./lib.js");\n{text}' for path, text in sources.items()})
    repo.write({"lib.js": library, "package.json": f'{{"devDependencies": {{"{runner}": "*"}}}}'})
    (repo.root.parent / "node_modules").symlink_to(node_modules)
    assert ran(repo) == "a b c d e f"
    assert (repo.answer.total, skipped(repo)) == (6, ["off"])


NOTING = 'exports.boom = (name) => { require("fs").appendFileSync(process.env.RAN, name + " "); throw new Error(); };'
SEVERAL_CONFIGURATIONS = {
    "jest": {
        "package.json": r"""{
            "scripts": {"test": "jest", "test:e2e": "jest --config ./test/jest-e2e.json"},
            "jest": {"rootDir": "src", "testRegex": ".*\\.spec\\.js$"}
        }""",
        "test/jest-e2e.json": '{"rootDir": ".", "testRegex": ".e2e-spec.js$"}',
    },
    "vitest": {
        "package.json": '{"scripts": {"test": "vitest"}}',
        "vitest.config.mjs": """
            export default { test: { coverage: { include: ["**"] }, globals: true, include: ["src/**/*.spec.{js,ts}"] } };
        """,
        "vitest.config.e2e.mjs": "export default { test: { globals: true, include: ['**/*.e2e-spec.?(c|m)[jt]s'] } };",
    },
}


@pytest.mark.parametrize("runner", SEVERAL_CONFIGURATIONS)
def test_each_file_runs_under_the_configuration_that_takes_it(repo, node_modules, runner):
    source = 'const lib = require("../src/lib.js");\nit("works", () => {{ lib.boom("{}"); }});\n'
    files = {"src/lib.js": NOTING, "src/a.spec.js": source.format("a"), "test/b.e2e-spec.js": source.format("b")}
    (repo.root.parent / "node_modules").symlink_to(node_modules)
    assert ran(repo.write(SEVERAL_CONFIGURATIONS[runner] | files)) == "a b"
    result = repo.write({"other/c.test.js": source.format("c")}).result("tests", "boom")
    assert "other/c.test.js" in result.detail
    assert result.command.count("npx") == 3


def test_no_runner_is_guessed(repo):
    source = 'import { boom } from "./lib.js";\nit("a", () => { boom(); });\n'
    result = repo.write({"lib.js": "export function boom() {}", "a.test.js": source}).result("tests", "boom")
    assert (result.total, result.command) == (1, "")
    assert result.detail.startswith("no command for a.test.js")


def test_go(repo):
    library = """
        package shop
        import ("os"; "testing")
        func Note(name string) {
            file, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_WRONLY, 0)
            file.WriteString(name + " ")
        }
        func Boom(t *testing.T, name string) { Note(name); t.Fail() }
    """
    head = 'package sub\nimport ("shop"; "testing")\n'
    files = {
        "go.mod": "module shop\n\ngo 1.21\n",
        "lib.go": library,
        "a_test.go": """
            package shop
            import "testing"
            func TestA(t *testing.T) { Boom(t, "a") }
            func TestOff(t *testing.T) { t.Skip(); Boom(t, "off") }
        """,
        "sub/b_test.go": head
        + 'func TestA(*testing.T) { shop.Note("not") }\nfunc TestB(t *testing.T) { shop.Boom(t, "b") }\n',
        "sub/c_test.go": f'//go:build slow && !plan9\n\n{head}func TestC(t *testing.T) {{ shop.Boom(t, "c") }}\n',
    }
    repo.write(files)
    assert ran(repo, "Boom") == "a b c"
    assert skipped(repo) == ["TestOff"]


def test_cargo(repo):
    files = {
        ".gitignore": "target\nCargo.lock\n",
        "Cargo.toml": '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n[features]\nslow = []\n',
        "src/lib.rs": """
            use std::io::Write;
            pub fn note(name: &str) {
                let mut file = std::fs::File::options().append(true).open(std::env::var("RAN").unwrap()).unwrap();
                file.write_all(format!("{name} ").as_bytes()).unwrap();
            }
            pub fn boom(name: &str) { note(name); panic!() }
            #[cfg(test)]
            #[path = "checks/unit.rs"]
            mod tests;
            #[test]
            fn same() { note("not") }
        """,
        "src/checks/unit.rs": '#[test]\nfn a() { crate::boom("a") }\n#[test]\n#[ignore]\nfn off() { crate::boom("") }',
        "tests/it/main.rs": 'mod deep;\n#[cfg(feature = "slow")]\nmod slow;\n#[test]\nfn same() { k::boom("b") }\n',
        "tests/it/deep/mod.rs": '#[test]\nfn c() { k::boom("c") }\n#[test]\nfn c_not() { k::note("not") }\n',
        "tests/it/slow.rs": '#[test]\nfn d() { k::boom("d") }\n',
    }
    repo.write(files)
    assert ran(repo) == "a b c d"
    assert skipped(repo) == ["off"]


JAVA = {
    ".gitignore": "target\nbuild\n.gradle\n",
    "core/src/main/java/core/Lib.java": """
        package core;
        import java.nio.file.*;
        public class Lib {
            public static void note(String name) throws Exception {
                Files.write(Paths.get(System.getenv("RAN")), (name + " ").getBytes(), StandardOpenOption.APPEND);
            }
            public static void boom(String name) throws Exception { note(name); throw new Exception(); }
        }
    """,
    "app/src/test/java/app/AppTest.java": """
        package app;
        import core.Lib;
        import org.junit.jupiter.api.*;
        class AppTest {
            @Test void a() throws Exception { Lib.boom("a"); }
            @Test void aNot() throws Exception { Lib.note("not"); }
            @Test @Disabled void off() throws Exception { Lib.boom("off"); }
            @Nested class Inner {
                @Test void b() throws Exception { Lib.boom("b"); }
                @Test void bNot() throws Exception { Lib.note("not"); }
            }
        }
    """,
}


def with_wrapper(repo, name, program, options):
    repo.write({name: f'#!/bin/sh\nexec "{program}" {options} "$@"\n'})
    (repo.root / name).chmod(0o755)
    return repo


def test_maven_in_a_module(repo):
    def pom(name, rest):
        return f"<project><modelVersion>4.0.0</modelVersion><artifactId>{name}</artifactId>{rest}</project>"

    def named(group, name, version):
        return f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"

    top = f"""
        <groupId>shop</groupId><version>1</version><packaging>pom</packaging>
        <modules><module>core</module><module>app</module></modules>
        <properties><maven.compiler.source>8</maven.compiler.source>
        <maven.compiler.target>8</maven.compiler.target></properties>
        <build><plugins><plugin>{named("org.apache.maven.plugins", "maven-surefire-plugin", "3.2.5")}</plugin>
        </plugins></build>
    """
    parent = f"<parent>{named('shop', 'top', 1)}</parent>"
    needs = (named("shop", "core", 1), named("org.junit.jupiter", "junit-jupiter", "5.10.2"))
    app = parent + f"<dependencies>{''.join(f'<dependency>{one}</dependency>' for one in needs)}</dependencies>"
    repo.write(JAVA | {"pom.xml": pom("top", top), "core/pom.xml": pom("core", parent), "app/pom.xml": pom("app", app)})
    assert ran(with_wrapper(repo, "mvnw", "mvn", "--batch-mode")) == "a b"
    assert repo.answer.command.startswith("./mvnw test -pl app -am ")
    assert skipped(repo) == ["off"]


CASES = {
    "src/main/java/core/Lib.java": JAVA["core/src/main/java/core/Lib.java"],
    "src/test/java/app/Cases.java": """
        package app;
        import org.junit.runners.Parameterized;
        @org.junit.runner.RunWith(Parameterized.class)
        public abstract class Cases {
            @Parameterized.Parameters(name = "{index}: {0}") public static Object[] all() { return new Object[] {"a", "b"}; }
            @Parameterized.Parameter public String name;
        }
    """,
    "src/test/java/app/SumTest.java": """
        package app;
        import org.junit.Test;
        public class SumTest extends Cases {
            @Test public void adds() throws Exception { core.Lib.boom(name); }
            @Test public void addsNot() throws Exception { core.Lib.note("not"); }
        }
    """,
}


def test_maven_on_the_cases_of_junit_4(repo):
    pom = """
        <project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
        <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>
        </project>
    """
    repo.configure('[languages.java]\nserver = ""\n')
    assert ran(with_wrapper(repo.write(CASES | {"pom.xml": pom}), "mvnw", "mvn", "--batch-mode")) == "a b"


FLAVOURS = """
    android {
        flavorDimensions += listOf("tier", "store")
        productFlavors {
            create("play") { dimension = "store" }
            create("free") { dimension = "tier" }
            paid { dimension "tier" }
        }
    }
"""


@pytest.mark.parametrize(
    ("build", "folder", "words"),
    [
        ("plugins { id 'com.android.library' }", "test", "testDebugUnitTest --tests a.ATest.one"),
        ("android {\n}", "testRelease", "testReleaseUnitTest --tests a.ATest.one"),
        (FLAVOURS, "test", "testFreePlayDebugUnitTest --tests a.ATest.one"),
        (FLAVOURS, "testPaid", "testPaidPlayDebugUnitTest --tests a.ATest.one"),
        (
            "android {\n}",
            "androidTest",
            "connectedDebugAndroidTest '-Pandroid.testInstrumentationRunnerArguments.class=a.ATest#one'",
        ),
        ("plugins { id 'com.android.library' apply false }", "test", "test --tests a.ATest.one"),
    ],
)
def test_the_gradle_task_on_android(repo, build, folder, words):
    """The plug-in is served only by Google, so these are not run."""
    repo.configure('[languages.java]\nserver = ""\n')
    source = "package a;\nclass ATest { @Test void one() { boom(); }\nvoid boom() {} }\n"
    repo.write({"app/build.gradle": build, f"app/src/{folder}/java/a/ATest.java": source})
    assert repo.bridge.tests("boom").results[0].command == f"(cd app && gradle {words})"


@pytest.fixture
def gradle():
    """Kept between runs. Debian's is too old for JUnit 5."""
    program = Path(__file__).parents[2] / ".tools" / "gradle" / "bin" / "gradle"
    if not program.exists():
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        assert conda, "micromamba, mamba or conda is needed to install Gradle"
        source = ["--override-channels", "--channel", "conda-forge", "--no-deps", "gradle=9"]
        subprocess.run([conda, "create", "--yes", "--quiet", "--prefix", program.parents[1], *source], check=True)
    return program


def test_gradle_in_a_project_without_a_build_file(repo, gradle):
    build = """
        subprojects { apply plugin: "java"; repositories { mavenCentral() }; test { useJUnitPlatform() } }
        project(":app") { dependencies {
            implementation project(":core")
            testImplementation "org.junit.jupiter:junit-jupiter:5.10.2"
            testRuntimeOnly "org.junit.platform:junit-platform-launcher"
        } }
    """
    repo.write(JAVA | {"settings.gradle": 'include "core", "app"\n', "build.gradle": build})
    assert ran(with_wrapper(repo, "gradlew", gradle, "--no-daemon")) == "a b"
    assert repo.answer.command.startswith("(cd app && ./../gradlew test --tests ")


def test_marks_that_make_a_test_outside_a_test_file(repo):
    php = "<?php\nfunction boom() {}\nclass Checks {\n/** @test */\nfunction fails() { boom(); }\n}\n"
    (result,) = repo.write({"a.php": php}).bridge.tests("boom").results
    assert [test.name for test in result.tests] == ["fails"]
