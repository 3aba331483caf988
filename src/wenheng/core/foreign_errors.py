"""The usual errors of the operating system and of Pydantic, which are in English, translated."""

import errno
from collections.abc import Mapping
from typing import Any

from wenheng.core.messages import tr, tr_later

_OS_REASONS = {
    errno.EACCES: tr_later("Permission denied"),
    errno.EADDRINUSE: tr_later("Address already in use"),
    errno.EEXIST: tr_later("File exists"),
    errno.EISDIR: tr_later("Is a directory"),
    errno.ENAMETOOLONG: tr_later("File name too long"),
    errno.ENOENT: tr_later("No such file or directory"),
    errno.ENOSPC: tr_later("No space left on device"),
    errno.ENOTDIR: tr_later("Not a directory"),
    errno.EROFS: tr_later("Read-only file system"),
}
_FAULTS = {
    "missing": tr_later("Field required"),
    "extra_forbidden": tr_later("Extra inputs are not permitted"),
    "json_invalid": tr_later("JSON decode error"),
    "string_type": tr_later("Input should be a valid string"),
    "int_parsing": tr_later("Input should be a valid integer"),
    "float_parsing": tr_later("Input should be a valid number"),
    "literal_error": tr_later("Input should be {expected}"),
    "greater_than_equal": tr_later("Input should be greater than or equal to {ge}"),
    "less_than_equal": tr_later("Input should be less than or equal to {le}"),
    "string_too_long": tr_later("String should have at most {max_length} characters"),
    "string_too_short": tr_later("String is too short"),
    "too_long": tr_later("List should have at most {max_length} items"),
    "too_short": tr_later("List is too short"),
}


def os_reason(error: OSError) -> str:
    known = _OS_REASONS.get(error.errno or 0)
    return tr(known) if known else error.strerror or str(error)


def fault_reason(fault: Mapping[str, Any]) -> str:
    """For one of a `ValidationError`'s `errors()`."""
    known = _FAULTS.get(fault["type"])
    return (
        tr(known, **fault.get("ctx", {})) if known else fault["msg"].removeprefix("Value error, ")
    )
