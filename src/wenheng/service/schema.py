"""The database's layout, as the steps that build it. Its version is the number of steps applied.

A released step never changes: add another.
"""

from wenheng.service import schema_items, schema_learning, schema_push

_VERSION_1 = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sessions (digest TEXT PRIMARY KEY, expires REAL NOT NULL);

-- Every index here slows ingest, so there is only the one on id. An absent string is ''.
CREATE TABLE items (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    received INTEGER NOT NULL,
    label TEXT NOT NULL,
    pushable INTEGER NOT NULL
);
-- Items that came before the open set was ready, and are to be labelled again.
CREATE TABLE held (item INTEGER PRIMARY KEY);
CREATE TABLE volume (day TEXT, label TEXT, count INTEGER NOT NULL, PRIMARY KEY (day, label));
CREATE TABLE feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    minutes INTEGER NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    etag TEXT NOT NULL DEFAULT '',
    first_read REAL,
    polled REAL,
    items INTEGER NOT NULL DEFAULT 0,
    error TEXT
);

-- In these tables a NULL label means "none of my topics".
CREATE TABLE topics (label TEXT PRIMARY KEY);
CREATE TABLE examples (text TEXT NOT NULL, label TEXT);
CREATE TABLE judgements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    label TEXT,
    item INTEGER,
    created REAL NOT NULL
);
CREATE INDEX judgements_by_text ON judgements (text);
CREATE TABLE spot_checks (text TEXT PRIMARY KEY, item INTEGER NOT NULL, weight REAL NOT NULL);
CREATE TABLE held_out (
    text TEXT NOT NULL, truth TEXT, label TEXT, score REAL NOT NULL, weight REAL NOT NULL
);

CREATE TABLE subscriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    after_item INTEGER NOT NULL,
    terms TEXT NOT NULL
);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subscription INTEGER NOT NULL,
    item INTEGER NOT NULL,
    label TEXT NOT NULL,
    -- When a waiting push is next tried; for the others, when they took their state.
    time REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'new',
    attempts INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    duplicate_of INTEGER,
    UNIQUE (item, subscription)
);
CREATE INDEX outbox_by_state ON outbox (subscription, state, time);
"""

MIGRATIONS = (_VERSION_1, schema_items.STEP + schema_push.STEP + schema_learning.STEP)
