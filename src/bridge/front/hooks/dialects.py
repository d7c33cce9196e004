"""How each client names its events and tools, and the reply that it reads. Every hook imports this."""

from collections.abc import Callable

Reply = Callable[[str, str], object]


def _specific_output(event: str, text: str) -> object:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _additional_context(_event: str, text: str) -> object:
    return {"additional_context": text}


class Dialect:
    """Each text is a list of names, separated by spaces."""

    def __init__(
        self,
        *,
        starts: str,
        after_tool: str,
        greps: str,
        shells: str,
        edits: str,
        after_failure: str = "",
        powershells: str = "",
        cwd_follows_cd: bool = False,
        reply: Reply = _specific_output,
    ) -> None:
        self.starts = starts.split()
        self.greps, self.powershells, self.edits = greps.split(), powershells.split(), edits.split()
        every_shell = [*shells.split(), *self.powershells]
        self.tools = [*self.greps, *every_shell, *self.edits]
        self.after = {after_tool: self.tools} | dict.fromkeys(after_failure.split(), every_shell)
        """By event, the tools that it is wanted for. A command that fails may have edited before it did."""
        self.cwd_follows_cd = cwd_follows_cd
        """An event's `cwd` is where the command left the shell."""
        self.reply = reply


DIALECTS = {
    "claude": Dialect(
        starts="SessionStart SubagentStart",
        after_tool="PostToolUse",
        greps="Grep",
        shells="Bash",
        edits="Edit MultiEdit Write NotebookEdit",
        after_failure="PostToolUseFailure",
        powershells="PowerShell",
        cwd_follows_cd=True,
    ),
    "codex": Dialect(
        starts="SessionStart SubagentStart", after_tool="PostToolUse", greps="", shells="Bash", edits="apply_patch"
    ),
    # Its `subagentStart` asks for a permission, which is not ours to give.
    "cursor": Dialect(
        starts="sessionStart",
        after_tool="postToolUse",
        greps="Grep",
        shells="Shell",
        edits="Write Delete",
        reply=_additional_context,
    ),
    "gemini": Dialect(
        starts="SessionStart",
        after_tool="AfterTool",
        greps="grep_search search_file_content",
        shells="run_shell_command",
        edits="replace write_file",
    ),
    # The events are sent by the plugin that `install` writes.
    "opencode": Dialect(
        starts="session.created",
        after_tool="tool.execute.after",
        greps="grep",
        shells="bash",
        edits="edit multiedit write patch apply_patch",
        reply=_additional_context,
    ),
}
