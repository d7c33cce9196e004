"""What an agent is told: the MCP instructions, and the rules file that `install --guidance` writes."""

WHEN = "Find code, ask who uses it, refactor it, check an edit and choose the tests, all checked by the compiler."

INSTRUCTIONS = """\
codebridge finds what grep finds, then the compiler says which of it is real. Use it instead of grep for any \
function, class, field, route or template. Work in this loop:

1. Find: `context` with the task in words. Or `find` a name, `show` its source, `outline` a file, `routes` for a URL.
2. Ask: `callers`, and `impact` before you edit. Also `references`, `implementations`, `trace`, `changes`, `owners`.
3. Refactor: `rename`, `move`, `signature` and `remove` change a symbol and all its uses. With `apply` they write, \
but only if it is safe.
4. Check: after you edit, `check` lists what you broke anywhere in the tree.
5. Test: run the command that `check` or `tests` gives.

Put every symbol that you need in one call. A symbol is `name`, `Class.method`, `name in src/folder`, \
`path::Class.method`, `path:line` or a glob like `handle_*`. An ambiguous one returns ids to choose from.

`resolved` rows are bound by the compiler, and `dispatch` rows surely reach the symbol through something in between: \
neither needs checking. `possible` rows only fit: read them before you rely on them. In a row, `.name` is a member of \
the class above, and no name means the same caller again, or a shortened row.

Answers reflect the files on disk now. The first line says `complete`, `open` (it is also reached in a way that no \
row shows) or `INCOMPLETE` (`gap:` lines say why). What was cut is counted, with the `offset` of the next page. \
`limit` is rows per symbol (0 is all), `budget` is tokens, and `within` keeps to some folders.

If you work in a git worktree or another repository, pass its folder as `root` in every call.

grep is still right for messages, comments and configuration.
"""

RULES = f"""\
{INSTRUCTIONS}
Every tool is also a shell command, as in `codebridge callers Order.total`. `codebridge --help` lists more, such as \
`callees`, `search` and `graph`. Run a whole suite as `codebridge record -- COMMAND`, and `tests` then lists only the \
tests that really ran the code.
"""
