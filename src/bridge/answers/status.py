"""`status`."""

from bridge.model.status import StatusAnswer
from bridge.query.query import Query
from bridge.query.status import status_of
from bridge.verbs import Status


async def status(query: Query, verb: Status) -> StatusAnswer:
    return status_of(query, verb)
