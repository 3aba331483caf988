"""Every error that the library raises on purpose."""

from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from numbers import Integral
from string import Formatter

from wenheng.core.messages import tr


class WenhengError(Exception):
    """The base of them all. Its message is one line, fit to show to a user.

    The library speaks of arguments. They are kept apart from the rest of the message, so that the
    command and the service can put them in their own terms.

    Args:
        problem: What is wrong, as a message for `tr`. It names no argument.
        about: The argument at fault, which then opens the message.
        advice: What to do, with each argument as a field: `{top}` reads "top=", and
            `{open_set:=True}` reads "open_set=True". It holds none of the user's text.
        fields: The values for the fields of `problem`.
    """

    def __init__(
        self, problem: str, /, *, about: str = "", advice: str = "", **fields: object
    ) -> None:
        self.problem, self.about, self.advice = tr(problem, **fields), about, tr(advice)
        super().__init__(self.problem)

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
        problem = subject + self.problem
        return tr("{problem}; {advice}", problem=problem, advice=advice) if advice else problem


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
        "{feature} needs the '{extra}' extra: in wenheng's folder, run {install}",
        feature=feature,
        extra=extra,
        install=install,
    )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse an argument unless it is one of `choices`."""
    if value not in tuple(choices):
        raise InputError(
            "is {value!r}; choose from {names}",
            value=value,
            names=", ".join(map(repr, choices)),
            about=name,
        )


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse an argument unless it is a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < least:
        raise InputError(
            "is {value!r}; it must be a whole number from {least} up",
            value=value,
            least=least,
            about=name,
        )


def check_type(name: str, value: object, kind: type) -> None:
    """Refuse an argument unless it is None or of this public class."""
    if not (value is None or isinstance(value, kind)):
        raise InputError(
            "must be a wenheng.{kind}, not {value!r:.40}",
            kind=kind.__name__,
            value=value,
            about=name,
        )


def check_names(function: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a keyword argument that `function` would only hand on to something internal."""
    for name in given:
        if name not in known:
            likely = get_close_matches(name, known, 1)
            hint = (
                tr("did you mean {likely}?", likely=likely[0])
                if likely
                else tr("it has {names}", names=", ".join(known))
            )
            raise InputError(
                "{function} has no argument {name!r}; {hint}",
                function=function,
                name=name,
                hint=hint,
            )


def check_length(argument: str, length: int, text_count: int) -> None:
    """For an argument that has a value for each text."""
    if length != text_count:
        raise InputError(
            "has {length:,} values for {text_count:,} texts",
            length=length,
            text_count=text_count,
            about=argument,
        )
