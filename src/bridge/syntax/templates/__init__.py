"""Reads templates. Each dialect is data in `languages/frameworks/templates.toml`, and names one of these readers."""

from collections.abc import Callable

from bridge.base.facts.templates import TemplateFacts
from bridge.syntax.templates.actions import read_actions
from bridge.syntax.templates.attributes import read_attributes
from bridge.syntax.templates.dialect import TemplateDialect
from bridge.syntax.templates.statements import read_statements
from bridge.syntax.templates.tags import read_tags

_READERS: dict[str, Callable[[bytes, TemplateDialect], TemplateFacts]] = {
    "tags": read_tags,
    "actions": read_actions,
    "attributes": read_attributes,
    "statements": read_statements,
}


def read_template(data: bytes, dialect: TemplateDialect) -> TemplateFacts:
    return _READERS[dialect.reader](data, dialect)
