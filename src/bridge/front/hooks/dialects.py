"""How each client names its events and tools, and the reply that it reads. Every hook imports this."""

from collections.abc import Callable

Reply = Callable[[str, str], object]


def _specific_output(event: str, text: str) -> object:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _additional_context(_event: str, text: str) -> object:
    return {"additional_context": text}


class Dialect:
    """Each argument but `reply` is a list of names, separated by spaces."""

    def __init__(
        self, *, starts: str, after_tool: str, greps: str, shells: str, edits: str, reply: Reply = _specific_output
    ) -> None:
        self.starts = starts.split()
        self.after_tool = after_tool
        self.greps, self.shells, self.edits = greps.split(), shells.split(), edits.split()
        self.tools = [*self.greps, *self.shells, *self.edits]
        self.reply = reply


DIALECTS = {
    "claude": Dialect(
        starts="SessionStart SubagentStart",
        after_tool="PostToolUse",
        greps="Grep",
        shells="Bash",
        edits="Edit MultiEdit Write",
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
