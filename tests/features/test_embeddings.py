import os
import shutil
import time

import psutil
import pytest

from bridge import Bridge
from bridge.features.common.search.embeddings.model import FINGERPRINT, NETWORK, model_folder
from bridge.front.cli import main

pytestmark = pytest.mark.usefixtures("no_model")

PARAPHRASE = "email a bulletin to readers"


@pytest.fixture
def model(downloads, run):
    """The real model, downloaded by the first test that ever needs it and installed from a folder after that."""
    kept = downloads / "embeddings"
    code, said, _ = run("embeddings", "install", *([kept] if kept.exists() else []))
    assert code == 0
    assert said.startswith(("copying", "downloading Xenova/all-MiniLM-L6-v2"))
    if not kept.exists():
        shutil.copytree(model_folder(), kept)


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def hybrid(repo, words):
    return eventually(lambda: (result := repo.result("search", words)).method == "hybrid" and result)


def test_a_paraphrase_is_found_once_the_vectors_are_ready(store, model, run):
    first = store.bridge.search(PARAPHRASE)
    assert (first.results[0].method, first.results[0].total, first.complete) == ("lexical", 0, True)
    assert "embeddings are ready for 0 of 5 files" in first.notes[0]
    assert hybrid(store, PARAPHRASE).symbols[0].name == "send_newsletter"
    assert hybrid(store, "kubernetes ingress certificate").weak
    store.write({"shop/mail.py": "def shrink_photo(picture): ..."})
    assert hybrid(store, "make an image smaller").symbols[0].name == "shrink_photo"
    assert "send_newsletter" not in [symbol.name for symbol in hybrid(store, PARAPHRASE).symbols]
    assert run("embeddings", "remove")[0] == 0
    assert store.result("search", PARAPHRASE).method == "lexical"


def test_without_a_daemon_index_computes_them(store, model, run):
    run("index")
    assert "by words and meaning" in run("search", PARAPHRASE)[1]


def test_the_work_is_at_low_priority_and_ends_with_the_daemon(store, model):
    store.write({"big.py": "".join(f"def step_{number}(): ...\n" for number in range(20_000))})
    try:
        with Bridge(store.root) as bridge:
            bridge.search("step")
            daemon = psutil.Process(bridge.status().daemon.pid)
            (child,) = eventually(lambda: [one for one in daemon.children() if "embed" in one.cmdline()])
            eventually(lambda: child.nice() == 19)
            assert bridge.callers("tax_of").results[0].total == 2
            daemon.kill()
            eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    finally:
        main(["stop"])


def test_a_broken_model_leaves_search_lexical_and_says_so(store, model):
    (model_folder() / NETWORK).write_bytes(b"not a model")
    eventually(lambda: "the embedding model failed" in store.bridge.search("refund").notes[0])
    assert store.result("search", "refund").symbols[0].name == "refund"


def test_a_folder_without_a_model_is_refused_and_the_installed_one_stays(model, run, tmp_path):
    assert f"has no {NETWORK}" in run("embeddings", "install", tmp_path)[2]
    bad = shutil.copytree(model_folder(), tmp_path / "bad")
    (bad / NETWORK).write_bytes(b"not a model")
    code, _, error = run("embeddings", "install", bad)
    assert (code, "is not a text encoder" in error) == (2, True)
    assert FINGERPRINT in os.listdir(model_folder())
