"""What every command shares: help, messages, exit statuses, and safety of the inputs."""

import errno
import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from wenheng import Analyzer, __version__
from wenheng.cli import COMMANDS, _is_closed_pipe
from wenheng.core.errors import AnalysisVersionWarning
from wenheng.files import Reader, UnreadableFileWarning

PROGRAM = [sys.executable, "-m", "wenheng"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes and terminals")


@pytest.fixture
def table(wenheng):
    Path("a.csv").write_text("id,text\n007,猫吃鱼\n", "utf-8")
    wenheng("segment", "a.csv")  # Any compiling happens here, and not in a child process.
    return Path("a.csv")


def loaded_by(*arguments):
    script = (
        "import sys, wenheng.cli as c; c.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, check=True
    )
    return set(done.stderr.decode().split())


def test_help_loads_nothing_heavy():
    loaded = loaded_by("--help")
    assert "wenheng.cli.segment" in loaded
    assert not loaded & {"numba", "numpy", "pyarrow", "wenheng.text.lexicon"}


def test_a_small_file_does_not_load_arrow(table):
    assert not loaded_by("segment", "a.csv", "--format", "jsonl") & {"pyarrow", "rich.progress"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(wenheng, command):
    assert command in wenheng().stdout
    assert "Example" in wenheng(command, "--help").stdout


def test_help_shows_a_value_only_where_an_option_takes_one(wenheng):
    shown = wenheng("words", "--help").stdout
    assert "COLUMN" in shown
    assert "bool" not in shown + wenheng().stdout


def test_version(wenheng):
    assert wenheng("--version").stdout == f"wenheng {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["segmnt"], 2, "segmnt"),
        (["segment", "--nope"], 2, "--nope"),
        (["segment", "absent.csv"], 1, "absent.csv"),
        (["segment", "a.csv", "--format", "xml"], 1, ": --format is 'xml'"),
        (["segment", "a.csv", "--input-format", "xml"], 1, ": --input-format is 'xml'"),
        (["segment", "a.csv", "-o", "a.xml"], 1, "or pass --format\n"),
        (["train", "a.csv", "-o", "a.model"], 1, "choose with --label-column\n"),
        (["segment", "a.csv", "--encoding", "gkb"], 1, "gkb"),
        (["segment", "a.csv", "--text-column", "正文"], 1, "id, text"),
        (["segment", "a.csv", "--dictionary", "absent.txt"], 1, "absent.txt"),
        (["segment", "a.csv", "-o", "absent/out.csv"], 1, "no folder absent"),
        (["segment", "\x1b[2J\n.txt"], 1, "\ufffd[2J .txt"),
    ],
)
def test_a_mistake_gets_one_line(wenheng, table, arguments, status, cause):
    _, stdout, stderr = wenheng(*arguments, status=status)
    assert stdout == ""
    assert stderr.startswith("wenheng: ") and stderr.count("\n") == 1 and cause in stderr


def test_an_unreadable_file_shows_in_the_exit_status(wenheng, table):
    Path("old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    _, stdout, stderr = wenheng("segment", ".", status=3)
    assert stdout == "猫 吃 鱼\n"
    assert stderr.startswith("wenheng: warning: skipped old.doc: ") and stderr.count("\n") == 1


def test_a_skipped_file_is_explained_in_options_on_screen_and_in_a_report(wenheng, table):
    Path("essays").mkdir()
    Path("essays/a.txt").write_text("猫吃鱼", "utf-8")
    Path("essays/b.txt").write_text("猫吃鱼", "utf-8")
    Path("essays/c.csv").write_text("text,content\na,b\n")
    Path("essays/d.txt").write_bytes(b"a\0" * 50)
    stderr = wenheng("copies", "essays", "--report", "r.html", status=3).stderr
    assert "choose with --text-column\n" in stderr and 'pass --encoding "utf-16-le"\n' in stderr
    assert "choose with --text-column" in Path("r.html").read_text("utf-8")
    with pytest.warns(UnreadableFileWarning) as caught:
        Reader().read("essays")
    assert str(caught[0].message).endswith("choose with text_columns=")


def test_a_library_warning_is_one_line(wenheng, table, monkeypatch):
    def warn(self, texts):
        warnings.warn("made under another version", AnalysisVersionWarning, stacklevel=1)
        return segment_many(self, texts)

    segment_many = Analyzer.segment_many
    monkeypatch.setattr(Analyzer, "segment_many", warn)
    stderr = wenheng("segment", "a.csv", "--format", "jsonl").stderr
    assert stderr == "wenheng: warning: made under another version\n"


@posix_only
@pytest.mark.parametrize(
    "inputs", [["a.csv"], ["."], ["link.csv"], ["*.csv"], ["-", "--dictionary", "a.csv"]]
)
def test_an_output_never_replaces_an_input(wenheng, table, inputs):
    before = table.read_bytes()
    Path("link.csv").symlink_to(table)
    assert "one of the inputs" in wenheng("segment", *inputs, "-o", "a.csv", status=1).stderr
    assert table.read_bytes() == before


def test_nor_a_file_of_an_index(wenheng, table):
    wenheng("index", "add", "news", table)
    output = ["-o", "news/catalog.sqlite3", "--format", "csv"]
    assert "one of the inputs" in wenheng("search", "news", "猫", *output, status=1).stderr


def test_nor_the_file_on_standard_input(table):
    with table.open() as file:
        done = subprocess.run([*PROGRAM, "segment", "-o", table], stdin=file, capture_output=True)
    assert done.returncode == 1 and b"one of the inputs" in done.stderr


def test_a_pipe_gets_utf8_in_any_locale(table):
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PROGRAM, "segment", table], env=windows, capture_output=True)
    assert done.stdout.decode() == "猫 吃 鱼\n"


