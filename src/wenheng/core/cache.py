"""Where compiled kernels and the compiled lexicon are kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """`WENHENG_CACHE`, or else the user's cache folder. It may be absent or read-only."""
    return Path(os.environ.get("WENHENG_CACHE") or user_cache_path("wenheng", appauthor=False))
