"""Which of a JavaScript runner's configurations takes a test file. Jest and Vitest pass over the rest in silence."""

import posixpath
import re
from typing import NamedTuple

from bridge.base.patterns import shell_glob_expression
from bridge.languages.test_run import TestRun

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*[\s\S]*?\*/")
_BRACKET = re.compile(rf"{_STRING}|[{{}}]")


class _Keys(NamedTuple):
    """What a runner calls each setting."""

    root: str
    folders: str = ""
    globs: str = ""
    regexes: str = ""
    excluding_globs: str = ""
    excluding_regexes: str = ""
    default_globs: tuple[str, ...] = ("**",)
    default_files: tuple[str, ...] = ()
    """The stems of the files that it reads unasked."""
    starts_at_file: bool = True
    """The root is relative to the configuration's folder, and not to the working folder."""


_KEYS = {
    "jest": _Keys(
        "rootDir",
        "roots",
        "testMatch",
        "testRegex",
        excluding_regexes="testPathIgnorePatterns",
        default_globs=("**/__tests__/**", "**/?(*.)+(spec|test).*"),
        default_files=("jest.config",),
    ),
    "vitest": _Keys(
        "root",
        "dir",
        "include",
        excluding_globs="exclude",
        default_globs=("**/*.{test,spec}.*",),
        default_files=("vitest.config", "vite.config"),
        starts_at_file=False,
    ),
    "playwright": _Keys("testDir", default_files=("playwright.config",)),
}
_SUFFIXES = (".js", ".ts", ".mjs", ".mts", ".cjs", ".cts", ".json")


class RunnerConfig(NamedTuple):
    path: str
    """Empty for the one that the runner finds by itself."""
    folder: str
    text: str


def configs_of(run: TestRun, runner: str) -> list[RunnerConfig]:
    """The default one first, then those that scripts name, then other files that are named after the runner."""
    if runner not in _KEYS:
        return []
    snapshot, manifest = run.snapshot, run.snapshot.setting_text(posixpath.join(run.folder, "package.json"))
    defaults = (posixpath.join(run.folder, stem + end) for stem in _KEYS[runner].default_files for end in _SUFFIXES)
    default = next(filter(snapshot.is_file, defaults), "")
    scripts = re.findall(rf"\b{runner}\b[^\"&|;]*?\s(?:--config|-c)[= ]\s*'?([\w./@-]+)", manifest)
    alike = re.compile(rf"(?:^|/){runner}[.-](?!.*(?:setup|preset|base|shared|workspace))[^/]*$|[.-]{runner}\.[^/]*$")
    others = (path for path in snapshot.under(run.folder) if path.endswith(_SUFFIXES) and alike.search(path))
    paths = dict.fromkeys([*(posixpath.normpath(posixpath.join(run.folder, one)) for one in scripts), *others])
    found = [RunnerConfig("", run.folder, snapshot.setting_text(default) if default else _block(manifest, runner))]
    for path in (path for path in paths if path != default and snapshot.is_file(path)):
        folder = posixpath.dirname(path) if _KEYS[runner].starts_at_file else run.folder
        found.append(RunnerConfig(path, folder, snapshot.setting_text(path)))
    return [one._replace(text=_COMMENT.sub(lambda found: found[1] or "", one.text)) for one in found]


def takes(config: RunnerConfig, runner: str, path: str) -> bool:
    """By what is written out in it. A setting that is computed is taken to allow the file."""
    keys, text = _KEYS[runner], config.text
    if re.search(r"\b(projects|workspace)\W?\s*:", text) and len(re.findall(rf"\b{keys.root}\b", text)) != 1:
        return True
    for other in ("coverage", "optimizeDeps", "deps", "typecheck", "benchmark", "transform", "globals"):
        text = text.replace(block, "") if (block := _block(text, other)) else text
    root = posixpath.normpath(posixpath.join("/", config.folder, *(_values(text, keys.root) or ())[:1]))
    whole, root = f"/{path}", root.rstrip("/")

    def placed(value: str) -> str:
        return posixpath.normpath(posixpath.join(f"{root}/", value.replace("<rootDir>", root or "/"))).replace(
            "//", "/"
        )

    def is_globbed(globs: list[str] | tuple[str, ...]) -> bool:
        fitting = [one for one in globs if _searched(f"^{shell_glob_expression(placed(one.lstrip('!')))}$", whole)]
        return bool(fitting) and not fitting[-1].startswith("!")

    def is_found(regexes: list[str]) -> bool:
        return any(_searched(one.replace("<rootDir>", f"^{re.escape(root)}"), whole) for one in regexes)

    globs, regexes = _values(text, keys.globs), _values(text, keys.regexes)
    is_inside = any(whole.startswith(placed(one).rstrip("/") + "/") for one in _values(text, keys.folders) or ["."])
    if globs is None or regexes is None or (not (globs or regexes) and re.search(r"\.\.\.|preset|merge", text)):
        is_named = True
    else:
        is_named = is_found(regexes) if regexes else is_globbed(globs or keys.default_globs)
    is_left_out = is_globbed(_literals(text, keys.excluding_globs)) or is_found(_literals(text, keys.excluding_regexes))
    return is_inside and is_named and not is_left_out


def _written(text: str, key: str) -> str | None:
    found = re.search(rf"""\b{key}["']?\s*:\s*({_STRING}|\[(?:{_STRING}|[^\]"'])*\]|.)""", text) if key else None
    return found and found[1]


def _values(text: str, key: str) -> list[str] | None:
    """Empty where it is not set, and None where it is computed."""
    rest = re.sub(_STRING, "", _written(text, key) or "")
    return None if rest.strip("[], \n\r\t") else _literals(text, key)


def _literals(text: str, key: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", one[1:-1]) for one in re.findall(_STRING, _written(text, key) or "")]


def _block(text: str, key: str) -> str:
    """The object under a key."""
    if not (start := re.search(rf"""(?<![\w/@-]){key}["']?\s*:\s*(?=\{{)""", text)):
        return ""
    depth = 0
    for found in _BRACKET.finditer(text, start.end()):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return text[start.end() : found.end()]
    return ""


def _searched(regex: str, text: str) -> bool:
    try:
        return bool(re.search(regex, text))
    except re.error:
        return False
