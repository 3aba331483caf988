"""Every error that the library raises on purpose."""

from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from numbers import Integral
from string import Formatter


class WenhengError(Exception):
    """The base of them all. Its message is one line, fit to show to a user.

    The library speaks of arguments. They are kept apart from the rest of the message, so that the
    command and the service can put them in their own terms.

    Args:
        problem: What is wrong. It names no argument.
        about: The argument at fault, which then opens the message.
        advice: What to do, with each argument as a field: `{top}` reads "top=", and
            `{open_set:=True}` reads "open_set=True". It holds none of the user's text.
    """

    def __init__(self, problem: str, *, about: str = "", advice: str = "") -> None:
        super().__init__(problem)
        self.problem, self.about, self.advice = problem, about, advice

    def __str__(self) -> str:
        return self.worded(lambda argument, usage: argument + usage)

    @property
    def advised(self) -> list[str]:
        """The arguments that the advice names."""
        return [name for _, name, _, _ in Formatter().parse(self.advice) if name]

    def worded(self, spell: Callable[[str, str], str]) -> str:
        """The message, with `spell(argument, usage)` in place of each argument."""
        subject = f"{spell(self.about, '')} " if self.about else ""
        advice = "".join(
            words + (spell(name, usage or "=") if name else "")
            for words, name, usage, _ in Formatter().parse(self.advice)
        )
        return f"{subject}{self.problem}; {advice}" if advice else subject + self.problem


class InputError(WenhengError, ValueError, TypeError):
    """An argument, a text or an input file that cannot be used as it is."""


class NotFoundError(WenhengError):
    """No such item, subscription, feed, judgement or job."""


class TooLargeError(WenhengError):
    """A request past one of the stated limits."""


class StoredFileError(WenhengError):
    """A model, table, index or database that cannot be opened or written."""


class DamagedFileError(StoredFileError):
    """A stored file that is truncated or fails its checksum."""


class NewerFormatError(StoredFileError):
    """A stored file that a later release wrote."""


class MissingExtraError(WenhengError, ImportError):
    """A feature whose optional dependencies are not installed."""


class AnalysisVersionWarning(UserWarning):
    """A stored model was made under other segmentation or folding rules than today's."""


def missing_extra(feature: str, extra: str) -> MissingExtraError:
    install = f'pip install ".[{extra}]"'
    return MissingExtraError(
        f"{feature} needs the '{extra}' extra: in wenheng's folder, run {install}"
    )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse an argument unless it is one of `choices`."""
    if value not in tuple(choices):
        raise InputError(f"is {value!r}; choose from {', '.join(map(repr, choices))}", about=name)


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse an argument unless it is a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < least:
        raise InputError(f"is {value!r}; it must be a whole number from {least} up", about=name)


def check_type(name: str, value: object, kind: type) -> None:
    """Refuse an argument unless it is None or of this public class."""
    if not (value is None or isinstance(value, kind)):
        raise InputError(f"must be a wenheng.{kind.__name__}, not {value!r:.40}", about=name)


def check_names(function: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a keyword argument that `function` would only hand on to something internal."""
    for name in given:
        if name not in known:
            likely = get_close_matches(name, known, 1)
            hint = f"did you mean {likely[0]}?" if likely else f"it has {', '.join(known)}"
            raise InputError(f"{function} has no argument {name!r}; {hint}")


def check_length(argument: str, length: int, text_count: int) -> None:
    """For an argument that has a value for each text."""
    if length != text_count:
        raise InputError(f"has {length:,} values for {text_count:,} texts", about=argument)
