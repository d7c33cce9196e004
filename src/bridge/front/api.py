"""The Python API. Each method is derived from its verb, with the verb's fields as its parameters."""

import inspect
import os
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, Generic, ParamSpec, Self, cast, overload

from bridge.base import verbs
from bridge.base.errors import UsageError
from bridge.base.verbs import AnswerT, Verb
from bridge.front import budget, options
from bridge.front.finishing import finished
from bridge.front.roots import absolute_roots
from bridge.service.daemon.session import Session

Fields = ParamSpec("Fields")
Folder = str | os.PathLike[str]


class _Method(Generic[Fields, AnswerT]):
    """A verb as a method: blocking on `Bridge`, a coroutine function on `AsyncBridge`."""

    def __init__(self, verb: Callable[Fields, Verb[AnswerT]]) -> None:
        self._verb = cast("type[Verb[AnswerT]]", verb)
        self._signature = inspect.signature(verb)
        self.__doc__ = options.summary_of(self._verb)

    @overload
    def __get__(self, bridge: None, owner: type) -> Self: ...
    @overload
    def __get__(self, bridge: "Bridge", owner: type) -> Callable[Fields, AnswerT]: ...
    @overload
    def __get__(self, bridge: "AsyncBridge", owner: type) -> Callable[Fields, Coroutine[Any, Any, AnswerT]]: ...
    def __get__(self, bridge: Any, owner: type) -> Any:
        if bridge is None:
            return self

        def blocking(*args: Any, **kwargs: Any) -> AnswerT:
            verb = self._build(args, kwargs)
            return budget.fit(finished(bridge._session.ask(verb, bridge.roots), verb), verb)

        async def awaitable(*args: Any, **kwargs: Any) -> AnswerT:
            verb = self._build(args, kwargs)
            return budget.fit(finished(await bridge._session.ask_async(verb, bridge.roots), verb), verb)

        method = awaitable if isinstance(bridge, AsyncBridge) else blocking
        method.__name__ = method.__qualname__ = self._verb.verb_name()
        method.__doc__ = self.__doc__
        vars(method)["__signature__"] = self._signature.replace(return_annotation=self._verb.answer_type())
        return method

    def _build(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Verb[AnswerT]:
        try:
            values = self._signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            takes = ", ".join(self._signature.parameters)
            raise UsageError(f"{self._verb.verb_name()}: {error}; it takes {takes}") from None
        # `pass_` is `pass` wherever that is no keyword.
        return options.build(self._verb, {name.rstrip("_"): value for name, value in values.items()})


def _folders(root: object) -> list[Folder]:
    folders: list[object] = [root]
    if isinstance(root, Iterable) and not isinstance(root, str | bytes):
        folders = list(cast("Iterable[object]", root))
    if not all(isinstance(folder, str | os.PathLike) for folder in folders):
        raise UsageError(f"root must be a folder's path or a list of them, not {root!r}")
    return cast("list[Folder]", folders)


class _Verbs:
    def __init__(self, root: Folder | Iterable[Folder] = (), *, daemon: bool = True) -> None:
        """`root` is a folder or several; by default, the repository around the working folder.

        With `daemon=False` the index and the language servers belong to this object, until it is closed.
        """
        self.roots = absolute_roots(_folders(root))
        self._session = Session(daemon=daemon)

    find = _Method(verbs.Find)
    show = _Method(verbs.Show)
    callers = _Method(verbs.Callers)
    references = _Method(verbs.References)
    callees = _Method(verbs.Callees)
    implementations = _Method(verbs.Implementations)
    trace = _Method(verbs.Trace)
    impact = _Method(verbs.Impact)
    tests = _Method(verbs.Tests)
    owners = _Method(verbs.Owners)
    changes = _Method(verbs.Changes)
    routes = _Method(verbs.Routes)
    diagnostics = _Method(verbs.Diagnostics)
    check = _Method(verbs.Check)
    unused = _Method(verbs.Unused)
    cycles = _Method(verbs.Cycles)
    rename = _Method(verbs.Rename)
    move = _Method(verbs.Move)
    signature = _Method(verbs.Signature)
    remove = _Method(verbs.Remove)
    outline = _Method(verbs.Outline)
    search = _Method(verbs.Search)
    context = _Method(verbs.Context)
    graph = _Method(verbs.Graph)
    status = _Method(verbs.Status)


class Bridge(_Verbs):
    """Asks about a repository, and blocks until it has the answer. It also works inside a running event loop."""

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncBridge(_Verbs):
    """The methods of `Bridge`, for anyio and asyncio. Cancelling a call cancels its query."""

    async def aclose(self) -> None:
        import anyio.to_thread

        with anyio.CancelScope(shield=True):
            await anyio.to_thread.run_sync(self._session.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
