"""The library's errors in the terms of the command line."""

from wenheng.core.errors import WenhengError

# Any other argument is the option of the same name.
_SPELLINGS = {
    "analyzer": "--word, --dictionary, --no-stem or --lexicon",
    "create": "`wenheng index add`",
    "dates": "--date-column",
    "examples": "--train",
    "path": "-o",
    "Reader.format": "--input-format",
    "rebuild": "`wenheng index rebuild`",
    "text_columns": "--text-column",
    "word_classes": "--word-class",
}


def flag(argument: str) -> str:
    return _SPELLINGS.get(argument) or f"--{argument.replace('_', '-')}"


def in_options(error: WenhengError) -> str:
    """A string in the advice becomes the option's value: `sheet='*'` reads `--sheet "*"`.

    Single quotes would stay in the value in cmd.exe.
    """

    def spell(name: str, usage: str) -> str:
        if (name, usage) == ("header", "=False"):
            return "--no-header"
        return f'{flag(name)} "{usage[2:-1]}"' if usage.startswith("='") else flag(name)

    return error.worded(spell)
