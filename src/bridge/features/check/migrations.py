"""A model whose columns changed while no migration did."""

import re

from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.graph.lookups.records import RecordClasses
from bridge.index.document import Entity
from bridge.semantics.texts import is_old_migration


async def migration_findings(comparison: Comparison) -> list[Finding]:
    if any(new and is_old_migration(new) for _, new in comparison.base.sources):
        return []
    findings: dict[Entity, Finding] = {}
    for old, new in comparison.diff.differences:
        field, side = (new, comparison.now) if new else (old, comparison.before)
        if field and field.kind == "field" and not field.is_test and not (old and new and _text(old) == _text(new)):
            model = new.parent if new else field.parent and comparison.successor(field.parent)
            if model and model not in findings and await _is_migrated(side, field):
                message = f"{model.name}.{field.name} {'changed' if new else 'is gone'}, and no migration is new"
                findings[model] = Finding(
                    model.document, (new or model).part.offset, "migration", message, field, False
                )
    return list(findings.values())


def _text(field: Entity) -> list[str]:
    """Its words alone, since a formatter changes no column."""
    return re.findall(r"\w+", field.document.text(field.part.start, field.part.end))


async def _is_migrated(side: Side, field: Entity) -> bool:
    for records in side.lookups.fields.records(field.path):
        if field.parent and records.is_column(field) and await records.is_record(field.parent):
            return _has_migrations(side, records)
    return False


def _has_migrations(side: Side, records: RecordClasses) -> bool:
    folder = f"/{records.schema.migrations}/"
    return any(folder in f"/{path}" and is_old_migration(path) for path in side.reader.snapshot.entries)
