"""The tasks on offer: what the page calls each, what it asks for, and the command that it is."""

import re
from typing import Literal, NamedTuple

from wenheng.core.messages import tr


class Slot(NamedTuple):
    """Something to drop or paste. The first of a task's slots is the command's input.

    Attributes:
        option: The option that takes it.
        example: Its folder in `examples/`.
        by_line: Whether each line of a lone document is a text, until the user says otherwise.
        of_names: Whether a table's text is its column of names, and not its longest.
        choices: The option for each thing that the user may choose about how it is read.
    """

    option: str
    title: str
    example: str
    required: bool = True
    by_line: bool = False
    of_names: bool = False
    choices: dict[str, str] = {}  # noqa: RUF012


class Setting(NamedTuple):
    option: str
    title: str
    kind: Literal["column", "number", "tick"]


class Task(NamedTuple):
    """`later` is a slot that is offered only with the result."""

    title: str
    hint: str
    command: tuple[str, ...]
    slots: tuple[Slot, ...]
    settings: tuple[Setting, ...] = ()
    later: Slot | None = None

    @property
    def every_slot(self) -> tuple[Slot, ...]:
        return (*self.slots, self.later) if self.later else self.slots


_OPTION = re.compile(r'(--[a-z][a-z-]*)(?: "\*")?')

_READING = {
    "sheet": "--sheet",
    "text": "--text-column",
    "id": "--id-column",
    "header": "--header",
    "lines": "--lines",
}


def _second(option: str, title: str, example: str) -> Slot:
    choices = {"sheet": f"{option}-sheet", "text": f"{option}-column", "lines": f"{option}-lines"}
    return Slot(option, title, example, by_line=True, choices=choices)


def tasks() -> dict[str, Task]:
    """In the user's language, and in the order of the page."""
    by_group = Setting("--by", tr("Compare groups by"), "column")
    reviews = Slot("", tr("Texts"), "reviews", by_line=True, choices=_READING)
    register = _second("--against", tr("The list to look them up in"), "register")
    return {
        "words": Task(
            tr("Count words"),
            tr("Which words are used most, as a table, a chart and a word cloud."),
            ("words",),
            (reviews,),
            (by_group,),
        ),
        "keywords": Task(
            tr("Find keywords"),
            tr("What each text is about, or what sets each group apart."),
            ("keywords",),
            (reviews._replace(by_line=False),),
            (by_group,),
        ),
        "topics": Task(
            tr("Find topics"),
            tr("What people are talking about, and how many say each thing."),
            ("topics",),
            (reviews,),
            (
                Setting("--count", tr("Number of topics"), "number"),
                Setting("--date-column", tr("Show trends by"), "column"),
                by_group,
                Setting("--clauses", tr("A text can have several topics, as reviews do"), "tick"),
            ),
            _second("--apply", tr("New texts"), "")._replace(required=False),
        ),
        "duplicates": Task(
            tr("Remove duplicates"),
            tr("Find the rows that say the same thing, and keep one of each."),
            ("duplicates",),
            (reviews._replace(example="news"),),
        ),
        "match": Task(
            tr("Match two lists"),
            tr("Pair up companies, products or titles that are written differently."),
            ("duplicates", "--top=1"),
            (
                reviews._replace(title=tr("Your list"), example="customers", of_names=True),
                register._replace(of_names=True),
            ),
        ),
        "copies": Task(
            tr("Check essays for copying"),
            tr("See the passages that essays share with each other, or with sources."),
            ("copies",),
            (
                Slot("", tr("Essays"), "essays", choices=_READING),
                Slot("--sources", tr("Source texts"), "readings", required=False),
                Slot("--template", tr("What everyone was given"), "prompt", required=False),
            ),
        ),
        "mark": Task(
            tr("Mark answers"),
            tr("Hold each answer against a model answer: what it covers and what it misses."),
            ("compare", "--whole-against"),
            (
                reviews._replace(title=tr("Answers"), example="answers"),
                Slot("--against", tr("The model answer"), "model_answer"),
                Slot("--question", tr("The question"), "question", required=False),
            ),
        ),
        "label": Task(
            tr("Label a sheet"),
            tr("Label some rows yourself, and have the rest labelled like them."),
            ("label",),
            (
                reviews._replace(
                    title=tr("The sheet"),
                    example="requests",
                    choices=_READING | {"label": "--label-column"},
                ),
                Slot("--examples", tr("Labelled examples in another file"), "", required=False),
            ),
            (
                Setting("--multi-label", tr("A cell can hold several labels"), "tick"),
                Setting("--single-label", tr("Each cell is one label, commas and all"), "tick"),
            ),
        ),
    }


def in_page_terms(message: str, task: Task) -> str:
    """A command's message, with the page's name for each option, and no advice that it lacks."""
    controls = {
        "sheet": tr("Sheet"),
        "text": tr("the ticks above the columns"),
        "id": tr("Name rows by"),
        "label": tr("Labels are in"),
        "header": tr("The first row is a header"),
        "lines": tr("Each line is a text of its own"),
    }
    titles = {each.option: each.title for each in task.every_slot}
    titles |= {each.option: each.title for each in task.settings}
    titles |= {o: controls[what] for slot in task.every_slot for what, o in slot.choices.items()}
    titles["--no-header"] = controls["header"]
    problem, *more = re.split("(?=; |；)", message)
    usable = (clause for clause in more if titles.keys() >= set(_OPTION.findall(clause)))
    return _OPTION.sub(
        lambda found: f"“{titles[found[1]]}”" if found[1] in titles else found[0],
        "".join([problem, *usable]),
    )
