"""The state of the index and the servers, which `status` and `index` both answer with."""

import os
from collections import Counter
from typing import Any

import psutil

from bridge.base.records import Result
from bridge.base.results.status import DaemonStatus, StatusAnswer
from bridge.base.verbs import Verb
from bridge.features.common.query import Query


def status_of(query: Query, verb: Verb[Any]) -> StatusAnswer:
    snapshot = query.snapshot
    query.reader.account_for_unread([""])
    generation, filled = query.host.memory.store.filled
    languages = Counter(snapshot.language_of(path) or "" for path in snapshot.entries)
    return StatusAnswer(
        results=(Result(query=verb.verb_name(), total=len(snapshot.entries)),),
        daemon=daemon_status(shared=query.host.in_daemon),
        files=len(snapshot.entries),
        symbols=snapshot.symbol_count(),
        languages=dict(languages.most_common()),
        servers=tuple(query.servers.statuses()),
        trusted=all(map(query.snapshot.config.trusts, query.snapshot.roots.folders)),
        graph_files=filled if generation == snapshot.generation else 0,
        **query.envelope(),
    )


def daemon_status(*, shared: bool) -> DaemonStatus:
    return DaemonStatus(pid=os.getpid(), rss_mb=psutil.Process().memory_info().rss // 2**20, shared=shared)
