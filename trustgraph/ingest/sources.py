"""From what a user names (a file, a folder, an archive, standard input) to documents in memory."""

import bz2
import gzip
import io
import logging
import lzma
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from trustgraph.errors import InputError
from trustgraph.ingest import limits

Location = str | os.PathLike[str]

STANDARD_INPUT = "-"

# Or it prints that it replaced characters, in a file that we then refuse.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

_COMPRESSIONS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY&SY": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True)
class Document:
    name: str
    data: bytes
    is_member: bool = False
    """Whether it was found in a folder or an archive, and not named by the user."""

    @property
    def extension(self) -> str:
        """In lower case and without the dot; that of a compression is passed over."""
        suffixes = (suffix[1:].lower() for suffix in reversed(PurePath(self.name).suffixes))
        return next((suffix for suffix in suffixes if suffix not in ("gz", "bz2", "xz")), "")

    def text(self) -> str:
        """UTF-8, else Windows-1252, unless a byte-order mark says otherwise."""
        from bs4.dammit import UnicodeDammit

        if not self.data:
            return ""
        decoded = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"])
        if decoded.contains_replacement_characters:
            raise InputError(f"{self.name} is not text in a known encoding. Save it as UTF-8.")
        return decoded.unicode_markup or ""

    def start(self) -> str:
        """The first ASCII characters, in whatever encoding: enough to tell the format by."""
        return self.data[:4096].replace(b"\0", b"").decode("ascii", "ignore")


def name_of(location: Location) -> str:
    return "standard input" if location == STANDARD_INPUT else os.fspath(location)


def path_of(location: Location) -> str:
    return name_of(location) if location == STANDARD_INPUT else str(Path(location).resolve())


def documents(location: Location) -> Iterator[Document]:
    """Each document at a location, unpacked. Hidden files in folders and archives are left out."""
    path = Path(location)
    try:
        if location == STANDARD_INPUT:
            yield from _unpacked(Document(name_of(location), sys.stdin.buffer.read()))
        elif path.is_dir():
            for file in sorted(path.rglob("*")):
                if file.is_file() and not _is_hidden(file.relative_to(path)):
                    yield from _unpacked(Document(str(file), file.read_bytes(), True))
        else:
            yield from _unpacked(Document(name_of(location), path.read_bytes()))
    except OSError as error:
        hint = " Download it first: import reads local files." if "://" in str(location) else ""
        raise InputError(f"Cannot read {name_of(location)}: {error.strerror}.{hint}") from error


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in path.parts)


def _unpacked(document: Document) -> Iterator[Document]:
    name, data = document.name, document.data
    most = limits.most_unpacked(len(data))
    try:
        for magic, open_ in _COMPRESSIONS.items():
            if document.data.startswith(magic):
                data = _decompressed(name, open_(io.BytesIO(data)), most)
        if data[257:262] == b"ustar":
            yield from _tar_members(name, data, most)
        elif data.startswith(b"PK\x03\x04"):
            yield from _zip_members(replace(document, data=data), most)
        else:
            yield replace(document, data=data)
    except _DAMAGE as error:
        raise InputError(f"{name} cannot be unpacked: {error}. Copy or save it again.") from error


def _decompressed(name: str, file: io.BufferedIOBase, most: int) -> bytes:
    unpacked = io.BytesIO()
    while chunk := file.read(16 << 20):
        unpacked.write(chunk)
        _check_size(name, unpacked.tell(), most)
    return unpacked.getvalue()


def _tar_members(name: str, data: bytes, most: int) -> Iterator[Document]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        _check_size(name, sum(member.size for member in archive), most)
        for member in sorted(archive, key=lambda member: member.name):
            file = archive.extractfile(member) if member.isfile() else None
            if file and not _is_hidden(PurePath(member.name)):
                yield Document(f"{name}/{member.name}", file.read(), True)


def _zip_members(document: Document, most: int) -> Iterator[Document]:
    name = document.name
    with zipfile.ZipFile(io.BytesIO(document.data)) as archive:
        _check_size(name, sum(member.file_size for member in archive.infolist()), most)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
            yield document
            return
        for member in sorted(archive.namelist()):
            if not member.endswith("/") and not _is_hidden(PurePath(member)):
                yield Document(f"{name}/{member}", archive.read(member), True)


def _check_size(name: str, size: int, most: int) -> None:
    if size > most:
        raise InputError(
            f"{name} unpacks to more than {most >> 20:,} MB, the limit for a file of its size. "
            "Unpack it yourself and import what it holds."
        )
