"""What crosses the socket: one request, then frames up to the answer. Each is one line of JSON."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from bridge.base import limits
from bridge.base.errors import BridgeError, UsageError
from bridge.base.records import Progress
from bridge.base.verbs import COMMANDS, VERBS, Request

TOO_LARGE = f"a request may have at most {limits.REQUEST_BYTES // 2**20} MB: ask in smaller batches"


class Accepted(Struct, tag=True):
    """Tells a daemon that died at work from one that never came up."""


class Progressed(Struct, tag=True):
    progress: Progress


class Answered(Struct, tag=True):
    answer: Raw


class Failed(Struct, tag=True):
    message: str
    usage: bool

    def error(self) -> BridgeError:
        return UsageError(self.message) if self.usage else BridgeError(self.message)


Frame = Accepted | Progressed | Answered | Failed
_frames: msgspec.json.Decoder[Frame] = msgspec.json.Decoder(Frame)


def encode_frame(frame: Frame) -> bytes:
    return msgspec.json.encode(frame) + b"\n"


def decode_frame(line: bytes) -> Frame:
    return _frames.decode(line)


def encode_request(request: Request) -> bytes:
    try:
        line = msgspec.json.encode((request.verb.verb_name(), request)) + b"\n"
    except UnicodeEncodeError as error:
        raise UsageError(f"{error.object!a} is not valid Unicode: rename it, or leave it out") from error
    if len(line) > limits.REQUEST_BYTES:
        raise UsageError(TOO_LARGE)
    return line


def decode_request(line: bytes) -> Request:
    try:
        name, fields = msgspec.json.decode(line, type=tuple[str, dict[str, Any]])
        verb = msgspec.convert(fields["verb"], VERBS.get(name) or COMMANDS[name])
        return msgspec.structs.replace(msgspec.convert({**fields, "verb": {}}, Request), verb=verb)
    except (msgspec.DecodeError, UnicodeDecodeError, KeyError) as error:
        raise UsageError(f"the daemon cannot read this request: {error}") from error
