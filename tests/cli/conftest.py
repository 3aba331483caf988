import io
import json
import sys
from typing import NamedTuple

import pytest

from wenheng.cli import main


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        """The objects that `--format jsonl` printed."""
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture
def wenheng(tmp_path, monkeypatch, capsys):
    """Run the command inside `tmp_path`, and check its exit status.

    `wenheng("segment", "a.txt", "--format", "jsonl").rows`, or `wenheng(..., status=1).stderr`.
    """
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", status=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        stdout, stderr = capsys.readouterr()
        # Whichever test runs first on a machine sees the kernels compile.
        lines = [line for line in stderr.splitlines(True) if "compiling for this" not in line]
        assert code == status, stderr
        return Finished(code, stdout, "".join(lines))

    return run
