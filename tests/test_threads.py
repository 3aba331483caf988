import itertools
import threading

import pytest

from wenheng import WenhengError
from wenheng.core.threads import map_threads, thread_count, thread_limit


def test_order_is_kept_and_an_endless_input_is_read_only_a_little_ahead():
    source = itertools.count()
    assert list(itertools.islice(map_threads(str, source), 3)) == ["0", "1", "2"]
    assert next(source) <= 4 + 2 * thread_count()


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_threads(lambda number: 1 / number, [1, 0, 2]))


def test_limits(monkeypatch):
    with thread_limit(1):
        assert set(map_threads(lambda _: threading.get_ident(), range(9))) == {
            threading.get_ident()
        }
    assert set(map_threads(lambda _: thread_count(), range(9))) == {1}
    monkeypatch.setenv("WENHENG_THREADS", "1")
    assert thread_count() == 1
    monkeypatch.setenv("WENHENG_THREADS", "many")
    with pytest.raises(WenhengError, match="WENHENG_THREADS"):
        thread_count()