@pytest.mark.parametrize("format_", ["csv", "xlsx", "parquet"])
def test_a_pipe_takes_a_whole_table(table, format_):
    done = subprocess.run([*PROGRAM, "segment", table, "--format", format_], capture_output=True)
    records = Reader().read_bytes(done.stdout, f"out.{format_}")
    assert (records.ids, records.texts) == (["007"], ["猫吃鱼"])


def test_chinese_arguments_arrive_in_an_ascii_locale(table):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [*PROGRAM, "segment", table, "--word", "吃鱼"]
    assert (
        subprocess.run(command, env=ascii_only, capture_output=True).stdout.decode() == "猫 吃鱼\n"
    )


def test_a_closed_pipe_ends_quietly(table):
    table.write_text("text\n" + "猫吃鱼\n" * 200_000, "utf-8")
    with subprocess.Popen([*PROGRAM, "segment", table], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch):
    closed, bad_name = OSError(errno.EINVAL, ""), OSError(errno.EINVAL, "", "a?.csv")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert _is_closed_pipe(closed) and not _is_closed_pipe(bad_name)


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_being_stopped_is_quiet_and_leaves_no_file(table, stop):
    number = getattr(signal, stop)
    with subprocess.Popen([*PROGRAM, "segment", "--lines", "-o", "out.csv"], **PIPES) as process:
        process.stdin.write(b"more than a pipe holds\n" * 10_000)  # So the command is reading.
        process.stdin.flush()
        process.send_signal(number)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert list(Path().iterdir()) == [table]


STUCK_IN_A_KERNEL = """
import signal, threading
import numba
from wenheng.cli.interrupts import handle_interrupts
from wenheng.core.atomic import replacing

@numba.njit("float64(float64)", nogil=True)
def forever(x):
    while x < 2:
        x = 3.9 * x * (1 - x)
    return x

handle_interrupts()
with replacing("out.csv"):
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    forever(0.3)
"""


def test_ctrl_c_ends_a_compiled_call_that_would_never_return(table):
    assert subprocess.run([sys.executable, "-c", STUCK_IN_A_KERNEL], timeout=120).returncode == 130
    assert list(Path().iterdir()) == [table]


@posix_only
def test_long_work_shows_progress_on_a_terminal(table):
    screen, terminal = os.openpty()
    streams = PIPES | {"stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([*PROGRAM, "segment"], **streams) as process:
        os.close(terminal)
        shown = b""
        while b"Reading" not in shown:
            shown += os.read(screen, 1024)
        assert process.communicate("猫吃鱼".encode())[0].decode() == "猫 吃 鱼\n"
    os.close(screen)


@posix_only
@pytest.mark.parametrize("closed", [1, 2])
def test_a_stream_that_the_shell_closed_does_no_harm(table, closed):
    Path("old.doc").write_bytes(b"old")
    command = ["sh", "-c", f'"$@" {closed}>&-', "sh", *PROGRAM, "segment", table, "old.doc"]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 3
    assert b"wenheng" not in done.stdout


def test_a_command_never_loads_pandas(table):
    script = "import sys, wenheng.cli as c; sys.exit(c.main() or 'pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, "segment", table, "-o", "out.csv"], check=True)
    assert "猫 吃 鱼" in Path("out.csv").read_text("utf-8")


def test_nanoseconds_in_parquet_need_no_pandas(table):
    times = {"at": pa.array([1], pa.timestamp("ns")), "took": pa.array([2], pa.duration("ns"))}
    parquet.write_table(pa.table({"text": ["猫"], **times}), "a.parquet")
    subprocess.run([*PROGRAM, "segment", "a.parquet", "-o", "out.csv"], check=True)
    assert '"1970-01-01 00:00:00.000000001","2"' in Path("out.csv").read_text("utf-8")
