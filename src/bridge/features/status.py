"""`status`."""

from bridge.base.results.status import StatusAnswer
from bridge.base.verbs import Status
from bridge.features.common.query import Query
from bridge.features.common.status import status_of


async def status(query: Query, verb: Status) -> StatusAnswer:
    return status_of(query, verb)
