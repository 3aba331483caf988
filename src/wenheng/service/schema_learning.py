"""What format 2 changes for learning."""

STEP = """
-- Examples that the program chose for a topic. They train, and are never taken for judgements.
CREATE TABLE seeds (text TEXT PRIMARY KEY, label TEXT NOT NULL);

-- Each topic's best model is kept beside the one in use, and `model` is the number of its run.
ALTER TABLE held_out ADD COLUMN probabilities TEXT NOT NULL DEFAULT '{}';
ALTER TABLE held_out ADD COLUMN model INTEGER NOT NULL DEFAULT 0;
UPDATE held_out
SET model = (SELECT json_extract(value, '$.number') FROM settings WHERE name = 'model');

-- A topic's figures as they stood after so many judgements.
CREATE TABLE readings (
    label TEXT NOT NULL,
    judgements INTEGER NOT NULL,
    precision REAL,
    recall REAL,
    PRIMARY KEY (label, judgements)
);
"""
