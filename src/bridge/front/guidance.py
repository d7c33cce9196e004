"""What an agent is told: the MCP instructions, and the rules file that `install --guidance` writes."""

WHEN = "Find callers, the impact of a change, and what an edit broke, checked by the compiler."

INSTRUCTIONS = """\
codebridge finds what grep finds, then the compiler says which of it is real. Use it instead of grep for any \
function, method, class or variable. Four tools matter most:

1. `context`, with the task in words: what to read first, from the route down in call order.
2. `callers`: who calls a symbol, aliases and requests included.
3. `impact`, before you edit: what may break.
4. `check`, after you edit: what you broke anywhere in the tree, and the command that runs the tests.

`rename`, `move`, `signature` and `remove` change a symbol and all its uses in one call. With `apply` they write the \
change, but only if it is safe.

Also: `find` a declaration, `show` its source rather than read the file, `outline` a file or folder, `references` \
for every use, `implementations`, `trace` from one symbol to another, `routes` for a URL's handler, `tests`, \
`changes`, `owners`, `diagnostics`.

Put every symbol that you need in one call. A symbol is `name`, `Class.method`, `name in src/folder`, \
`path::Class.method`, `path:line` or a glob like `handle_*`. An ambiguous one returns ids to choose from.

`resolved` rows are bound by the compiler, and need no checking. `dispatch` rows reach the symbol through a base \
member or something else in between. `possible` rows only fit: read them before you rely on them. In a row, `.name` \
is a member of the class above, and no name means the same caller again, or a shortened row.

Answers reflect the files on disk now. The first line says `complete`, `open` (it is also reached in a way that no \
row shows) or `INCOMPLETE` (`gap:` lines say why). What was cut is counted, with the `offset` of the next page. \
`limit` is rows per symbol (0 is all), `budget` is tokens, and `within` keeps to some folders. In another worktree \
or repository, pass its folder as `root`.

grep is still right for messages, comments and configuration.
"""

RULES = f"""\
{INSTRUCTIONS}
Every tool is also a shell command, as in `codebridge callers Order.total`. `codebridge --help` lists more, such as \
`callees`, `search` and `graph`.
"""
