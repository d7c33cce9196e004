"""The languages that are read by code of ours, since no wheel holds a grammar for them."""

from collections.abc import Callable

from bridge.syntax.proto import Scanned, scan_proto

SCANNERS: dict[str, Callable[[bytes], Scanned]] = {"proto": scan_proto}
