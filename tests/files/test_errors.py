"""Errors name the arguments of `Reader` and `Writer`, and keep their parts."""

import inspect
import pickle
import sys

import pytest

from wenheng.core.errors import InputError
from wenheng.files import Reader, UnreadableFileWarning, Writer


@pytest.mark.parametrize(
    ("data", "options", "argument"),
    [
        (b"text,content\na,b\n", {}, "text_columns"),
        (b"text,text\na,b\n", {}, "text_columns"),
        (b"text,n\na,1\n", {"paired": True}, "text_columns"),
        (b"text,uid,uuid\na,1,2\n", {}, "id_column"),
        (b"text,n\na,1\n", {"labelled": True}, "label_column"),
        (b"text\n\xff\n", {"encoding": "utf-8"}, "encoding"),
        (b"a\0" * 50, {}, "encoding"),
        (b"a\n" * 50, {"format": "text", "max_unpacked": 10}, "lines"),
    ],
)
def test_advice_names_an_argument_of_the_reader(data, options, argument):
    with pytest.raises(InputError, match=f"^{{a}}.csv: .* {argument}=") as raised:
        Reader(**options).read_bytes(data, "{a}.csv")
    assert argument in inspect.signature(Reader).parameters
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.advised, str(copy)) == ([argument], str(raised.value))


def test_each_format_is_named_as_its_own(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for call, message in (
        (lambda: Reader(format="xml"), "^Reader.format is 'xml'"),
        (lambda: Writer(format="xml"), "^format is 'xml'"),
        (lambda: Writer("a.xml"), "or pass format=$"),
        (lambda: Writer(format="xlsx"), "name a file with path=$"),
    ):
        with pytest.raises(InputError, match=message) as raised:
            call()
        assert vars(pickle.loads(pickle.dumps(raised.value))) == vars(raised.value)


def test_a_skipped_files_warning_carries_the_error(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    (tmp_path / "b.csv").write_text("text,content\na,b\n")
    with pytest.warns(UnreadableFileWarning) as caught:
        Reader().read(tmp_path)
    warning = pickle.loads(pickle.dumps(caught[0].message))
    assert warning.error.advised == ["text_columns"]
    assert str(warning) == f"skipped {warning.error}"
