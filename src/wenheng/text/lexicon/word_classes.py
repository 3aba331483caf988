"""jieba's word-class tags. The lexicon stores a word's position in this list."""

_TAGS = """
    x a ad ag an b c d df dg e f g h i j k l m mg mq n ng nr nrfg nrt ns nt nz o p q r rg rr rz
    s t tg u ud ug uj ul uv uz v vd vg vi vn vq y z zg
"""
WORD_CLASSES = tuple(_TAGS.split())
UNKNOWN_CLASS = WORD_CLASSES.index("x")
