"""How the recorder for Node gets into a process."""

import json
import os
from collections.abc import Mapping, Sequence

from bridge.languages.recording import Recorder

_PRELOAD = os.path.join(os.path.dirname(__file__), "recorder", "preload.cjs")
_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_SETTINGS = (
    "package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "tsconfig*.json", "jsconfig*.json",
    "jest*.config.*", "jest*.json", "vite*.config.*", "vitest.workspace.*", "babel.config.*", ".babelrc*", ".swcrc",
    "*[gG]lobal[-_.]setup*", "*[gG]lobalSetup*", ".env", ".env.test*",
)  # fmt: skip


def _variables(own: Mapping[str, str]) -> dict[str, str]:
    # Node reads quotes and backslashes there as JSON writes them.
    option = f"--require {json.dumps(_PRELOAD, ensure_ascii=False)}"
    return {"NODE_OPTIONS": f"{option} {own.get('NODE_OPTIONS', '')}".strip()}


def _whole_suite(words: Sequence[str]) -> Sequence[str]:
    if words[0] == "node":
        return [word for word in words if word in ("node", "--test", "--import", "tsx")]
    return {"vitest": words[:3], "jest": words[:2]}.get(words[1], ())


RECORDER = Recorder("node", "Jest, Vitest and node:test", _SUFFIXES, _SETTINGS, _variables, _whole_suite)
