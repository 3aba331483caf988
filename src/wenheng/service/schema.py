"""The database's layout, and the upgrade to it from each released format."""

# Each statement skips what exists, so an upgrade only adds its columns and then runs this.
_LAYOUT = """
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
-- Tells this database's search index from another's.
INSERT OR IGNORE INTO settings VALUES ('identity', json_quote(hex(randomblob(8))));
CREATE TABLE IF NOT EXISTS sessions (digest TEXT PRIMARY KEY, expires REAL NOT NULL);

-- Items and their sources

-- Every index here slows ingest, so there is only the one on id. An absent string is ''.
CREATE TABLE IF NOT EXISTS items (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    received INTEGER NOT NULL,
    label TEXT NOT NULL,
    pushable INTEGER NOT NULL,
    -- 'api', 'feed:N' or 'upload:N'; from format 1, mostly ''.
    source TEXT NOT NULL DEFAULT '',
    pushed INTEGER NOT NULL DEFAULT 0,
    -- A deleted item leaves a blank row, so that its seq is never given again.
    deleted INTEGER NOT NULL DEFAULT 0
);
-- Items that came before the open set was ready, and are to be labelled again.
CREATE TABLE IF NOT EXISTS held (item INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    time REAL NOT NULL,
    received INTEGER NOT NULL,
    readings TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    minutes INTEGER NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    etag TEXT NOT NULL DEFAULT '',
    first_read REAL,
    polled REAL,
    items INTEGER NOT NULL DEFAULT 0,
    -- A stored `Reason`, as in the outbox.
    error TEXT,
    name TEXT NOT NULL DEFAULT '',
    -- Entries from this time on are news.
    since REAL NOT NULL DEFAULT 0,
    -- The last poll that succeeded, and what the feed then held.
    last_read REAL,
    entries INTEGER,
    latest_title TEXT,
    -- When it last had a new entry, and the longest pause between those that it holds.
    last_entry REAL,
    longest_gap REAL,
    -- A deleted feed stays, with a hash for its url: its items name it, and it may be added again.
    deleted REAL
);
-- The entries that have been read, which outlive their items. See `feed_entries.py`.
CREATE TABLE IF NOT EXISTS feed_entries (key TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;

-- Learning. In these tables a NULL label means "none of my topics".

CREATE TABLE IF NOT EXISTS topics (label TEXT PRIMARY KEY);
-- The training file's rows. `label` follows a change of topics, and `file_label` does not.
CREATE TABLE IF NOT EXISTS examples (text TEXT NOT NULL, label TEXT, file_label TEXT);
-- Examples that the program chose for a topic. They train, and are never taken for judgements.
CREATE TABLE IF NOT EXISTS seeds (text TEXT PRIMARY KEY, label TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS judgements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    label TEXT,
    item INTEGER,
    created REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS judgements_by_text ON judgements (text);
CREATE TABLE IF NOT EXISTS spot_checks (
    text TEXT PRIMARY KEY, item INTEGER NOT NULL, weight REAL NOT NULL
);
-- How each kept model's own rows scored while they were held out. `model` is its run's number.
CREATE TABLE IF NOT EXISTS held_out (
    model INTEGER NOT NULL,
    text TEXT NOT NULL,
    label TEXT,
    score REAL NOT NULL,
    probabilities TEXT NOT NULL
);
-- A topic's figures as they stood after so many judgements.
CREATE TABLE IF NOT EXISTS readings (
    label TEXT NOT NULL,
    judgements INTEGER NOT NULL,
    precision REAL,
    recall REAL,
    PRIMARY KEY (label, judgements)
);

-- Pushes

CREATE TABLE IF NOT EXISTS subscriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    after_item INTEGER NOT NULL,
    terms TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS outbox (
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
    -- 1 if only a judgement called for the push, so that it goes with that judgement.
    by_judgement INTEGER NOT NULL DEFAULT 0,
    -- Equal for pushes that may repeat one another.
    fingerprint INTEGER,
    -- Once a push is bound to one message, the id of that message's first push.
    digest INTEGER,
    UNIQUE (item, subscription)
);
CREATE INDEX IF NOT EXISTS outbox_by_state ON outbox (subscription, state, time);
CREATE INDEX IF NOT EXISTS outbox_by_fingerprint ON outbox (subscription, fingerprint, time)
    WHERE state IN ('sent', 'waiting');
CREATE TRIGGER IF NOT EXISTS push_sent AFTER UPDATE OF state ON outbox
WHEN new.state = 'sent' BEGIN
    UPDATE items SET pushed = 1 WHERE seq = new.item AND NOT pushed;
END;
CREATE TRIGGER IF NOT EXISTS push_of_deleted BEFORE INSERT ON outbox
WHEN (SELECT deleted FROM items WHERE seq = new.item) BEGIN
    SELECT RAISE(IGNORE);
END;

-- What the search index has yet to follow: one item, or all the items with a text.

CREATE TABLE IF NOT EXISTS changes (id INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER, text TEXT);
CREATE TRIGGER IF NOT EXISTS item_changed AFTER UPDATE ON items BEGIN
    INSERT INTO changes (item) VALUES (new.seq);
END;
CREATE TRIGGER IF NOT EXISTS judgement_made AFTER INSERT ON judgements BEGIN
    INSERT INTO changes (text) VALUES (new.text);
END;
CREATE TRIGGER IF NOT EXISTS judgement_changed AFTER UPDATE ON judgements BEGIN
    INSERT INTO changes (text) VALUES (new.text);
END;
CREATE TRIGGER IF NOT EXISTS judgement_undone AFTER DELETE ON judgements BEGIN
    INSERT INTO changes (text) VALUES (old.text);
END;
"""

