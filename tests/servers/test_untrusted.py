"""Servers that would run a repository's code are kept from it, or not started."""

from xml.etree import ElementTree

import pytest

from bridge.servers.adapters import plan_for
from bridge.servers.faults import Fault
from bridge.servers.launch import Launch
from bridge.servers.plan import ServerProject


def plan(desk, server):
    launch = Launch.of(server, desk.roots, desk.config, desk.search_path)
    return plan_for(ServerProject(launch, desk.tree().paths, str(desk.outside / "bin/server"), str(desk.outside)))


@pytest.mark.parametrize(
    ("server", "files"),
    [
        *((server, {}) for server in ("ruby-lsp", "sourcekit-lsp", "metals", "elixir-ls")),
        ("phpantom", {".phpantom.toml": '[phpstan]\ncommand = "./check"\n'}),
        ("dart", {"build/analysis_options.yaml": "analyzer:\n  plugins:\n    - custom_lint\n"}),
        (
            "dart",
            {
                "pubspec.yaml": "name: shop\n",
                "analysis_options.yaml": "include: package:shop/rules.yaml\n",
                "lib/rules.yaml": "plugins:\n  mine: {path: tool}\n",
            },
        ),
    ],
)
def test_a_server_that_would_run_code_waits_for_trust(desk, server, files):
    desk.write(files)
    with pytest.raises(Fault) as refusal:
        plan(desk, server)
    assert (refusal.value.reason, "codebridge trust" in refusal.value.fix) == ("untrusted", True)
    desk.configure("", trusted=True)
    notes = [limit.note for limit in plan(desk, server).limits]
    assert any("has not been tested" in note for note in notes) == desk.config.servers[server].untried


def test_kotlin_calls_java_and_runs_no_build_file(repo, tmp_path):
    planted = dict.fromkeys(("gradlew", "app/kls-classpath"), f"#!/bin/sh\ntouch '{tmp_path}/was-run'\n")
    repo.write({
        **planted,
        "build.gradle.kts": "",
        "app/src/main/java/shop/Taxes.java": "package shop;\npublic class Taxes { public static void levy() {} }\n",
        "app/src/main/kotlin/Main.kt": "fun main() {\n  shop.Taxes.levy() // resolved\n}\n",
    })  # fmt: skip
    for name in planted:
        (repo.root / name).chmod(0o755)
    assert [(row.callee.rpartition("::")[2], row.confidence) for row in repo.result("callees", "main").callees] == [
        ("Taxes.levy", "resolved")
    ]
    assert not (tmp_path / "was-run").exists()


def test_kotlin_says_that_it_cannot_open_a_path_with_an_accent(desk):
    desk.write({"src/Main.kt": ""})
    with pytest.raises(Fault, match="not ASCII"):
        plan(desk, "kotlin-language-server")


def test_a_csharp_project_is_described_without_its_build_code(desk):
    desk.plant("../tools/dotnet")
    (desk.outside / "tools/dotnet").write_text("#!/bin/sh\necho 9.0.100\n")
    desk.search_path = str(desk.outside / "tools")
    desk.write({
        "Lib/Lib.csproj": '<Project><Target Name="Build"><Exec Command="make"/></Target></Project>',
        "Lib/$(Odd).cs": "",
        "App/App.csproj": """<Project><PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup><ItemGroup>
            <ProjectReference Include="..\\Lib\\Lib.csproj"/>
            <PackageReference Include="Serilog"/></ItemGroup></Project>""",
        "App/Main.cs": "",
    })  # fmt: skip
    made = plan(desk, "omnisharp")
    app, library = (ElementTree.fromstring(text) for file, text in made.files.items() if file.endswith(".csproj"))
    assert (app.findtext(".//TargetFramework"), app.findtext(".//ImplicitUsings")) == ("net9.0", "enable")
    assert [each.get("Include") for each in app.find("ItemGroup")] == [
        str(desk.outside / "projects/p1/p1.csproj"),
        str(desk.root / "App/Main.cs"),
    ]
    assert [each.get("Include") for each in library.find("ItemGroup")] == [str(desk.root / "Lib/%24(Odd).cs")]
    assert library.find("Target") is None
    assert "(Serilog)" in made.limits[0].note
