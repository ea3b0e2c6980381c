-- The vendor of each content that has a sure one. The earliest turn of a key sets its spelling.
CREATE TABLE senders (
    turn INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    is_scanned INTEGER NOT NULL
);
CREATE INDEX senders_by_key ON senders (key);
CREATE INDEX senders_by_length ON senders (length(key), key);

CREATE TRIGGER sender_removed AFTER DELETE ON contents BEGIN
    DELETE FROM senders WHERE hash = old.hash;
END;

CREATE INDEX IF NOT EXISTS files_by_pending ON files (folder, pending);

ALTER TABLE files ADD vendor TEXT;
ALTER TABLE files ADD total TEXT;
ALTER TABLE files ADD currency TEXT;
ALTER TABLE files ADD number TEXT;

ALTER TABLE files ADD arrived INTEGER NOT NULL DEFAULT 0;
UPDATE files SET arrived = modified;
ALTER TABLE files ADD paper TEXT;
