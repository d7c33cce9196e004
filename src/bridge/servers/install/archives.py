"""Downloads a maker's release archive, and unpacks it only if it is the one that was pinned."""

import hashlib
import http.client
import lzma
import os
import platform
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import IO

from bridge.base.config import Archive

_SECONDS = 60
_PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)


class ArchiveError(Exception):
    pass


def this_platform() -> str:
    system, processor = platform.system().lower(), platform.machine().lower()
    return f"{'macos' if system == 'darwin' else system}-{_PROCESSORS.get(processor, processor)}"


def for_this_platform(archives: Mapping[str, Archive]) -> Archive | None:
    name = this_platform()
    return archives.get(name) or archives.get(name.partition("-")[0]) or archives.get("any")


def fetch(url: str, sha256: str, folder: str, report: Callable[[str], None]) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        digest = hashlib.sha256()
        try:
            with urllib.request.urlopen(url, timeout=_SECONDS) as response:
                while data := response.read(1 << 20):
                    digest.update(data)
                    file.write(data)
                    report(f"{file.tell() >> 20} MB of {url}")
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise ArchiveError(f"{url} could not be downloaded: {error}") from error
        if digest.hexdigest() != sha256.lower():
            raise ArchiveError(f"{url} was not unpacked: its SHA-256 is {digest.hexdigest()}, not {sha256}")
        try:
            _unpack(file, folder)
        except _DAMAGE as error:
            raise ArchiveError(f"{url} could not be unpacked: {error}") from error


def _unpack(file: IO[bytes], folder: str) -> None:
    file.seek(0)
    # By its start, since a tar file that ends in a jar also passes for a zip file.
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if is_zip:
        with zipfile.ZipFile(file) as zipped:
            for member in zipped.infolist():
                path = zipped.extract(member, folder)
                # One that was made on Windows has no modes.
                if member.external_attr >> 16 & 0o100 or not os.path.splitext(path)[1]:
                    os.chmod(path, 0o755)
    elif hasattr(tarfile, "data_filter"):
        with tarfile.open(fileobj=file) as tarred:
            tarred.extractall(folder, filter="data")
    else:
        raise tarfile.TarError("unpacking it safely needs Python 3.11.4 or later")
