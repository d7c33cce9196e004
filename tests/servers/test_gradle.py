"""Gradle's cache and its version catalogs, laid out as Gradle 9 leaves them."""

import hashlib
import subprocess

import pytest

from bridge.servers.adapters.gradle_files import gradle_libraries

CATALOG = """
    [versions]
    tools = "1.0"
    rich = { strictly = "[1, 2[", prefer = "1.5" }
    [libraries]
    shop-tools = { module = "org.shop:tools", version.ref = "tools" }
    shop_bom = { group = "org.shop", name = "bom", version = { ref = "rich" } }
    absent = "org.shop:absent:3"
    unused = { module = "org.shop:unused" }
    odd = 7
    [bundles]
    the-rest = ["absent"]
"""


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("implementation(libs.shop.tools)", ["org.shop:tools:1.0"]),
        ("api platform(deps.shop.bom.get())", ["org.shop:bom:1.5"]),
        ("implementation(libs.bundles.the.rest)", ["org.shop:absent:3"]),
        ('add("api", libs.findLibrary("unused").get())', ["org.shop:unused:"]),
        ("compile group: 'a.b', name: 'c', version: '2'", ["a.b:c:2"]),
        ('api("a.b:c:1.+"); api("a.b:d:2:linux@jar")', ["a.b:c:1.+", "a.b:d:2"]),
        ("println(libs.versions.tools)", []),
    ],
)
def test_the_libraries_that_a_build_file_names(desk, line, expected):
    desk.write({"build.gradle": line, "libs.versions.toml": CATALOG, "broken.versions.toml": "[libraries"})
    catalogs = [str(desk.root / f"{name}.versions.toml") for name in ("libs", "broken")]
    assert [":".join(each) for each in gradle_libraries([str(desk.root / "build.gradle")], catalogs)] == expected


def test_transitive_jars_of_a_catalogs_library(desk, monkeypatch):
    def place(artifact, version, suffix):
        name = f"{artifact}-{version}.{suffix}"
        folder = desk.outside / "gradle/caches/modules-2/files-2.1/org.shop" / artifact / version
        (folder := folder / hashlib.sha1(name.encode()).hexdigest()).mkdir(parents=True)
        return folder / name

    def pom(artifact, version, needs="", rest=""):
        dependency = f"<groupId>org.shop</groupId><artifactId>{needs}</artifactId><version>1.0</version>"
        listed = f"<dependencies><dependency>{dependency}</dependency></dependencies>" if needs else ""
        place(artifact, version, "pom").write_text(f"<project>{rest}{listed}</project>")

    monkeypatch.setenv("GRADLE_USER_HOME", str(desk.outside / "gradle"))
    tool, part = "public class Tool { public Part part; }", "public class Part { public void work() {} }"
    desk.write({desk.outside / f"kit/{name}.java": f"package kit; {text}" for name, text in (("Tool", tool), ("Part", part))})  # fmt: skip
    subprocess.run(["javac", "kit/Tool.java", "kit/Part.java"], cwd=desk.outside, check=True)
    for jar, name in ((place("tools", "1.0", "jar"), "Tool"), (place("parts-jvm", "2.0", "jar"), "Part")):
        subprocess.run(["jar", "cf", jar, f"kit/{name}.class"], cwd=desk.outside, check=True)
    pom("tools", "1.0", rest="<parent><groupId>org.shop</groupId><artifactId>base</artifactId></parent>")
    pom("base", "1.0", needs="parts")
    pom("parts", "1.0", needs="parts-jvm")
    place("parts", "1.0", "module").write_text('{"variants": [{"available-at": {}}]}')
    pom("parts-jvm", "1.0")  # It lost to 2.0, so its jar was never fetched.
    pom("bom", "1.5", rest="<packaging>pom</packaging>")
    source = """
        class Main {
          void run(kit.Tool tool) {
            tool.part.work(); // => outside
          }
        }
    """
    build = "dependencies { api(libs.shop.tools); api(platform(libs.shop.bom)); api(libs.absent) }"
    desk.check("work", {"Main.java": source, "build.gradle.kts": build, "gradle/libs.versions.toml": CATALOG})
    without = {"gradle/libs.versions.toml": CATALOG.replace("org.shop:tools", "org.shop:gone")}
    desk.check("work", without | {"Main.java": source.replace("outside", "nothing")})
    assert ["(gone, absent)" in note for note in desk.notes()] == [True]
