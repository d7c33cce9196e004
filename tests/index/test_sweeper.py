import os

import psutil

from bridge.index.files import sweeper
from bridge.index.files.access import signatures


def test_a_shared_sweep_equals_a_plain_one_even_after_its_helper_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(sweeper, "cores", lambda: 2)
    paths = [str(tmp_path / f"{number} é") for number in range(1200)] + [os.fsdecode(bytes(tmp_path) + b"/\xff")]
    for path in paths[::2]:
        open(path, "w").close()
    others = set(psutil.Process().children())
    shared = sweeper.Sweeper()
    for round_ in range(10):
        with open(paths[-1], "a") as file:
            file.write(str(round_))
        assert shared.signatures(paths) == signatures(paths)
    (helper,) = set(psutil.Process().children()) - others
    helper.kill()
    assert shared.signatures(paths) == signatures(paths)
    shared.close()
    assert not helper.is_running()
