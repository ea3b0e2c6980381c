CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL,
    -- Tells the folder from a new one at the same path.
    birth TEXT NOT NULL,
    -- The content of .dropzone/id, from the first run on.
    marker TEXT UNIQUE,
    -- The marker was there before this journal, so earlier runs are recorded elsewhere.
    has_lost_history INTEGER NOT NULL DEFAULT 0,
    -- How much of the TypeScript version's journal was imported.
    imported_bytes INTEGER NOT NULL DEFAULT 0,
    was_watched INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE plans (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folders,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    digest TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (folder, name)
);

CREATE TABLE approvals (
    folder INTEGER NOT NULL REFERENCES folders,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (folder, fingerprint)
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folders,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    plan TEXT,
    state TEXT NOT NULL CHECK (state IN ('running', 'undoing', 'done')),
    UNIQUE (folder, name)
);

--  planned -> moved -> returning -> returned
--     |         ^----------'
--     '-> failed, cancelled
CREATE TABLE moves (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    source BLOB NOT NULL,
    target BLOB NOT NULL,
    sha256 TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('planned', 'failed', 'cancelled', 'moved', 'returning', 'returned')),
    error TEXT,
    -- The plan's item as JSON; null for follow-ups and imported moves.
    item TEXT,
    approved INTEGER NOT NULL DEFAULT 0,
    -- A follow-up is a move out of .dropzone, made once the move that it follows is.
    follows INTEGER REFERENCES moves,
    content TEXT,
    -- The user has dealt with this follow-up.
    dismissed INTEGER NOT NULL DEFAULT 0,
    -- When the user put this one file back.
    rejected_at TEXT,
    -- The undo in hand is to take the file even if it was edited.
    return_edited INTEGER NOT NULL DEFAULT 0,
    -- The file's inode and birth time, which tell it from a new download when it is loose again.
    identity TEXT
);
CREATE INDEX moves_by_identity ON moves (identity);
CREATE INDEX moves_by_run ON moves (run, state);

-- A rename that may or may not have happened. The disk is asked before anything else is done.
CREATE TABLE intents (
    token TEXT PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folders,
    move INTEGER NOT NULL REFERENCES moves,
    purpose TEXT NOT NULL CHECK (purpose IN ('move', 'return', 'repair')),
    source BLOB NOT NULL,
    target BLOB NOT NULL,
    inode INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    by_link INTEGER NOT NULL DEFAULT 0
);

-- Undo may remove these when they are empty, and no others.
CREATE TABLE made_folders (
    folder INTEGER NOT NULL REFERENCES folders,
    path BLOB NOT NULL,
    PRIMARY KEY (folder, path)
);

-- Decisions that no move records: those that the user turned down, and the demo's.
CREATE TABLE decisions (
    folder INTEGER NOT NULL REFERENCES folders,
    fingerprint TEXT NOT NULL,
    at TEXT NOT NULL,
    traits TEXT NOT NULL,
    rejected INTEGER NOT NULL,
    PRIMARY KEY (folder, fingerprint)
);

-- Loose files that a watcher leaves alone.
CREATE TABLE residents (
    folder INTEGER NOT NULL REFERENCES folders,
    identity TEXT NOT NULL,
    name BLOB NOT NULL,
    size INTEGER NOT NULL,
    is_backlog INTEGER NOT NULL,
    PRIMARY KEY (folder, identity)
);

CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    content TEXT NOT NULL UNIQUE,
    name BLOB NOT NULL,
    kind TEXT NOT NULL,
    likeness TEXT NOT NULL
);

-- Only saves time: the hashes that the last scan took.
CREATE TABLE hashes (
    folder INTEGER NOT NULL REFERENCES folders,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (folder, path)
);
