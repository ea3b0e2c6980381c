-- Ids are never reused, so a stale keyword entry or graph node cannot name the wrong file.
CREATE TABLE folders (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE);

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    inode INTEGER NOT NULL,
    modified_on TEXT NOT NULL,
    hash BLOB,
    pending INTEGER NOT NULL,
    category TEXT,
    date TEXT,
    labels TEXT NOT NULL DEFAULT '',
    former_names TEXT NOT NULL DEFAULT '',
    UNIQUE (folder, path)
);
CREATE INDEX files_by_hash ON files (hash);

-- Files that were looked at outside any indexed folder. They keep their content cached for a while.
CREATE TABLE loose_files (path BLOB PRIMARY KEY, hash BLOB NOT NULL, used INTEGER NOT NULL);
CREATE INDEX loose_files_by_hash ON loose_files (hash);

CREATE TABLE contents (
    hash BLOB PRIMARY KEY,
    details TEXT NOT NULL,
    description TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash BLOB NOT NULL,
    part INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (hash, part)
);

-- Vectors of fixed phrases, such as the descriptions of the kinds.
CREATE TABLE phrases (text TEXT PRIMARY KEY, vector BLOB NOT NULL);

CREATE TABLE versions (stage TEXT PRIMARY KEY, version TEXT NOT NULL);

-- Files whose keywords are out of date. A row leaves only after tantivy has committed.
CREATE TABLE keyword_queue (
    turn INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL,
    file INTEGER NOT NULL
);

CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    INSERT INTO keyword_queue (folder, file) VALUES (new.folder, new.id);
END;

CREATE TRIGGER file_changed AFTER UPDATE OF path, hash, labels ON files
WHEN new.path != old.path OR new.hash IS NOT old.hash OR new.labels != old.labels BEGIN
    INSERT INTO keyword_queue (folder, file) VALUES (new.folder, new.id);
END;

CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
    INSERT INTO keyword_queue (folder, file) VALUES (old.folder, old.id);
END;

CREATE TRIGGER content_added AFTER INSERT ON contents BEGIN
    INSERT INTO keyword_queue (folder, file) SELECT folder, id FROM files WHERE hash = new.hash;
END;

CREATE TRIGGER content_changed AFTER UPDATE ON contents
WHEN new.text != old.text OR new.description != old.description BEGIN
    INSERT INTO keyword_queue (folder, file) SELECT folder, id FROM files WHERE hash = new.hash;
    -- Every part but the picture (-1) was made from the old words.
    DELETE FROM vectors WHERE hash = new.hash
        AND (part >= 0 AND new.text != old.text OR part = -2 AND new.description != old.description);
END;

CREATE TRIGGER content_removed AFTER DELETE ON contents BEGIN
    DELETE FROM vectors WHERE hash = old.hash;
END;

-- Contents that lost a file. Those that no other file claims are deleted by the next sweep.
CREATE TABLE orphans (hash BLOB PRIMARY KEY);

CREATE TRIGGER file_left_content AFTER UPDATE OF hash ON files
WHEN old.hash IS NOT NULL AND new.hash IS NOT old.hash BEGIN
    INSERT OR IGNORE INTO orphans VALUES (old.hash);
END;

CREATE TRIGGER removed_file_left_content AFTER DELETE ON files WHEN old.hash IS NOT NULL BEGIN
    INSERT OR IGNORE INTO orphans VALUES (old.hash);
END;

CREATE TRIGGER loose_file_left_content AFTER DELETE ON loose_files BEGIN
    INSERT OR IGNORE INTO orphans VALUES (old.hash);
END;
