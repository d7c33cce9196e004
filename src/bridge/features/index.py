"""`index`: the snapshot is fresh by now, and the search tables follow."""

from functools import partial

from bridge.base.results.status import StatusAnswer
from bridge.base.verbs import Index
from bridge.features.common.query import Query
from bridge.features.common.search.embeddings import meaning
from bridge.features.common.search.upkeep import with_catalogue
from bridge.features.common.status import status_of


async def index(query: Query, verb: Index) -> StatusAnswer:
    await with_catalogue(query.reader, query.host, partial(meaning.prepare, query.reader, query.host))
    return status_of(query, verb)
