"""The Gradle task that runs a set of tests and takes a filter. Mostly it has the set's name, but not on Android."""

import posixpath
import re

from bridge.languages.test_run import TestRun

BUILD_FILES = ("build.gradle", "build.gradle.kts")
DEVICE_TASK = re.compile(r"connected\w+AndroidTest")

_ANDROID = re.compile(
    r"^\s*android\s*\{|^(?!.*apply\W+false).*\bid\W+com\.android\.(?:application|library)", re.MULTILINE
)
_ANDROID_SET = re.compile(r"(test|androidUnitTest|androidTest|androidInstrumentedTest)([A-Z]\w*)?")
_BRACE = re.compile(r"""(?:(\w+)|\w+\(\s*["'](\w+)["']\s*\))?\s*\{|\}""")
_DIMENSION = re.compile(r"""\bdimension\W+(\w+)""")
_DIMENSIONS = re.compile(r"flavorDimensions\b(.*)")


def task_of(run: TestRun, source_set: str) -> str:
    build = "\n".join(run.snapshot.setting_text(posixpath.join(run.folder, name)) for name in BUILD_FILES)
    is_android = bool(_ANDROID.search(build)) or run.has("src/main/AndroidManifest.xml")
    if source_set == "commonTest":  # Kotlin Multiplatform runs it once for each target.
        target = re.search(r"""\bjvm\s*(?:\(\s*(?:"(\w+)")?|\{)""", build)
        if target or not is_android:
            return f"{target[1] or 'jvm'}Test" if target else "jvmTest"
        source_set = "test"
    if not (is_android and (found := _ANDROID_SET.fullmatch(source_set))):
        return source_set
    variant = _variant(build, found[2] or "")
    return f"test{variant}UnitTest" if found[1] in ("test", "androidUnitTest") else f"connected{variant}AndroidTest"


def _variant(build: str, wanted: str) -> str:
    """A flavour of each dimension and a build type: those that the set's name has, and else the first and debug."""
    name = ""
    for flavours in _flavours(build):
        chosen = max((one for one in flavours if wanted.startswith(one)), key=len, default=flavours[0])
        name, wanted = name + chosen, wanted.removeprefix(chosen)
    return name + (wanted or "Debug")


def _flavours(build: str) -> list[list[str]]:
    """By dimension, with capitals as in a task's name."""
    order = re.findall(r"""["'](\w+)["']""", " ".join(_DIMENSIONS.findall(build)))
    found: dict[str, list[str]] = {one: [] for one in order}
    start = re.search(r"productFlavors\s*\{", build)
    depth, name, body = 1, "", 0
    for brace in _BRACE.finditer(build, start.end()) if start else ():
        depth += -1 if brace[0] == "}" else 1
        if not depth:
            break
        if depth == 2 and brace[0] != "}":
            name, body = brace[1] or brace[2] or "", brace.end()
        elif depth == 1 and name not in ("", "all", "configureEach"):
            dimension = _DIMENSION.search(build, body, brace.start())
            found.setdefault(dimension[1] if dimension else "".join(order[:1]), []).append(name[0].upper() + name[1:])
    return [own for own in found.values() if own]
