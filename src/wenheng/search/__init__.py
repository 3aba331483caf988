"""A collection on disk that changes in place, searched by BM25."""

from wenheng.search.documents import Document
from wenheng.search.hits import Hit, HitLists, Hits, PassageHit
from wenheng.search.index import Index, IndexInfo
from wenheng.search.snippets import Snippet

__all__ = ["Document", "Hit", "HitLists", "Hits", "Index", "IndexInfo", "PassageHit", "Snippet"]
