"""The calls of a function that wraps a sender."""

from bridge.base.facts.expressions import CodeScope
from bridge.graph.http.requests.senders import may_call_wrapper, senders_of
from bridge.graph.http.values.calls import WrapperCalls
from bridge.index.snapshot import Snapshot, per_snapshot


class SendingCalls(WrapperCalls):
    def _is_common(self, scope: CodeScope) -> bool:
        """If it is named like a sender, its calls are read as requests by themselves too."""
        return self._name(scope) in senders_of(self._snapshot.family_of(scope.path))

    def _offsets(self, scope: CodeScope, path: str, name: str) -> list[int]:
        if self._is_common(scope):
            return _likely_calls(self._snapshot, path, name)
        return super()._offsets(scope, path, name)


@per_snapshot
def _likely_calls(snapshot: Snapshot, path: str, name: str) -> list[int]:
    document = snapshot.document(path)
    calls = filter(None, map(document.call_at, document.offsets_of(name)))
    return [call.offset for call in calls if may_call_wrapper(document, call)]
