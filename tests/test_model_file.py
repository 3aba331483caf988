import numpy as np
import pytest

from wenheng.core import model_file
from wenheng.core.atomic import replacing
from wenheng.core.errors import DamagedFileError, NewerFormatError, StoredFileError

STORED = model_file.Stored({"label": "体育\ud800"}, {"weights": np.arange(6.0).reshape(2, 3).T})


@pytest.fixture
def path(tmp_path):
    model_file.save(tmp_path / "a.model", "classifier", STORED)
    return tmp_path / "a.model"


def test_round_trip_of_a_transposed_array(path):
    settings, arrays = model_file.load(path, "classifier")
    assert settings == STORED.settings
    assert np.array_equal(arrays["weights"], STORED.arrays["weights"])


def test_refusals_say_why(path, monkeypatch):
    with pytest.raises(StoredFileError, match="another kind of file: classifier"):
        model_file.load(path, "vectorizer")
    with pytest.raises(StoredFileError, match="not a wenheng"):
        model_file.load(__file__, "classifier")
    with pytest.raises(StoredFileError, match="cannot read"):
        model_file.load(path.with_name("absent"), "classifier")
    with pytest.raises(StoredFileError, match="cannot write"):
        model_file.save(path / "below-a-file", "classifier", STORED)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(DamagedFileError, match="truncated"):
        model_file.load(path, "classifier")
    with monkeypatch.context() as later_release:
        later_release.setattr(model_file, "FORMAT_VERSION", model_file.FORMAT_VERSION + 1)
        model_file.save(path, "classifier", STORED)
    with pytest.raises(NewerFormatError, match="upgrade"):
        model_file.load(path, "classifier")


def test_every_cut_and_every_changed_byte_is_refused(path):
    whole = path.read_bytes()
    for position in range(len(whole)):
        changed = whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :]
        for data in (whole[:position], changed):
            path.write_bytes(data)
            with pytest.raises(StoredFileError):
                model_file.load(path, "classifier")


def test_a_failed_write_leaves_the_old_file_alone(path):
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
