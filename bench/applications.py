"""Scores `callers` and `tests` on a web application, against a record that bench/record_requests.py made.

python bench/applications.py CHECKOUT RECORD.json [--misses]
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bridge import Bridge

_BATCH = 100


def answers(verb, symbols):
    for start in range(0, len(symbols), _BATCH):
        batch = symbols[start : start + _BATCH]
        yield from zip(batch, verb(batch, limit=0, timeout=600).results, strict=True)


def score_requests(bridge, served, figures, misses):
    listed = defaultdict(dict)
    for handler, result in answers(
        bridge.callers, sorted({row.handler for row in bridge.routes(limit=0).results[0].routes})
    ):
        for row in result.callers:
            listed[f"{row.path}:{row.line}"][handler] = row.confidence != "possible"
    for site, handlers in served.items():
        figures["requests found"] += [one in listed[site] for one in handlers]
        figures["listed as sure"] += [listed[site].get(one, False) for one in handlers]
        sure = {one for one, is_sure in listed[site].items() if is_sure}
        figures["precision of those"] += [one in handlers for one in sure]
        if sure != set(handlers):
            misses.append(f"{site} went to {handlers}, and is listed under {listed[site]}")


def score_tests(bridge, ran, figures, misses):
    for function, result in answers(bridge.tests, sorted(ran)):
        if (
            not result.symbol
            or result.symbol.kind == "class"
            or any(part in ("test", "tests") for part in Path(result.symbol.path).parts)
        ):
            continue
        listed = [row.id for row in result.tests if row.language == result.symbol.language]
        files, real = ({test.partition("::")[0] for test in some} for some in (listed, ran[function]))
        figures["said untested"].append(not listed)
        figures["a test in the first ten runs it"].append(not set(listed[:10]).isdisjoint(ran[function]))
        figures["recall of test files"].append(len(files & real) / len(real))
        figures["precision of test files"] += [len(files & real) / len(files)] if files else []
        if real - files:
            misses.append(f"{function} is also run by {sorted(real - files)}; {len(listed)} tests are listed")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("record", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each answer that differs from the record")
    options = parser.parse_args()
    record = json.loads(options.record.read_text(encoding="utf-8"))
    figures, misses = defaultdict(list), []
    with Bridge(options.checkout, daemon=False) as bridge:
        score_requests(bridge, record["handlers"], figures, misses)
        score_tests(bridge, record["tests"], figures, misses)
    for line in misses if options.misses else ():
        print(line)
    for name, values in figures.items():
        print(f"{name}: {100 * mean(values or [0]):.1f}% of {len(values)}")


if __name__ == "__main__":
    main()
