"""What format 2 changes for items."""

STEP = """
-- 'api', 'feed:N' or 'upload:N'. Format 1 did not record it, which leaves ''.
ALTER TABLE items ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN pushed INTEGER NOT NULL DEFAULT 0;
-- A deleted item leaves a blank row, so that its seq is never given again.
ALTER TABLE items ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
UPDATE items SET pushed = 1 WHERE seq IN (SELECT item FROM outbox WHERE state = 'sent');
CREATE TRIGGER push_sent AFTER UPDATE OF state ON outbox WHEN new.state = 'sent' BEGIN
    UPDATE items SET pushed = 1 WHERE seq = new.item AND NOT pushed;
END;

CREATE TRIGGER push_of_deleted BEFORE INSERT ON outbox
WHEN (SELECT deleted FROM items WHERE seq = new.item) BEGIN
    SELECT RAISE(IGNORE);
END;

CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    time REAL NOT NULL,
    received INTEGER NOT NULL,
    readings TEXT NOT NULL
);

-- The search index gives the daily counts now.
DROP TABLE volume;
INSERT INTO settings VALUES ('identity', '"' || hex(randomblob(8)) || '"');
-- What the index has yet to follow: one item, or all the items with a text.
CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER, text TEXT);
CREATE TRIGGER item_changed AFTER UPDATE ON items BEGIN
    INSERT INTO changes (item) VALUES (new.seq);
END;
CREATE TRIGGER judgement_made AFTER INSERT ON judgements BEGIN
    INSERT INTO changes (text) VALUES (new.text);
END;
CREATE TRIGGER judgement_changed AFTER UPDATE ON judgements BEGIN
    INSERT INTO changes (text) VALUES (new.text);
END;
CREATE TRIGGER judgement_undone AFTER DELETE ON judgements BEGIN
    INSERT INTO changes (text) VALUES (old.text);
END;
"""
