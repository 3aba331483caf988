"""The model file: safetensors arrays and JSON settings, with a kind, a version and a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath, replacing
from wenheng.core.errors import DamagedFileError, NewerFormatError, StoredFileError
from wenheng.core.foreign_errors import os_reason

FORMAT_VERSION = 2
_ENTRY = "wenheng"
# A safetensors file starts with its header's length in 8 bytes, and then with the metadata.
_SIGNATURE = b'{"__metadata__":{"wenheng"'


class Stored(NamedTuple):
    """What a model file holds: JSON-ready settings, and arrays by name."""

    settings: dict[str, Any]
    arrays: dict[str, Array]


def save(path: StrPath, kind: str, stored: Stored) -> None:
    """Write a model file of the given kind, such as "classifier", whole or not at all."""
    arrays = {name: np.ascontiguousarray(array) for name, array in stored.arrays.items()}
    header = {"format": FORMAT_VERSION, "kind": kind, "settings": stored.settings}
    header["checksum"] = _checksum(header, arrays)
    try:
        with replacing(path) as draft:
            draft.write_bytes(safetensors.numpy.save(arrays, {_ENTRY: json.dumps(header)}))
    except OSError as error:
        raise StoredFileError(
            "cannot write {path}: {reason}", path=path, reason=os_reason(error)
        ) from error


def load(path: StrPath, kind: str) -> Stored:
    """Read a model file, or say why not: another kind, a newer format, or damage."""
    try:
        if not is_model_file(path):
            raise StoredFileError(
                "{path} is not a wenheng {kind} file, or is truncated", path=path, kind=kind
            )
        data = Path(path).read_bytes()
    except OSError as error:
        raise StoredFileError(
            "cannot read {path}: {reason}", path=path, reason=os_reason(error)
        ) from error
    damaged = DamagedFileError(
        "{path} is truncated or damaged; restore it or make it again", path=path
    )
    try:
        header_end = 8 + int.from_bytes(data[:8], "little")
        header = json.loads(json.loads(data[8:header_end])["__metadata__"][_ENTRY])
        if header["format"] > FORMAT_VERSION:
            raise NewerFormatError(
                "{path} has the newer format {format}, and this release reads up to "
                "{format_version}; upgrade wenheng",
                path=path,
                format=header["format"],
                format_version=FORMAT_VERSION,
            )
        if header["kind"] != kind:
            raise StoredFileError(
                "{path} is another kind of file: {kind}, not {other_kind}",
                path=path,
                kind=header["kind"],
                other_kind=kind,
            )
        arrays = safetensors.numpy.load(data)
        if header.pop("checksum") != _checksum(header, arrays):
            raise damaged
    except (ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise damaged from error
    return Stored(header["settings"], arrays)


def is_model_file(path: StrPath) -> bool:
    """Whether the file starts as a model file does. It may still be damaged."""
    with Path(path).open("rb") as file:
        return file.read(8 + len(_SIGNATURE))[8:] == _SIGNATURE


def _checksum(header: Mapping[str, Any], arrays: Mapping[str, Array]) -> int:
    checksum = zlib.crc32(json.dumps(header).encode())
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).data, checksum)
    return checksum
