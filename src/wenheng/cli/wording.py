"""The library's errors in the terms of the command line."""

from wenheng.core.errors import WenhengError

# Any other argument is the option of the same name.
_SPELLINGS = {
    "analyzer": "--word, --dictionary or --no-stem",
    "create": "`wenheng index add`",
    "format": "--input-format",
    "output_format": "--format",
    "path": "-o",
    "rebuild": "`wenheng index rebuild`",
    "text_columns": "--text-column",
    "word_classes": "--word-class",
}


def flag(argument: str) -> str:
    return _SPELLINGS.get(argument) or f"--{argument.replace('_', '-')}"


def in_options(error: WenhengError) -> str:
    return error.worded(lambda argument, _: flag(argument))
