"""Changes the route facts of several files together."""

from msgspec.structs import replace

from bridge.base.facts.routing import (
    Endpoint,
    Mount,
    RouteFacts,
    Router,
    RouterKey,
    Segment,
)


class FactEdits:
    def __init__(self, files: dict[str, RouteFacts]) -> None:
        self.written = dict(files)
        self._files = files
        self.parents: dict[RouterKey, RouterKey] = {}
        """Of the routers that were added, since a parent may be in another file."""

    def router_at(self, path: str, offset: int) -> int | None:
        values = self.written[path].values if path in self.written else ()
        around = [(end - start, router) for start, end, router in values if start <= offset < end]
        return min(around)[1] if around else None

    def add_router(self, path: str, router: Router, parent: RouterKey | None) -> int:
        """The same one again for the same place, so that two cases which make one route do not list it twice."""
        facts = self._files.setdefault(path, RouteFacts())
        if parent:
            self._files.setdefault(parent.path, RouteFacts())
        first = len(self.written.get(path, RouteFacts()).routers)
        for index in range(first, len(facts.routers)):
            if facts.routers[index] == router and self.parents.get(RouterKey(path, index)) == parent:
                return index
        self._files[path] = replace(facts, routers=(*facts.routers, router))
        if parent:
            self.parents[RouterKey(path, len(facts.routers))] = parent
        return len(facts.routers)

    def add(self, path: str, made: Endpoint | Mount) -> None:
        facts = self._files[path]
        if isinstance(made, Mount) and made not in facts.mounts:
            self._files[path] = replace(facts, mounts=(*facts.mounts, made))
        elif isinstance(made, Endpoint) and made not in facts.endpoints:
            self._files[path] = replace(facts, endpoints=(*facts.endpoints, made))

    def drop(self, path: str, endpoints: list[Endpoint], mounts: list[Mount]) -> None:
        facts = self._files[path]
        kept_endpoints = tuple(one for one in facts.endpoints if one not in endpoints)
        kept_mounts = tuple(one for one in facts.mounts if one not in mounts)
        self._files[path] = replace(facts, endpoints=kept_endpoints, mounts=kept_mounts)

    def set_segments(self, key: RouterKey, segments: tuple[Segment, ...]) -> None:
        routers = list(self._files[key.path].routers)
        routers[key.router] = replace(routers[key.router], segments=segments)
        self._files[key.path] = replace(self._files[key.path], routers=tuple(routers))
