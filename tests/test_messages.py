"""Every message is in the catalogue, in Chinese, with the fields that the code gives it."""

import ast
import gettext
import re
from io import BytesIO

import pytest
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

import wenheng
from scripts.update_catalogue import KEYWORDS, SOURCE, is_our_error, untranslated, updated
from wenheng.core.messages import CATALOGUE, language, speaking

FIELD = re.compile(r"\{(\w+)[^{}]*\}")


@pytest.fixture(scope="module")
def catalogue():
    return updated()


def last(forms):
    return forms if isinstance(forms, str) else forms[-1]


def test_no_translation_is_missing(catalogue):
    assert [message.id for message in untranslated(catalogue)] == []


def test_a_translation_has_the_fields_of_its_message(catalogue):
    differing = [
        message.id
        for message in catalogue
        if message.id
        and set(FIELD.findall(last(message.id))) != set(FIELD.findall(last(message.string)))
    ]
    assert differing == []


def test_the_compiled_catalogue_is_that_of_the_source():
    compiled = BytesIO()
    with CATALOGUE.open("rb") as file:
        write_mo(compiled, read_po(file))
    expected, shipped = (
        gettext.GNUTranslations(BytesIO(content))._catalog | {"": ""}
        for content in (compiled.getvalue(), CATALOGUE.with_suffix(".mo").read_bytes())
    )
    assert shipped == expected, "run python -m scripts.update_catalogue"


def built_messages(source):
    """The lines where a message is put together, so that no catalogue could hold it."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name(name), [ast.JoinedStr() | ast.BinOp(), *_]) if (
                name in (*KEYWORDS, "say") or is_our_error(name)
            ) and has_words(node.args[0]):
                yield node.lineno
            case ast.keyword("advice", ast.JoinedStr() | ast.BinOp()) if has_words(node.value):
                yield node.lineno
            case ast.Call(ast.Attribute(ast.Name("warnings"), "warn"), [first, *_]) if (
                not isinstance(first, ast.Call) and has_words(first)
            ):
                yield node.lineno


def has_words(node):
    """Whether it holds English that no call translates. The product's name is not English."""
    if isinstance(node, ast.Constant):
        return bool(re.search("[a-z]{2}", str(node.value).replace("wenheng", "")))
    return not isinstance(node, ast.Call) and any(map(has_words, ast.iter_child_nodes(node)))


def test_no_message_is_put_together_outside_the_catalogue():
    sample = 'InputError(f"no {x}")\nInputError("no {x}", x=x)\nwarnings.warn("late")'
    assert list(built_messages(sample)) == [1, 3]
    found = [
        f"{file.relative_to(SOURCE)}:{line}"
        for file in SOURCE.rglob("*.py")
        for line in built_messages(file.read_bytes())
    ]
    assert found == []


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_TW.UTF-8"}, "zh"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "C"}, "en"),
        ({"LANG": "zh_CN.UTF-8", "WENHENG_LANGUAGE": "en"}, "en"),
        ({"LANG": "en_US.UTF-8", "WENHENG_LANGUAGE": "zh"}, "zh"),
    ],
)
def test_the_language_is_the_systems_unless_set(monkeypatch, variables, expected):
    for name in ("WENHENG_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert language() == expected


def test_an_error_of_the_library_is_in_chinese_and_keeps_the_arguments_name():
    with speaking("zh"), pytest.raises(wenheng.InputError, match=r"^top .*整数"):
        wenheng.extract_keywords("固态电池", top=0)
