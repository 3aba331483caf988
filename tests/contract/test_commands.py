"""Every command takes the shared options alike, and hands them to the library as they are."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.contract.jobs import LABELS, texts_with
from wenheng import IdfTable
from wenheng.cli import main

COMMANDS = [
    "keywords in.csv --plain",
    "compare in.csv",
    "compare in.csv --method paper",
    "duplicates in.csv --pairs --threshold 0.01",
    "train in.csv",
    "train in.csv --method weight-sum",
]
each_command = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture
def scores(tmp_path, monkeypatch):
    """The numbers that a command gives for texts with these two words in them."""
    monkeypatch.chdir(tmp_path)

    def run(command, words, options=""):
        pd.DataFrame({"text": texts_with(*words), "label": LABELS}).to_csv("in.csv", index=False)
        arguments = [*command.split(), *options.split(), "-o", "out.json"]
        if command.startswith("train"):
            assert main([*arguments[:-1], "model"]) == 0
            arguments = ["classify", "model", "in.csv", "--push", "-o", "out.json"]
        assert main(arguments) == 0
        numbers = []
        json.loads(Path("out.json").read_bytes(), parse_float=lambda x: numbers.append(float(x)))
        return numbers

    return run


@each_command
def test_stop_words_from_files_and_the_built_in_list(scores, command):
    Path("a.txt").write_text("固态电池\n", encoding="utf-8")
    Path("b.txt").write_text("cloud drive\n", encoding="utf-8")
    options = "--stop-words a.txt --stop-words b.txt --stop-words builtin"
    expected = scores(command, ("固态电池", "固态电池"), options)
    assert expected != scores(command, ("固态电池", "固态电池"))
    assert scores(command, ("我们", "Cloud Drive"), options) == expected


@each_command
def test_synonyms(scores, command):
    Path("same.txt").write_text("电脑,计算机\n", encoding="utf-8")
    Path("more.txt").write_text("星云,星团\n", encoding="utf-8")
    merged = scores(command, ("电脑", "计算机"), "--synonyms same.txt --synonyms more.txt")
    assert merged != scores(command, ("电脑", "计算机"))


@each_command
def test_an_idf_table_and_user_words(scores, command):
    IdfTable().update(["芯片价格", "芯片厂商", "联赛"] * 900).save("domain.idf")
    plain = scores(command, ("电脑", "电脑"))
    assert scores(command, ("电脑", "电脑"), "--idf domain.idf") != plain
    assert scores(command, ("电脑", "电脑"), "--word 芯片价格") != plain


@each_command
@pytest.mark.parametrize("option", ["--stop-words", "--synonyms", "--idf"])
def test_a_missing_file_is_named_in_the_terms_of_the_command(command, option, capsys, tmp_path):
    (tmp_path / "in.csv").write_text("text,label\n猫,a\n狗,b\n", encoding="utf-8")
    arguments = command.replace("in.csv", str(tmp_path / "in.csv")).split()
    assert main([*arguments, option, "absent.txt", "-o", str(tmp_path / "out.csv")]) == 1
    assert f"wenheng: {option} is 'absent.txt', and there is no such" in capsys.readouterr().err
