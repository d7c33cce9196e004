"""What data cannot say about a server: one function each, from a project to a plan."""

from collections.abc import Callable

from bridge.lsp.adapters import clangd, gopls, jdtls, python, rust_analyzer, typescript
from bridge.lsp.plan import Plan, ServerProject

_ADAPTERS: dict[str, Callable[[ServerProject], Plan]] = {
    "clangd": clangd.plan,
    "gopls": gopls.plan,
    "jdtls": jdtls.plan,
    "pylsp": python.plan_pylsp,
    "pyright": python.plan_pyright,
    "rust-analyzer": rust_analyzer.plan,
    "tsc": typescript.plan_native,
    "ty": python.plan_ty,
    "typescript-language-server": typescript.plan_tsserver,
}


def plan_for(project: ServerProject) -> Plan:
    adapter = _ADAPTERS.get(project.launch.name)
    return adapter(project) if adapter else Plan()
