"""Reads and parses files, on all cores when there are many. Run as a module, this is one worker."""

import gc
import hashlib
import os
import queue
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from bridge.base.facts import FileFacts
from bridge.base.facts.packing import pack
from bridge.base.facts.parsed import Parsed
from bridge.base.system import cores
from bridge.base.workers import BlockingWorker, WorkerError, serve
from bridge.index import notebooks
from bridge.index.document import Document
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize

_CHUNK_BYTES = 250_000
_MOST_WORKERS = 16


class ParseJob(NamedTuple):
    path: str
    absolute: str
    language: str
    size: int


Outcomes = list[tuple[str, Parsed | str]]
"""By path: the parsed file, or why it could not be read."""


def digest_of(job: ParseJob, raw: bytes) -> bytes:
    # The name is part of it because it picks the grammar, as with .tsx.
    digest = hashlib.sha1(f"{job.language}/{os.path.basename(job.path)}\0".encode(), usedforsecurity=False)
    digest.update(raw)
    return digest.digest()


def parse_all(jobs: Sequence[ParseJob]) -> Generator[Outcomes]:
    """Outcomes in batches, as they are ready."""
    chunks = _chunks(jobs)
    if len(chunks) <= 2:
        yield from ([(job.path, _parse(job)) for job in chunk] for chunk in chunks)
        return
    workers = [BlockingWorker(__name__) for _ in range(min(cores(), len(chunks), _MOST_WORKERS))]
    idle: queue.SimpleQueue[BlockingWorker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(chunk: list[ParseJob]) -> Outcomes:
        worker = idle.get()
        try:
            return _parse_in(worker, chunk)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        for future in as_completed(threads.submit(run, chunk) for chunk in chunks):
            yield future.result()
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


def unindexed_document(path: str, raw: bytes, language: str) -> Document:
    """Of a dependency's file, or of an old version of one of ours."""
    data, facts, reencoded = _facts_of(path, raw, language)
    return Document(path, data, pack(facts), language, reencoded=reencoded, test=False)


def _facts_of(path: str, raw: bytes, language: str) -> tuple[bytes, FileFacts, bool]:
    # Imported late: a daemon whose index is warm seldom needs a parser.
    from bridge.syntax.extract import extract

    data, reencoded = normalize(raw)
    if path.endswith(notebooks.SUFFIX) and data.strip():
        try:
            data, reencoded = notebooks.code_of(data), True
        except notebooks.NotebookError as error:
            return notebooks.words_of(data), FileFacts(refused=str(error)), True
    return data, extract(language, os.path.basename(path), data), reencoded


def _parse(job: ParseJob) -> Parsed | str:
    try:
        raw = read_file(job.absolute)
    except OSError as error:
        return error.strerror or str(error)
    return parse_bytes(job, raw)


def parse_bytes(job: ParseJob, raw: bytes) -> Parsed:
    data, facts, reencoded = _facts_of(job.path, raw, job.language)
    return Parsed.of(digest_of(job, raw), data, facts, reencoded=reencoded)


def _chunks(jobs: Sequence[ParseJob]) -> list[list[ParseJob]]:
    """The largest files first, so that the workers finish together."""
    chunks: list[list[ParseJob]] = []
    size = _CHUNK_BYTES
    for job in sorted(jobs, key=lambda job: -job.size):
        if size >= _CHUNK_BYTES:
            chunks.append([])
            size = 0
        chunks[-1].append(job)
        size += job.size + 1000
    return chunks


def _parse_in(worker: BlockingWorker, chunk: list[ParseJob]) -> Outcomes:
    try:
        worker.send(chunk)
        return worker.receive(Outcomes)
    except WorkerError:
        if len(chunk) == 1:
            return [(chunk[0].path, "the parser crashed on it")]
        return [outcome for job in chunk for outcome in _parse_in(worker, [job])]


if __name__ == "__main__":
    # Parsing makes many short-lived objects and few cycles.
    gc.set_threshold(200_000)
    serve(list[ParseJob], lambda jobs: [(job.path, _parse(job)) for job in jobs])
