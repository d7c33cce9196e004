"""What a test does besides calling functions: it reads files, renders templates, starts processes and fills caches."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from types import FrameType

from .tracer import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SPAWNS = ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn")
_RUN_NONE_OF_THE_TREE = ("git", "ldconfig", "uname", "file", "initdb", "pg_ctl", "postgres", "mysqld", "redis-server")
_LOADERS = ("<frozen importlib", "importlib/metadata", "importlib_metadata", "linecache", "tokenize.py")
"""They read source files and list folders only to import code or to quote it."""


class Effects:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._decode = os.fsdecode

    def start(self) -> None:
        tracer, frame_of = self._tracer, sys._getframe  # pyright: ignore[reportPrivateUsage]
        handlers: dict[str, Callable[[FrameType, tuple[Any, ...]], None]] = {
            "open": self._opened,
            "os.listdir": self._listed,
            "os.scandir": self._listed,
            "import": self._imported,
            "socket.connect": self._connected,
            **dict.fromkeys(_SPAWNS, self._spawned),
        }

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                try:
                    frame = frame_of().f_back
                    if frame and not frame.f_code.co_filename.startswith("<codebridge"):
                        handlers[event](frame, arguments)
                except Exception as error:  # noqa: BLE001
                    tracer.fail(error)

        sys.addaudithook(on_event)
        tracer.watch("multiprocessing/process.py", "start", lambda frame: self._spawned(frame, ()))
        # Django opens a template once, and renders it for many tests.
        tracer.watch("django/template/base.py", "_render", self._rendered)
        tracer.watch("django/test/utils.py", "instrumented_test_render", self._rendered)
        tracer.watch("functools.py", "update_wrapper", self._wrapped)

    def _opened(self, frame: FrameType, arguments: tuple[Any, ...]) -> None:
        name, _, flags = arguments
        path = "" if flags & os.O_WRONLY else self._tracer.tree.file(self._text(name))
        if path and (not path.endswith(".py") or self._is_for_the_tree(frame)):
            self._tracer.note((path, 0, ""), frame)

    def _listed(self, frame: FrameType, arguments: tuple[Any, ...]) -> None:
        name = "." if arguments[0] is None else self._text(arguments[0])
        if self._is_for_the_tree(frame) and (folder := self._tracer.tree.folder(name)):
            self._tracer.note((folder, 0, ""), frame)

    def _imported(self, _: FrameType, arguments: tuple[Any, ...]) -> None:
        """Only a compiled module comes with its file's name."""
        if arguments[1]:
            self._tracer.hide(self._tracer.tree.originals(arguments[1], arguments[0]))

    def _connected(self, _frame: FrameType, _arguments: tuple[Any, ...]) -> None:
        self._tracer.has_connected = True

    def _spawned(self, _frame: FrameType, arguments: tuple[Any, ...]) -> None:
        program = arguments[0] if arguments and isinstance(arguments[0], str) else ""
        if program.rpartition("/")[2] not in _RUN_NONE_OF_THE_TREE:
            self._tracer.current.has_spawned = True

    def _rendered(self, frame: FrameType) -> None:
        origin = getattr(frame.f_locals.get("self"), "origin", None)
        if path := self._tracer.tree.file(self._text(getattr(origin, "name", ""))):
            self._tracer.note((path, 0, ""), frame)

    def _wrapped(self, frame: FrameType) -> None:
        if frame.f_back and frame.f_back.f_code.co_name in ("lru_cache", "decorating_function"):
            code = getattr(frame.f_locals["wrapped"], "__code__", None)
            if type(code) is type(frame.f_code) and code and (spot := self._tracer.spot_of(code)):
                self._tracer.journal.write(cached=[spot])

    def _is_for_the_tree(self, start: FrameType) -> bool:
        """Whether the tree's code asked for it, rather than the test runner or an import."""
        asker, frame = self._tracer.tree_frame(start), start
        while frame and frame is not asker:
            name = frame.f_code.co_filename.replace("\\", "/")
            if any(loader in name for loader in _LOADERS) or "/_pytest/" in name:
                return False
            frame = frame.f_back
        return bool(asker) and asker is not self._tracer.current.floor

    def _text(self, name: Any) -> str:
        """Empty for a descriptor."""
        if isinstance(name, str):
            return name
        return "" if name is None or isinstance(name, int) else self._decode(name)
