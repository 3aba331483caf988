"""Which of the input's columns stand beside the results, in each kind of output."""

from dataclasses import replace

from wenheng.files.columns import Column, Table, free_name, values
from wenheng.files.records import Records
from wenheng.files.write.terminal import excerpt


def for_sheet(records: Records, results: Table) -> dict[str, Column]:
    """The user's columns keep their names, so a clashing result is renamed: `label_result`."""
    table = _own_columns(records)
    unmarked = any(part.one_of_several and not part.roles.id for part in records.parts)
    if unmarked or not table:
        # Where a file has no ids, only this says which file a row came from.
        table = {"id": records.ids} | {name: cells for name, cells in table.items() if name != "id"}
    for name, column in results.items():
        table[free_name(f"{name}_result", [*table, *results]) if name in table else name] = column
    return table


def for_json(records: Records, results: Table) -> dict[str, Column]:
    """Programs rely on `id` and the results' names, so the input's are renamed: `label_input`."""
    own = _own_columns(records)
    table = {"id": _json_ids(records, own)}
    for name, column in own.items():
        taken = name in table or name in results
        table[free_name(f"{name}_input", [*own, *results]) if taken else name] = column
    return table | dict(results)


def for_screen(records: Records, results: Table) -> dict[str, Column]:
    """Just enough to identify each record."""
    table: dict[str, Column] = {"id": records.ids, "text": list(map(excerpt, records.texts))}
    if any(part.roles.second_text for part in records.parts):
        table["second text"] = list(map(excerpt, records.second_texts))
    return table | dict(results)


def _own_columns(records: Records) -> dict[str, Column]:
    """A whole document is identified by its path, and its text is not repeated."""
    parts = [
        replace(part, columns={"id": part.columns["id"]}) if part.numbers is None else part
        for part in records.parts
    ]
    return Records(parts).own_columns()


def _json_ids(records: Records, own: dict[str, Column]) -> list[object]:
    """Takes `id` out of `own`, where that is the id column. Ids that were numbers stay numbers."""
    named_otherwise = any(part.roles.id != "id" and "id" in part.columns for part in records.parts)
    if "id" not in own or named_otherwise:
        return list(records.ids)
    typed = values(own.pop("id"))
    if set(map(type, typed)) == {int}:
        return typed
    return [
        cell if type(cell) is int else id_ for cell, id_ in zip(typed, records.ids, strict=True)
    ]
