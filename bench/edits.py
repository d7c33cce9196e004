"""Random edits to Python code, of the kinds that change what calls what."""

import ast


def edited(source, chance):
    """With a statement gone or copied, a name replaced by another of the file's, or a function renamed."""
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    nodes = list(ast.walk(tree))
    names = [one for one in nodes if isinstance(one, ast.Name) and lines[one.lineno - 1].isascii()]
    functions = [one for one in nodes if isinstance(one, ast.FunctionDef)]
    statements = [one for one in nodes if isinstance(one, ast.Assign | ast.Expr | ast.Return | ast.ImportFrom)]
    match chance.choice(["statement", "copy", "copy", "name", "function"]):
        case "statement" if statements:
            one = chance.choice(statements)
            lines[one.lineno - 1 : one.end_lineno] = [" " * one.col_offset + "pass\n"]
        case "copy" if functions and statements:
            one, place = chance.choice(statements), chance.choice(functions).body[-1]
            if not lines[place.lineno - 1][: place.col_offset].strip() and not getattr(place, "decorator_list", None):
                lines.insert(place.lineno - 1, " " * place.col_offset + ast.unparse(one) + "\n")
        case "name" if names:
            one = chance.choice(names)
            text = lines[one.lineno - 1]
            lines[one.lineno - 1] = text[: one.col_offset] + chance.choice(names).id + text[one.end_col_offset :]
        case "function" if functions:
            one, other = chance.choice(functions), chance.choice(functions)
            lines[one.lineno - 1] = lines[one.lineno - 1].replace(one.name, f"{other.name}_too", 1)
    return "".join(lines)
