"""cargo test."""

from collections import defaultdict

from bridge.index.document import Entity
from bridge.languages.rust.crates import CrateModule, features_at, modules_of
from bridge.languages.test_run import RunnerCall, TestRun, TestRunner, batches, names_of

Target = tuple[str, ...]


def _calls(run: TestRun) -> list[RunnerCall]:
    modules = modules_of(run.snapshot, run.folder)
    groups: defaultdict[tuple[frozenset[str], bool], dict[Target, list[str]]] = defaultdict(dict)
    for test in run.tests:
        if test.path not in modules:
            run.remark(f"no target of Cargo's reaches {test.path} through `mod`, so the command leaves it out")
        for module in modules.get(test.path, ()):
            name, is_exact = _filter(test, module, whole_files=run.whole_files)
            features = module.features | features_at(test.document, test.part.offset)
            groups[features, is_exact].setdefault(module.target, []).append(name)

    def names_in(target: Target) -> set[str]:
        own = ((path, module) for path, each in modules.items() for module in each if module.target == target)
        return {_filter(test, module, whole_files=False)[0] for path, module in own for test in run.tests_in(path)}

    calls: list[RunnerCall] = []
    for (features, is_exact), wanted in groups.items():
        for targets, names in batches(wanted, names_in):
            options = [*["--no-fail-fast"] * (len(targets) > 1), *(word for target in targets for word in target)]
            options += ["--features", ",".join(sorted(features))] if features else []
            filters = ["--", *["--exact"] * is_exact, *names] if all(names) else []
            calls.append(run.call("cargo", "test", *options, *filters))
    return calls


def _filter(test: Entity, module: CrateModule, *, whole_files: bool) -> tuple[str, bool]:
    """With whether it is a whole name. A parametrised test becomes a module of cases."""
    names = [*module.names, *names_of(test)]
    if whole_files:
        return "".join(f"{name}::" for name in names[:-1]), False
    head = test.document.text(test.part.start, test.declaration.body)
    has_cases = bool({"case", "test_case", "test_matrix"} & set(test.marks)) or "#[case" in head or "#[values" in head
    return "::".join(names) + "::" * has_cases, not has_cases


RUNNER = TestRunner(("Cargo.toml",), _calls, frozenset({"ignore"}))