_FROM_FORMAT_1 = f"""
ALTER TABLE items ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN pushed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
UPDATE items SET pushed = 1 WHERE seq IN (SELECT item FROM outbox WHERE state = 'sent');
-- An item's feed was not recorded, and shows only where one feed had them all.
UPDATE items SET source = 'feed:' || (SELECT id FROM feeds ORDER BY feeds.items DESC)
WHERE id GLOB 'feed:*'
    AND (SELECT max(items) FROM feeds) = (SELECT count(*) FROM items WHERE id GLOB 'feed:*');
-- The search index gives the daily counts.
DROP TABLE volume;

ALTER TABLE feeds ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN since REAL NOT NULL DEFAULT 0;
ALTER TABLE feeds ADD COLUMN last_read REAL;
ALTER TABLE feeds ADD COLUMN entries INTEGER;
ALTER TABLE feeds ADD COLUMN latest_title TEXT;
ALTER TABLE feeds ADD COLUMN last_entry REAL;
ALTER TABLE feeds ADD COLUMN longest_gap REAL;
ALTER TABLE feeds ADD COLUMN deleted REAL;
UPDATE feeds SET since = coalesce(first_read, polled), etag = '',
    last_read = CASE WHEN error IS NULL THEN polled END;
UPDATE feeds SET error = json_array(error) WHERE error IS NOT NULL;

ALTER TABLE examples ADD COLUMN file_label TEXT;
UPDATE examples SET file_label = label;
-- There was only jieba's lexicon.
UPDATE settings SET value = json_set(value, '$.lexicon', 'jieba') WHERE name = 'recipe';
-- These scores lack their probabilities. With no origin, the model is trained again at the start.
DROP TABLE held_out;
UPDATE settings SET value = json_remove(value, '$.origin', '$.problem') WHERE name = 'model';

ALTER TABLE outbox ADD COLUMN by_judgement INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN fingerprint INTEGER;
ALTER TABLE outbox ADD COLUMN digest INTEGER;
UPDATE outbox SET error = json_array(error) WHERE error IS NOT NULL;

{_LAYOUT}
INSERT INTO feed_entries (key) SELECT id FROM items WHERE id GLOB 'feed:*';
"""

# By the format that a file has, where 0 is an empty one. Today's format is their number.
UPGRADES = (_LAYOUT, _FROM_FORMAT_1)
