"""What the user chose on the page, and the command line that it stands for."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints, TypeAdapter

from wenheng.app.private_folder import PrivateFolder
from wenheng.app.tasks import Slot, tasks
from wenheng.core.errors import InputError, check_choice
from wenheng.core.messages import language

# What a job leaves in its folder. It runs in `INPUTS`, so that reports show no path of ours.
REPORT, WORKBOOK, TOPICS, INPUTS = "report.html", "workbook.xlsx", "topics.json", "inputs"
_EDITS = "edits.json"
_EXAMPLES = Path(__file__).with_name("examples")

Argument = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]*$")]


class Input(BaseModel):
    """A pile, and how it is read. What is None is left to the reader."""

    pile: str
    sheet: Argument | None = None
    text: list[Argument] = []
    id: Argument | None = None
    label: Argument | None = None
    header: bool | None = None
    lines: bool | None = None


class TopicName(BaseModel):
    topic: str
    found_as: list[str]


class Order(BaseModel):
    """`inputs` and `settings` are keyed by their options. `names` are for topics."""

    task: str
    inputs: dict[str, Input]
    settings: dict[str, bool | int | Argument] = {}
    names: list[TopicName] = []


def example_order(name: str, home: PrivateFolder) -> Order:
    check_choice("task", name, tasks())
    inputs = {}
    for slot in tasks()[name].slots:
        if slot.example:
            pile = home.new_folder()
            shutil.copytree(_EXAMPLES / language() / slot.example, pile, dirs_exist_ok=True)
            inputs[slot.option] = Input(pile=pile.name)
    return Order(task=name, inputs=inputs)


def prepare(order: Order, home: PrivateFolder, folder: Path) -> list[str]:
    """Lay the inputs out in a job's folder, and give the command's arguments."""
    check_choice("task", order.task, tasks())
    task = tasks()[order.task]
    (folder / INPUTS).mkdir()
    arguments = list(task.command)
    for slot in task.every_slot:
        if given := order.inputs.get(slot.option):
            path = _lay_out(home.folder(given.pile), folder / INPUTS, slot.title)
            arguments.append(f"{slot.option}={path}" if slot.option else path)
            arguments += _reading(slot, given)
        elif slot.required:
            raise InputError("“{input}” is still empty.", input=slot.title)
    for setting in task.settings:
        arguments += _option(setting.option, order.settings.get(setting.option))
    if order.task == "topics":
        arguments += ["--summary", f"--output=../{TOPICS}"]
        if order.names:
            (folder / _EDITS).write_bytes(TypeAdapter(list[TopicName]).dump_json(order.names))
            arguments.append(f"--edits=../{_EDITS}")
    else:  # No one reads what it prints, and an aligned table is the slowest form.
        arguments.append("--format=jsonl")
    return [*arguments, f"--report=../{REPORT}", f"--report=../{WORKBOOK}"]


def _lay_out(pile: Path, inputs: Path, title: str) -> str:
    """One file or folder keeps its name. Several, or a name that is taken, go under `title`."""
    first, *more = list(pile.iterdir()) or [pile]
    name = first.name
    if more or name.startswith("-") or (inputs / name).exists() or first == pile:
        first, name = pile, title
    if first.is_dir():
        shutil.copytree(first, inputs / name, copy_function=os.link, dirs_exist_ok=False)
    else:
        os.link(first, inputs / name)
    return name


def _reading(slot: Slot, given: Input) -> Iterator[str]:
    for choice, option in slot.choices.items():
        value = getattr(given, choice)
        if (choice, value) == ("header", False):
            yield "--no-header"
        for each in value if isinstance(value, list) else [value]:
            yield from _option(option, each)


def _option(option: str, value: object) -> list[str]:
    """Joined by =, so that a column named --help stays a name."""
    return [] if not value else [option if value is True else f"{option}={value}"]
