"""A function under another name or in a wrapper is still that function."""

import pytest

TILE = "export function Tile() { return <div />; }\n"
USE = 'import Wrapped from "./wrap";\nexport const a = <Wrapped />; // call\n'
SCRIPTS = {
    "memo and forwardRef": {
        "Tile.tsx": TILE,
        "wrap.tsx": 'import React, { memo } from "react";\nimport { Tile } from "./Tile";\n'
        "export default memo(React.forwardRef(Tile));\n",
        "use.tsx": USE,
    },
    "lazy with a named export": {
        "Tile.tsx": TILE,
        "use.tsx": 'import { lazy } from "react";\n'
        'const Later = lazy(() => import("./Tile").then((m) => ({ default: m.Tile })));\n'
        "export const a = <Later />; // call\n",
    },
    "a library's higher-order component": {
        "Tile.tsx": TILE,
        "wrap.tsx": 'import { connect } from "react-redux";\nimport { observer } from "mobx-react-lite";\n'
        'import { Tile } from "./Tile";\nexport default connect(null)(observer(Tile));\n',
        "use.tsx": USE,
    },
    "a higher-order component": {
        "Tile.tsx": TILE,
        "wrap.tsx": 'import { Tile } from "./Tile";\nfunction framed(Inner: any) {\n'
        "  return () => <Inner />; // call\n}\nexport default framed(Tile);\n",
    },
    "a store's action": {
        "store.ts": 'import { create } from "zustand";\nexport const useStore = create<any>()((set) => ({ Tile: () => set({}) }));\n',
        "use.ts": 'import { useStore } from "./store";\nexport function one() {\n  const draw = useStore((s) => s.Tile);\n'
        "  draw(); // call\n  useStore.getState().Tile(); // call\n}\n",
    },
    "an export's alias in a namespace": {
        "a.ts": "function Tile() {}\nexport { Tile as tile };\n",
        "b.ts": 'export * as parts from "./a";\n',
        "use.ts": 'import * as a from "./a";\nimport { parts } from "./b";\na.tile(); // call\nparts.tile(); // call\n',
    },
    "a CommonJS key": {
        "a.js": "function Tile() {}\nmodule.exports = { draw: Tile };\n",
        "use.js": 'const a = require("./a");\nconst { draw } = require("./a");\na.draw(); // call\ndraw(); // call\n',
    },
    "debounce": {
        "use.ts": 'import { debounce } from "lodash";\nfunction Tile() {}\nconst later = debounce(Tile, 1);\nlater(); // call\n',
    },
}
PYTHON = """\
from asgiref.sync import sync_to_async
class Card:
    def Tile(self): ...
    async def draw(self):
        await sync_to_async(self.Tile)()  # call
"""


@pytest.mark.parametrize("files", [*SCRIPTS.values(), {"a.py": PYTHON}], ids=[*SCRIPTS, "sync_to_async"])
def test_the_calls_are_sure_and_nothing_escapes(repo, files):
    options = (
        '{"compilerOptions": {"jsx": "preserve", "allowJs": true, "module": "esnext", "moduleResolution": "bundler"}}'
    )
    repo.write({"tsconfig.json": options, **files})
    result = repo.result("callers", "Tile")
    marked = {
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if line.endswith(" call")
    }
    assert {(row.path, row.line) for row in result.callers if row.confidence != "possible"} == marked
    assert not result.unseen
