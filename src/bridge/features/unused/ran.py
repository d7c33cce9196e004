"""What a recording saw run is used, by whatever ran it."""

from collections.abc import Collection

from bridge.features.unused.liveness import PROGRAM, TESTS, Node, Web
from bridge.semantics.pacing import paced
from bridge.semantics.recorded.recording import Recording


async def link_what_ran(web: Web, recording: Recording, judged: Collection[str], tested: Collection[Node]) -> None:
    """`tested` is what only tests are known to reach."""
    async for run, place in paced(recording.ran_at_all()):
        shape = run.shape
        if (symbol := shape.owners.get(place, "")) not in judged:
            continue
        users: set[Node] = set()
        for call in shape.calls_of.get(place, ()):
            caller = shape.owners.get(call.caller, "")
            if not call.position[0]:
                # A library called it, as a framework calls a handler.
                users.add(PROGRAM)
            elif recording.snapshot.is_test(shape.places[call.caller].path):
                users.add(TESTS)
            else:
                users.add(caller if caller in judged else PROGRAM)
        # Tests did run it, even if its callers are not known to be alive.
        for user in {*users, TESTS} if users or symbol in tested else {PROGRAM}:
            web.uses[user].update(_with_owners(web, symbol))


def files_that_were_read(recording: Recording) -> set[str]:
    places = (run.shape.places[number] for run, number in recording.ran_at_all())
    return {place.path for place in places if not place.line}


def _with_owners(web: Web, symbol: Node) -> list[Node]:
    owner = web.owners.get(symbol)
    return [symbol, *(_with_owners(web, owner) if owner else ())]
