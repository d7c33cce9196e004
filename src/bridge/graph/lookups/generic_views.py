"""The views that render a template which is named after their model, as `shop/order_list.html`."""

import posixpath
from collections.abc import Iterator

from bridge.base.facts.expressions import Applied, Expression, Member
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.uses import InCode, Use
from bridge.graph.lookups.written import last_name
from bridge.index.document import Entity
from bridge.languages.frameworks.lookups import NameFramework, NameRule, frameworks_in, name_frameworks

_OWN_CHOICE = ("template_name", "template_name_suffix", "get_template_names")
_RULE = NameRule(kind="template")


def implied_uses(code: CodeNames, template: str) -> Iterator[Use]:
    """Each stands where its view names the model."""
    folder, file = posixpath.split(template)
    app, stem = posixpath.basename(folder), posixpath.splitext(file)[0]
    for framework in (one for one in name_frameworks().values() if one.view_templates):
        for base, suffix in framework.view_templates.items():
            if stem.endswith(suffix) and framework in frameworks_in(code.snapshot, framework.family):
                for view in code.snapshot.heirs(base):
                    yield from _use(code, framework, view, app, stem.removesuffix(suffix))


def chooses_template(view: Entity) -> bool:
    return any(name in _OWN_CHOICE for name in view.document.member_names(view.declaration.qualified))


def _use(code: CodeNames, framework: NameFramework, view: Entity, app: str, model: str) -> Iterator[Use]:
    if chooses_template(view) or not (scope := code.flow.sources.class_scope(view)):
        return
    for named in (_class_in(one) for name in framework.model_attributes for one in scope.assigned.get(name, ())):
        if named and any(one.name.lower() == model and app in one.path.split("/") for one in code.symbols(named)):
            yield Use(view.document, named.offset, last_name(named), "template", InCode(framework, _RULE, scope))
            return


def _class_in(expression: Expression) -> Expression | None:
    """`Order` in `Order.objects.filter(…)`."""
    while not last_name(expression)[:1].isupper():
        if not isinstance(expression, Applied | Member):
            return None
        expression = expression.callee if isinstance(expression, Applied) else expression.of
    return expression
