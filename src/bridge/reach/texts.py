"""Links from the files that are not indexed: settings, templates, documentation, and code that has no grammar."""

import re

from bridge.reach.web import PROGRAM, TESTS, Web
from bridge.reach.words import WORD, code_words_in, paths_in
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.reading.unparsed_code import FAMILIES
from bridge.workspace.files import read_file

_NAMES_NOTHING = re.compile(
    r"(?:\.(?:po|pot|mo|lock|sum|map|svg|css|csv|png|jpe?g|gif|ico|webp|woff2?|ttf|pdf|gz|zip|jar)|-lock\.\w+)$"
    r"|(?:^|/)(?:LICEN[CS]E|COPYING|AUTHORS)[^/]*$"
)
_PROSE = re.compile(r"\.(?:md|rst|txt|adoc)$|(?:^|/)(?:README|CHANGE|NEWS|HISTORY)[^/]*$")
_TEMPLATE_CODE = re.compile(rb"\{\{[^{}]*\}\}|\{%[^{}]*%\}|<%[^<]*%>|[$*#]\{[^{}]*\}")
_SETTING_VALUE = re.compile(rb"[:=>]\s*(\w+)")


async def link_texts(web: Web, reader: Reader) -> None:
    snapshot = reader.snapshot
    paths = [path for path in snapshot.paths if path not in snapshot.entries and not _NAMES_NOTHING.search(path)]
    async for path in paced(paths):
        try:
            data = read_file(snapshot.roots.absolute(path))
        except OSError:  # It is a gap if it may have the name of what is left for dead.
            continue
        if b"\0" not in data[:1000]:
            _link(web, path, data, is_test=snapshot.is_test(path))


def _link(web: Web, path: str, data: bytes, *, is_test: bool) -> None:
    user = TESTS if is_test else PROGRAM
    words = set[bytes](WORD.findall(data)) if path[path.rfind(".") :] in FAMILIES else code_words_in(data)
    if not _PROSE.search(path):
        in_templates = set(WORD.findall(b" ".join(_TEMPLATE_CODE.findall(data))))
        web.uses[user].update(paths_in(data), *(web.quoted.get(word, ()) for word in in_templates))
        words.update(_SETTING_VALUE.findall(data))
    for word in words & web.quoted.keys():
        web.may_use[user].setdefault(word, f"{path} has its name")
