BEGIN TRANSACTION;
CREATE TABLE contents (
    hash BLOB PRIMARY KEY,
    details TEXT NOT NULL,
    description TEXT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "contents" VALUES(X'30AF65D038801A42B6F36E01530C48A38CEC7079E27E36E9261039D2A952459B','{"content":{"format":"text","text":"","metadata":{"mime":"text/plain","title":null,"heading":null,"sender":null,"date":null,"camera":null,"software":null,"size":null,"pages":null,"passStyle":null,"transparent":false,"flatness":null,"legibility":null,"invoice":null},"picturePages":[],"notes":[]},"problem":null,"looked":false,"ocr_version":null,"replies":{},"reader_version":1,"extension":"txt"}','','The puppy needs its vaccination.');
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
    former_names TEXT NOT NULL DEFAULT '', vendor TEXT, total TEXT, currency TEXT, number TEXT, arrived INTEGER NOT NULL DEFAULT 0, paper TEXT,
    UNIQUE (folder, path)
);
INSERT INTO "files" VALUES(1,1,X'7665742E747874',32,1798272829202473701,1798272829310190196,10054990,'2026-12-26',X'30AF65D038801A42B6F36E01530C48A38CEC7079E27E36E9261039D2A952459B',8,'note',NULL,'note','scan1.txt',NULL,NULL,NULL,NULL,1798272829202473701,NULL);
CREATE TABLE folders (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE);
INSERT INTO "folders" VALUES(1,X'2F696E626F78');
CREATE TABLE keyword_queue (
    turn INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL,
    file INTEGER NOT NULL
);
CREATE TABLE loose_files (path BLOB PRIMARY KEY, hash BLOB NOT NULL, used INTEGER NOT NULL);
CREATE TABLE orphans (hash BLOB PRIMARY KEY);
CREATE TABLE phrases (text TEXT PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE senders (
    turn INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    is_scanned INTEGER NOT NULL
);
INSERT INTO "senders" VALUES(1,X'30AF65D038801A42B6F36E01530C48A38CEC7079E27E36E9261039D2A952459B','ferntools','Fern Tools',0);
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash BLOB NOT NULL,
    part INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (hash, part)
);
INSERT INTO "vectors" VALUES(1,X'30AF65D038801A42B6F36E01530C48A38CEC7079E27E36E9261039D2A952459B',0,X'0402013C7F00');
CREATE TABLE versions (stage TEXT PRIMARY KEY, version TEXT NOT NULL);
INSERT INTO "versions" VALUES('read','1');
INSERT INTO "versions" VALUES('classify','3');
INSERT INTO "versions" VALUES('ocr','1');
INSERT INTO "versions" VALUES('folder 1','e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
INSERT INTO "versions" VALUES('model','test');
CREATE INDEX files_by_hash ON files (hash);
CREATE INDEX loose_files_by_hash ON loose_files (hash);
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
CREATE INDEX senders_by_key ON senders (key);
CREATE INDEX senders_by_length ON senders (length(key), key);
CREATE TRIGGER sender_removed AFTER DELETE ON contents BEGIN
    DELETE FROM senders WHERE hash = old.hash;
END;
CREATE INDEX files_by_pending ON files (folder, pending);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('folders',1);
INSERT INTO "sqlite_sequence" VALUES('keyword_queue',3);
INSERT INTO "sqlite_sequence" VALUES('files',1);
INSERT INTO "sqlite_sequence" VALUES('vectors',1);
COMMIT;
PRAGMA user_version = 2;
