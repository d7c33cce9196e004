"""Scores `callers` against truth files, beside ripgrep and a plain `references` loop, and times the cold batch.

    python bench/accuracy.py TRUTH.json...

A truth file names a corpus and, for each symbol, the lines that call it and the lines that call a namesake.
`record_calls.py` makes one for any Python package with tests.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

from corpora import corpus
from lsprotocol import types
from measure import cold, name_of, parse_seconds, print_table
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter
from pygls.uris import to_fs_path

PAGE = 20
FIGURES = ("found", "confirmed", "sure precision", "precision", "page precision", "exact")
CONSTRUCTING_WORDS = ("cls", "this", "super", "Self")


def score(symbols, answers):
    """Means over symbols, in percent. A row is a path, a line and whether it is sure. Unlabelled lines are ignored."""
    figures = {name: [] for name in FIGURES}
    for symbol, rows in zip(symbols, answers, strict=True):
        real, other = ({(p, n) for p, lines in symbol[key].items() for n in lines} for key in ("calls", "not_calls"))
        listed = list(dict.fromkeys((path, line) for path, line, _ in rows))
        sure = {(path, line) for path, line, is_sure in rows if is_sure}
        figures["found"].append(len(real.intersection(listed)) / len(real))
        figures["confirmed"].append(len(real & sure) / len(real))
        figures["exact"].append(real <= sure and not other.intersection(listed))
        for name, chosen in zip(FIGURES[2:5], (sure, listed, listed[:PAGE]), strict=True):
            if labelled := (real | other).intersection(chosen):
                figures[name].append(len(labelled & real) / len(labelled))
    return [f"{100 * mean(values):.1f}" if values else "" for values in figures.values()]


def ripgrep(root, symbol):
    command = ["rg", "-n", "-w", "-F", "--sort=path", "--", name_of(symbol), "."]
    lines = subprocess.run(command, cwd=root, capture_output=True, check=False).stdout.decode(errors="replace")
    return [(path, int(line), False) for path, line in re.findall(r"^\./(.*?):(\d+):", lines, re.MULTILINE)]


async def references_loop(root, declarations):
    """What a bridge that only forwards `references` to ty answers."""
    converter = default_converter()
    # lsprotocol cannot decode ty's notebook options, and pygls would then wait for the reply for ever.
    converter.register_structure_hook(types.InitializeResult, lambda value, _: value)
    client = LanguageClient("bench", "1", converter_factory=lambda: converter)
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda _: None)
    await client.start_io(str(Path(sys.executable).with_name("ty")), "server", cwd=root)
    await client.initialize_async(
        types.InitializeParams(
            capabilities=types.ClientCapabilities(),
            initialization_options={"diagnosticMode": "off"},
            workspace_folders=[types.WorkspaceFolder(root.as_uri(), root.name)],
        )
    )
    client.initialized(types.InitializedParams())
    answers = []
    for symbol in declarations:
        file = root / symbol["path"]
        text, document = file.read_text(), types.TextDocumentIdentifier(file.as_uri())
        column = re.search(rf"\b{symbol['name']}\b", text.split("\n")[symbol["line"] - 1]).start()
        item = types.TextDocumentItem(document.uri, "python", 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        position, context = types.Position(symbol["line"] - 1, column), types.ReferenceContext(False)
        asked = types.ReferenceParams(context=context, text_document=document, position=position)
        found = await client.text_document_references_async(asked) or []
        client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        answers.append([(to_fs_path(at.uri).removeprefix(f"{root}/"), at.range.start.line + 1, True) for at in found])
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return answers


def misplaced(root, results):
    """The rows whose path, line and column hold neither the symbol's name nor a name that was given to it."""
    rows = [(result["symbol"], row) for result in results for row in result["callers"]]
    # A value that was followed is called by whatever holds it, a handler by its URL, and a listener by its event.
    rows = [(symbol, row) for symbol, row in rows if row.get("through") not in ("flow", "http", "event")]
    texts = {path: (root / path).read_text(errors="replace") for path in {row["path"] for _, row in rows}}
    lines = {path: text.split("\n") for path, text in texts.items()}
    pairs = re.compile(r"(\w+) as (\w+)|(\w+) = (?:\w+\.)*(\w+) *(?:#|$)", re.MULTILINE)
    everything = "\n".join(file.read_text(errors="replace") for file in root.rglob("*.py") if file.is_file())
    aliases = {(a, b) if a else (d, c) for a, b, c, d in pairs.findall("\n".join([everything, *texts.values()]))}
    for symbol, row in rows:
        word = re.match(r"[\w$]*", lines[row["path"]][row["line"] - 1][row["column"] - 1 :])[0]
        names = [symbol["name"], *CONSTRUCTING_WORDS]
        for name in names if word not in names else ():
            names += [alias for target, alias in aliases if target == name and alias not in names]
        if word not in names:
            yield f"{row['path']}:{row['line']}:{row['column']} holds {word!r}, not {symbol['name']}"


def report(truth):
    root, symbols = corpus(truth["corpus"]), truth["symbols"]
    ids = [symbol["symbol"] for symbol in symbols]
    is_python = ids[0].partition("::")[0].endswith(".py")
    with cold(root) as product, product.peak_memory() as peak:
        seconds, answer = product.ask("callers", *ids, "--limit", "0")
    results = answer["results"]
    ours = [[(c["path"], c["line"], c["confidence"] != "possible") for c in r["callers"]] for r in results]
    methods = {"codebridge": ours, "ripgrep": [ripgrep(root, id_) for id_ in ids]}
    if is_python:
        methods["`references` loop (ty)"] = asyncio.run(references_loop(root, [r["symbol"] for r in results]))
    print(f"{root.name}: {len(ids)} symbols, labels from {truth['method']}\n")
    print_table(["Method", *FIGURES], [[name, *score(symbols, answers)] for name, answers in methods.items()])
    wrong = list(misplaced(root, results))
    print(f"{sum(map(len, ours))} rows, {len(wrong)} not at the name or an alias", *wrong[:10], sep="\n")
    ratio = f" = {seconds / parse_seconds(root):.1f} P" if is_python else ""
    print(f"cold batch {seconds:.1f} s{ratio}, at most {peak[0]:.0f} MB across all processes\n")
    return not wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("truth", type=Path, nargs="+")
    outcomes = [report(json.loads(file.read_text())) for file in parser.parse_args().truth]
    sys.exit(not all(outcomes))
