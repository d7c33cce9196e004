"""`index`: the snapshot is fresh by now, and the search tables follow."""

from functools import partial

from bridge.model.status import StatusAnswer
from bridge.query.query import Query
from bridge.query.status import status_of
from bridge.search.embeddings import meaning
from bridge.search.upkeep import with_catalogue
from bridge.verbs import Index


async def index(query: Query, verb: Index) -> StatusAnswer:
    await with_catalogue(query.reader, query.host, partial(meaning.prepare, query.reader, query.host))
    return status_of(query, verb)
