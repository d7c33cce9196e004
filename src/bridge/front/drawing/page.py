"""A figure as one HTML page that needs nothing else."""

import html
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from string import Template

import msgspec

from bridge.model.errors import BridgeError
from bridge.model.figure import Figure

# The gravis wheel ships vis-network's browser build, and is far smaller than others that do. It is never imported.
_LIBRARY = "_internal/plotting/third_party/vis-network/vis-network.min.def.js"


def page(figure: Figure, sources: Mapping[str, tuple[int, str]]) -> str:
    """`sources` has, by a node's id, the text to show for it and the number of that text's first line, or 0."""
    here = Path(__file__).parent
    data = msgspec.json.encode({"figure": figure, "sources": sources}).decode()
    return Template((here / "page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(figure.title),
        # With no `<` in it, nothing in the data can end its element.
        data=data.replace("<", "\\u003c"),
        library=_library(),
        script=(here / "page.js").read_text(encoding="utf-8"),
    )


def _library() -> str:
    spec = find_spec("gravis")
    file = Path(spec.origin).parent / _LIBRARY if spec and spec.origin else None
    if not file or not file.is_file():
        raise BridgeError("--format html needs the graph library in the package gravis 0.1.0; install codebridge again")
    return file.read_text(encoding="utf-8")
