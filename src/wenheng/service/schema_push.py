"""What format 2 changes for pushes and feeds."""

STEP = """
-- 1 if only a judgement called for the push, so that it goes with that judgement.
ALTER TABLE outbox ADD COLUMN by_judgement INTEGER NOT NULL DEFAULT 0;
-- Equal for pushes that may repeat one another.
ALTER TABLE outbox ADD COLUMN fingerprint INTEGER;
-- Once a push is bound to one message, the id of that message's first push.
ALTER TABLE outbox ADD COLUMN digest INTEGER;
CREATE INDEX outbox_by_fingerprint ON outbox (subscription, fingerprint, time)
    WHERE state IN ('sent', 'waiting');

-- An error is now a message with its fields.
UPDATE outbox SET error = json_array(error) WHERE error IS NOT NULL;
UPDATE feeds SET error = json_array(error) WHERE error IS NOT NULL;

ALTER TABLE feeds ADD COLUMN name TEXT NOT NULL DEFAULT '';
-- Entries from this time on are news.
ALTER TABLE feeds ADD COLUMN since REAL NOT NULL DEFAULT 0;
-- The last poll that succeeded, and what the feed then held.
ALTER TABLE feeds ADD COLUMN last_read REAL;
ALTER TABLE feeds ADD COLUMN entries INTEGER;
ALTER TABLE feeds ADD COLUMN latest_title TEXT;
-- When it last had a new entry, and the longest pause between those that it holds.
ALTER TABLE feeds ADD COLUMN last_entry REAL;
ALTER TABLE feeds ADD COLUMN longest_gap REAL;
-- A deleted feed stays, with a hash for its url: its items name it, and it may be added again.
ALTER TABLE feeds ADD COLUMN deleted REAL;
UPDATE feeds SET since = coalesce(first_read, polled), etag = '',
    last_read = CASE WHEN error IS NULL THEN polled END;

-- The entries that have been read, which outlive their items. See `feed_entries.py`.
CREATE TABLE feed_entries (key TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
INSERT INTO feed_entries (key) SELECT id FROM items WHERE id GLOB 'feed:*';
"""
