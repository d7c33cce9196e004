"""Keeps the vectors of one set of search tables up to date in the background, and asks them about questions."""

import logging
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from weakref import WeakKeyDictionary

import anyio
from anyio import to_thread
from anyio.abc import TaskStatus

from bridge.base import workers
from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.embeddings import model
from bridge.features.common.search.passages import findable, own_texts
from bridge.features.common.search.words import spoken
from bridge.index.document import Document
from bridge.index.modules import module_stem
from bridge.index.store.database import DamagedError
from bridge.index.store.search import SearchTables
from bridge.semantics.host import Host
from bridge.semantics.reader import Reader

_ENCODER = "bridge.features.common.search.embeddings.encoder"
_NEAREST = 100
_TEXTS_AT_ONCE = 16
_DOC_CHARACTERS = 200
_TEXT_LENGTH = 1200
_ENOUGH_READY = 0.9
_IDLE_SECONDS = 600
_FAILED = "the embedding model failed, so search is by words only; `codebridge embeddings install` installs it anew"

Similarities = dict[int, float]
"""By passage, the nearest first."""


async def similar_passages(reader: Reader, host: Host, catalogue: Catalogue, text: str) -> Similarities | None:
    """None if there is no model, or too few vectors so far: then the files that have one would be favoured."""
    if not (meaning := _meaning_of(reader, catalogue)):
        return None
    ready, wanted = meaning.refresh(host, catalogue)
    if len(ready) < _ENOUGH_READY * wanted and not meaning.failed:
        when = "in the background" if host.in_daemon else "by `codebridge index`"
        reader.caveats.note(f"embeddings are ready for {len(ready)} of {wanted} files; the rest are computed {when}")
        return None
    found = (
        None
        if meaning.failed
        else await meaning.nearest(reader, host, catalogue.tables, ready, spoken(text[:_TEXT_LENGTH]))
    )
    if meaning.failed:
        reader.caveats.note(_FAILED)
    return found


async def prepare(reader: Reader, host: Host, catalogue: Catalogue) -> None:
    """A daemon goes on with it after the answer. Without one, nothing would, so it is waited for."""
    if meaning := _meaning_of(reader, catalogue):
        meaning.refresh(host, catalogue)
        if meaning.embedding and not host.in_daemon:
            with anyio.move_on_at(reader.deadline):
                await meaning.embedding.wait()
        if meaning.failed or meaning.embedding:
            reader.caveats.note(
                _FAILED if meaning.failed else "embeddings are still being computed; search works without them"
            )


def _meaning_of(reader: Reader, catalogue: Catalogue) -> "_Meaning | None":
    if not (fingerprint := model.fingerprint()):
        return None
    if not model.has_runtime():
        reader.caveats.note(f"search is by words only, since {model.EXTRA_MISSING}")
        return None
    known = _meanings.get(catalogue.tables)
    if not known or known.installation != model.installation():
        known = _meanings[catalogue.tables] = _Meaning(fingerprint)
    return known


class _Meaning:
    def __init__(self, fingerprint: str) -> None:
        self.installation = model.installation()
        self.failed = False
        self.embedding: anyio.Event | None = None
        """Set when the vectors that are being computed are stored."""
        self._fingerprint = fingerprint
        self._finder: workers.Worker | None = None
        self._sent: set[int] = set()
        self._stay = anyio.CancelScope()
        self._turn = anyio.Lock()

    def refresh(self, host: Host, catalogue: Catalogue) -> tuple[set[int], int]:
        """The contents that have vectors, and how many should. Tests and built files get none."""
        wanted = catalogue.primary_contents
        ready = catalogue.tables.embedded(self._fingerprint) & wanted.keys()
        if len(ready) < len(wanted) and not (self.embedding or self.failed):
            self.embedding = anyio.Event()
            host.tasks.start_soon(self._embed, catalogue, [one for one in wanted if one not in ready], self.embedding)
        return ready, len(wanted)

    async def nearest(
        self, reader: Reader, host: Host, tables: SearchTables, ready: set[int], text: str
    ) -> Similarities | None:
        with anyio.move_on_at(reader.deadline), suppress(workers.WorkerError):
            async with self._turn, self._finder_in_use(host) as finder:
                changes = dict.fromkeys(self._sent - ready, b"") | tables.vectors(ready - self._sent)
                self._sent = ready
                return dict(await finder.ask((changes, text, _NEAREST), list[tuple[int, float]]))
        return None

    @asynccontextmanager
    async def _finder_in_use(self, host: Host) -> AsyncGenerator[workers.Worker]:
        is_new = not self._finder
        self._stay.deadline = anyio.current_time() + _IDLE_SECONDS
        finder: workers.Worker = self._finder or await host.tasks.start(self._keep_finder)
        try:
            yield finder
        except BaseException as error:
            # A reply may be half read, so the process is not asked again. If it never answered, neither is another.
            self._finder, self.failed = None, is_new and isinstance(error, workers.WorkerError)
            self._stay.cancel()
            raise

    async def _keep_finder(self, task_status: TaskStatus[workers.Worker]) -> None:
        async with workers.started(_ENCODER, "find", str(model.model_folder())) as finder:
            with anyio.move_on_after(_IDLE_SECONDS) as self._stay:
                self._finder, self._sent = finder, set()
                task_status.started(finder)
                await anyio.sleep_forever()
            if self._finder is finder:
                self._finder = None

    async def _embed(self, catalogue: Catalogue, contents: list[int], done: anyio.Event) -> None:
        try:
            async with workers.started(_ENCODER, "embed", str(model.model_folder())) as encoder:
                for content in contents:
                    texts = _texts(catalogue, catalogue.primary_contents[content])
                    batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
                    vectors = b"".join([await encoder.ask(batch, bytes) for batch in batches])
                    await to_thread.run_sync(catalogue.tables.add_vectors, self._fingerprint, content, vectors)
        except Exception as error:
            # Raised here, it would end the engine. The next search mends damaged tables, and starts this again.
            self.failed = not isinstance(error, DamagedError)
            logging.getLogger(__name__).exception("embeddings stopped")
        finally:
            self.embedding = None
            done.set()


_meanings = WeakKeyDictionary[SearchTables, _Meaning]()


def _texts(catalogue: Catalogue, path: str) -> list[str]:
    """One for each passage. They bypass the cache of documents, which is for the files that queries need."""
    index, content = catalogue.snapshot.index, catalogue.snapshot.entries[path].content
    document = Document(path, index.body(content)[0], index.facts(content), "", reencoded=False, test=False)
    entities = findable(document)
    stem = module_stem(path.rpartition("/")[2])
    texts: list[str] = []
    for entity, (code, _) in zip(entities, own_texts(document, entities), strict=True):
        doc, start = entity.doc[:_DOC_CHARACTERS], code[:_TEXT_LENGTH].decode(errors="replace")
        texts.append(spoken(f"{stem} {entity.declaration.qualified} {doc} {start}"))
    return texts
