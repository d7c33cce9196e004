"""How Java writes parameters and imports."""

import re

from bridge.languages.editing import STAR, Editor, Formal, ImportItem, Wanted, group_of, matches_in
from bridge.languages.layout import Layout

_IMPORT = re.compile(rb"import\s+(?:static\s+)?(?P<module>[\w.]+)\.(?P<name>\w+|\*)\s*;")


class JavaEditor(Editor):
    def formal(self, text: str) -> Formal:
        name = found[1] if (found := re.search(r"[\s.>\]]([\w$]+)\s*(?:\[\s*\]\s*)*$", text)) else ""
        return Formal(name, "receiver" if name == "this" else "rest" if "..." in text else "plain")

    def imports(self, layout: Layout) -> list[ImportItem]:
        found: list[ImportItem] = []
        for statement in layout.spans("import"):
            for one, _ in matches_in(layout, _IMPORT, statement):
                name = one["name"].decode()
                wanted = Wanted("" if name == STAR else name, one["module"].decode(), name)
                places = (group_of(one, group, statement.start) for group in ("name", "module"))
                found.append(ImportItem(wanted, next(places), next(places), statement))
        return found
