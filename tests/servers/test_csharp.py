"""C#, read from projects that we describe ourselves."""


def project(inner):
    return f'<Project Sdk="Microsoft.NET.Sdk">{inner}</Project>'


def test_projects_are_read_and_never_built(repo, tmp_path):
    evidence = tmp_path / "was-run"
    target = f'<Target Name="Mine" BeforeTargets="CoreCompile;Restore"><Touch Files="{evidence}" AlwaysCreate="true"/></Target>'
    repo.write({
        "Directory.Build.props": f'<Project InitialTargets="Mine">{target}</Project>',
        "Directory.Build.targets": f"<Project>{target}</Project>",
        "global.json": '{"sdk": {"version": "1.0.0", "rollForward": "disable"}}',
        "omnisharp.json": '{"MsBuild": {"Enabled": false}}',
        "Lib/Lib.csproj": project(target),
        "Lib/Cart.cs": "namespace Lib;\npublic partial class Cart {\n  public void Add(int item) { }\n}\n",
        "Lib/Cart.More.cs": "namespace Lib;\npublic partial class Cart { }\n",
        "App/App.csproj": project(
            f"{target}<PropertyGroup><DefineConstants>$(DefineConstants);FULL</DefineConstants></PropertyGroup>"
            '<ItemGroup><ProjectReference Include="../Lib/Lib.csproj"/></ItemGroup>'
        ),
        "App/Till.cs": """
            class Till {
              void Ring(Lib.Cart cart, System.Collections.Generic.List<int> list) {
                list.Add(1);
            #if FULL
                cart.Add(2); // resolved
            #else
                cart.Add(3); // possible
            #endif
              }
            }
        """,
    })  # fmt: skip
    before = repo.git("status", "--porcelain", "--ignored", "-uall")
    answer = repo.bridge.callers("Cart.Add")
    assert {(row.path, row.line): row.confidence for row in answer.results[0].callers} == repo.marked()
    assert [gap.reason for gap in answer.gaps] == ["not_loaded"]
    for part in repo.result("find", "Cart").symbols:
        uses = repo.result("references", part.id).references
        assert ("App/Till.cs", 2, "resolved") in [(row.path, row.line, row.confidence) for row in uses]
    assert (evidence.exists(), repo.git("status", "--porcelain", "--ignored", "-uall")) == (False, before)

    # The file that breaks does not change, and has been found clean before.
    assert repo.result("diagnostics", "App/Till.cs").diagnostics == ()
    repo.edit("Lib/Cart.cs", "int item", "string item")
    assert [(row.line, row.code) for row in repo.result("diagnostics", "App/Till.cs").diagnostics] == [(5, "CS1503")]
