"""OmniSharp: projects in our cache that list the repository's sources.

Loading the repository's own would run their targets and analyzers, and write into `obj`.
"""

import os
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from bridge.base.nested_values import table
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_json
from bridge.servers.plan import Limit, Plan, ServerProject

_SWITCHES = ("ImplicitUsings", "Nullable", "AllowUnsafeBlocks")
_PLAIN = re.compile(r"[\w.]+")
_WEB_USINGS = (
    *(f"Microsoft.AspNetCore.{name}" for name in ("Builder", "Hosting", "Http", "Routing")),
    *(f"Microsoft.Extensions.{name}" for name in ("Configuration", "DependencyInjection", "Hosting", "Logging")),
    "System.Net.Http.Json",
)
_ISOLATION = ("Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props")


@dataclass
class _Assembly:
    name: str
    descriptions: list[ElementTree.Element]
    """The shared properties above its project file, then that file."""
    sources: list[str] = field(default_factory=list[str])

    def setting(self, name: str) -> str:
        values = [(each.text or "").strip() for root in self.descriptions for each in root.iterfind(f".//{{*}}{name}")]
        return next((value for value in reversed(values) if _PLAIN.fullmatch(value)), "")

    @property
    def identity(self) -> str:
        return self.setting("AssemblyName") or re.sub(r"[^\w.]", "_", self.name)

    def constants(self) -> list[str]:
        """The symbols for `#if` that are defined under no condition."""
        groups = (each for root in self.descriptions for each in root.iterfind("{*}PropertyGroup"))
        found = (
            each for group in groups if not group.get("Condition") for each in group.iterfind("{*}DefineConstants")
        )
        words = (word.strip() for each in found if not each.get("Condition") for word in (each.text or "").split(";"))
        return [word for word in words if _PLAIN.fullmatch(word)]

    def included(self, kind: str) -> list[str]:
        items = (each.get("Include") for root in self.descriptions for each in root.iterfind(f".//{{*}}{kind}"))
        return [item for item in items if item]


def plan(project: ServerProject) -> Plan:
    dotnet_root = project.launch.environment(project.program).get("DOTNET_ROOT", "")
    beside = os.path.join(dotnet_root, "dotnet")
    version = project.run(beside if dotnet_root and os.path.exists(beside) else "dotnet", "--version")
    if not version:
        raise project.needs("the .NET SDK", "install it from https://dotnet.microsoft.com/download")
    workspace = os.path.join(project.scratch, "projects")
    plan = Plan(
        arguments=["--source", workspace],
        env={"PATH": os.pathsep.join(filter(None, (dotnet_root, project.launch.search_path)))},
        files={os.path.join(workspace, name): "<Project/>" for name in _ISOLATION},
        folders={workspace: {}},
        discarded=[workspace],
    )
    assemblies = _assemblies(project)
    made = {file: os.path.join(workspace, f"p{number}", f"p{number}.csproj") for number, file in enumerate(assemblies)}
    for file, assembly in assemblies.items():
        folder = os.path.dirname(file)
        named = (os.path.join(folder, each.replace("\\", "/")) for each in assembly.included("ProjectReference"))
        items = [_item("ProjectReference", made[each]) for each in map(os.path.normpath, named) if each in made]
        # A signed assembly names its friends with keys, which ours lack.
        if assembly.setting("SignAssembly").lower() == "true":
            items += [
                _item("InternalsVisibleTo", each.identity) for each in assemblies.values() if each is not assembly
            ]
        items += [_item("Reference", library) for library in _libraries(plan, project, assembly, folder)]
        plan.files[made[file]] = _description(assembly, f"net{version.partition('.')[0]}.0", items)
    plan.environment.append(f".NET SDK {version.strip()}, projects: {len(assemblies)}")
    return plan


def _assemblies(project: ServerProject) -> dict[str, _Assembly]:
    """By project file. A source belongs to the nearest one above it, and the rest to one for their root."""
    shared = [project.file(path) for path in project.named("Directory.Build.props")]
    found: dict[str, _Assembly] = {}
    by_folder: dict[str, _Assembly] = {}
    for file in map(project.file, project.named("*.csproj")):
        above = [each for each in shared if file.startswith(os.path.join(os.path.dirname(each), ""))]
        found[file] = _Assembly(os.path.basename(file).removesuffix(".csproj"), [*map(_parse, above), _parse(file)])
        by_folder.setdefault(os.path.dirname(file), found[file])
    for source in map(project.file, project.sources):
        folder = os.path.dirname(source)
        while folder not in by_folder and folder not in project.roots and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        if folder not in by_folder:
            by_folder[folder] = found[os.path.join(folder, "loose")] = _Assembly("loose", [])
        by_folder[folder].sources.append(source)
    return found


def _parse(file: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(disk.read_bytes(file))
    except (ElementTree.ParseError, LookupError, ValueError):
        return ElementTree.Element("Project")


def _libraries(plan: Plan, project: ServerProject, assembly: _Assembly, folder: str) -> list[str]:
    """The packages' assemblies, from the record that `dotnet restore` leaves."""
    record = os.path.join(folder, "obj", "project.assets.json")
    plan.watched.append(record)
    assets = read_json(record)
    if assets is None and (packages := assembly.included("PackageReference")):
        plan.limits.append(Limit.not_installed(folder, packages, project.advice("dotnet restore", folder)))
    target = next(reversed(table(assets, "targets").values()), None)
    files = (
        os.path.join(store, str(table(assets, "libraries", name).get("path")), inner)
        for name, package in table(target).items()
        for inner in table(package, "compile")
        for store in table(assets, "packageFolders")
    )
    return [file for file in files if file.endswith(".dll") and os.path.isfile(file)]


def _item(kind: str, value: str) -> str:
    """MSBuild would expand properties, wildcards and lists in a file's name."""
    literal = re.sub(r"""[%$@';?*"]""", lambda found: f"%{ord(found[0]):02X}", value)
    return f'<{kind} Include="{escape(literal)}"/>'


def _description(assembly: _Assembly, framework: str, items: list[str]) -> str:
    properties = {
        **{name: assembly.setting(name) for name in _SWITCHES},
        "AssemblyName": assembly.identity,
        "DefineConstants": ";".join(("$(DefineConstants)", *assembly.constants())),
        "TargetFramework": framework,
        "LangVersion": "preview",
        "EnableDefaultItems": "false",
        "SkipResolvePackageAssets": "true",
    }
    usings = assembly.included("Using")
    is_web = any(root.get("Sdk", "").startswith("Microsoft.NET.Sdk.Web") for root in assembly.descriptions)
    if is_web or "Microsoft.AspNetCore.App" in assembly.included("FrameworkReference"):
        items = [*items, _item("FrameworkReference", "Microsoft.AspNetCore.App")]
        usings += _WEB_USINGS if is_web and properties["ImplicitUsings"] in ("enable", "true") else ()
    items = [
        *items,
        *(_item("Using", name) for name in usings),
        *(_item("InternalsVisibleTo", name) for name in assembly.included("InternalsVisibleTo")),
        *(_item("Compile", source) for source in assembly.sources),
    ]
    settings = "".join(f"<{name}>{value}</{name}>" for name, value in properties.items() if value)
    return (
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{settings}</PropertyGroup>'
        f"<ItemGroup>{''.join(items)}</ItemGroup></Project>"
    )
