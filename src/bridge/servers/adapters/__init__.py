"""What data cannot say about a server: one function each, from a project to a plan."""

from collections.abc import Callable

from bridge.base import environment
from bridge.servers.adapters import (
    clangd,
    components,
    dart,
    gopls,
    jdtls,
    kotlin,
    omnisharp,
    phpantom,
    python,
    rust_analyzer,
    typescript,
)
from bridge.servers.plan import Limit, Plan, ServerBuild, ServerProject

_ADAPTERS: dict[str, Callable[[ServerProject], Plan]] = {
    "clangd": clangd.plan,
    "dart": dart.plan,
    "gopls": gopls.plan,
    "jdtls": jdtls.plan,
    "kotlin-language-server": kotlin.plan,
    "omnisharp": omnisharp.plan,
    "phpantom": phpantom.plan,
    "pylsp": python.plan_pylsp,
    "pyright": python.plan_pyright,
    "rust-analyzer": rust_analyzer.plan,
    "svelteserver": components.plan_svelte,
    "tsc": typescript.plan_native,
    "tsserver-components": components.plan_tsserver,
    "ty": python.plan_ty,
    "typescript-language-server": typescript.plan_tsserver,
}

BUILDS: dict[str, Callable[[ServerProject], ServerBuild]] = {"gopls": gopls.build}
"""For the servers whose reach depends on how they were compiled."""


def plan_for(project: ServerProject) -> Plan:
    launch = project.launch
    if launch.server.needs_trust and not launch.trusted:
        raise project.needs_trust("run the repository's build code")
    adapter = _ADAPTERS.get(launch.name)
    with environment.acting_for(launch.variables):
        plan = adapter(project) if adapter else Plan()
    if launch.server.untried:
        note = f"codebridge has not been tested with {launch.name}: check it with codebridge doctor"
        plan.limits += [Limit(root, note, always=True) for root in project.roots]
    return plan
