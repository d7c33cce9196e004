"""Vue, whose scripts may lack types."""

from bridge.index.document import Document
from bridge.languages.javascript import JavaScript


class Vue(JavaScript):
    def is_in_template(self, document: Document, offset: int) -> bool:
        return document.data.rfind(b"<script", 0, offset) <= document.data.rfind(b"</script", 0, offset)


LANGUAGE = Vue
