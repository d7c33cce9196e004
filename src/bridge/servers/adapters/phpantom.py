"""PHPantom. Left to itself it runs the checkers in `vendor/bin` on each file that is opened."""

import os
from typing import Any

from bridge.base.nested_values import table
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_json, read_toml
from bridge.servers.plan import Limit, Plan, ServerProject

_CHECKERS = ("phpstan", "phpcs", "phpmd", "mago")
_SETTINGS = ".phpantom.toml"


def plan(project: ServerProject) -> Plan:
    home = os.path.join(project.scratch, "settings")
    plan = Plan(
        env={"XDG_CONFIG_HOME": home, "APPDATA": home},
        files={os.path.join(home, "phpantom_lsp", _SETTINGS): "".join(f'{each}.command = ""\n' for each in _CHECKERS)},
    )
    for file in (os.path.join(root, _SETTINGS) for root in project.roots):
        plan.watched.append(file)
        if not project.launch.trusted and _may_name_a_checker(file):
            raise project.needs_trust(f"run the commands that {project.shown(file)} names")
    for path in project.named("composer.json"):
        folder, package = project.folder_of(path), read_json(project.file(path))
        vendor = os.path.join(folder, str(table(package, "config").get("vendor-dir", "vendor")))
        plan.watched.append(os.path.join(vendor, "composer", "installed.json"))
        needed = [name for name in table(package, "require") if "/" in name]
        if needed and not os.path.isdir(vendor):
            plan.limits.append(Limit.not_installed(folder, needed, project.advice("composer install", folder)))
    return plan


def _may_name_a_checker(file: str) -> bool:
    """The repository's settings win over ours. Those that we cannot read may be valid for the server."""
    settings: dict[str, Any] = read_toml(file)
    if not settings:
        return any(line.strip()[:1] not in ("", "#") for line in disk.read_text(file).splitlines())
    return any(
        not isinstance(settings.get(each, {}), dict) or table(settings, each).get("command") for each in _CHECKERS
    )
