"""Answers one tool call with text, whatever the transport."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from anyio.to_thread import run_sync

from bridge.base.errors import UsageError
from bridge.base.roots import Roots
from bridge.base.verbs import VERBS, Verb
from bridge.front import options, text
from bridge.front.finishing import finished
from bridge.front.mcp.advice import ToolAdvice
from bridge.front.mcp.arguments import as_list, understood
from bridge.front.mcp.sizes import MOST_BUDGET, within_limit
from bridge.front.mcp.tools import offered_options
from bridge.front.mcp.worktrees import OtherWorktrees, refuse_guess, with_doubt
from bridge.front.roots import chosen_by_paths
from bridge.service.daemon.client import OnProgress
from bridge.service.daemon.session import Session

ANSWER_SECONDS = 40
"""Many clients give up on a call after 60 s."""


class ToolCalls:
    def __init__(
        self,
        session: Session,
        roots: Sequence[str],
        chosen: list[str],
        *,
        confined: bool,
        refusal: str = "",
        started: float = 0,
    ) -> None:
        """With no tools `chosen`, any verb may be called, listed or not. `confined` serves nothing outside `roots`.

        A `refusal` says why no call may write. `started` is the time from which a change to another worktree counts.
        """
        self._refusal = refusal
        self._session = session
        self._roots = roots
        self._others = OtherWorktrees(roots, started)
        self.tools = chosen or list(VERBS)
        self._confined = confined
        self._offered = offered_options(chosen)

    async def answer(self, name: str, arguments: Mapping[str, Any], on_progress: OnProgress) -> str:
        values = understood(VERBS[name], arguments)
        roots = [self._root(folder) for folder in as_list(values.pop("root", []))]
        if not roots and (choice := chosen_by_paths(self._roots, values)):
            roots, values = [self._root(choice.root)], choice.values
        is_guess, roots = not roots, roots or self._roots
        verb = _limited(VERBS[name], values)
        if self._refusal and getattr(verb, "apply", False):
            raise UsageError(f"{self._refusal}; leave `apply` out to get the patch")
        others = await run_sync(self._others.changed, abandon_on_cancel=True) if is_guess else []
        if getattr(verb, "apply", False):
            refuse_guess(roots, others)
        advice = ToolAdvice(name, self._offered)
        try:
            answer = await self._session.ask_async(verb, roots, on_progress)
        except UsageError as error:
            raise UsageError(advice.reworded(str(error)) or str(error)) from error
        page = text.page(finished(with_doubt(advice.applied(answer), verb, others), verb), verb, flags=False)
        said = page.text().replace("raise timeout=N", "ask again")
        return within_limit(said, page.documents() or "", verb, roots, at_most=verb.budget == MOST_BUDGET)

    def _root(self, folder: object) -> str:
        if not isinstance(folder, str) or "\0" in folder:
            raise UsageError(f"bad root {folder!r}: expected the path of a folder")
        by_name = {os.path.basename(root): root for root in self._roots}
        # The working folder is the client's choice, and means nothing to the model.
        path = by_name.get(folder) or os.path.realpath(os.path.join(self._roots[0], os.path.expanduser(folder)))
        served = Roots(tuple(map(os.path.realpath, self._roots)))
        if self._confined and served.relative(os.path.realpath(path)) is None:
            raise UsageError(f"{folder} is not served here; leave `root` out, or use {', '.join(self._roots)}")
        return path


def _limited(verb: type[Verb[Any]], values: dict[str, Any]) -> Verb[Any]:
    asked = options.build(verb, values)
    budget = min(asked.budget or verb.text_budget or (MOST_BUDGET if values.get("limit") == 0 else 0), MOST_BUDGET)
    return options.build(verb, values | {"timeout": min(asked.timeout, ANSWER_SECONDS), "budget": budget})
