ALTER TABLE folders ADD is_paused INTEGER NOT NULL DEFAULT 0;
-- The birth of the folder that a copy took this history from. That can claim it back, until the copy makes a run.
ALTER TABLE folders ADD former_birth TEXT;

-- All its files are gone, and the user has undone an earlier run since.
ALTER TABLE runs ADD is_passed INTEGER NOT NULL DEFAULT 0;

-- Of a refiling, the move that first filed the file.
ALTER TABLE moves ADD origin INTEGER REFERENCES moves;
ALTER TABLE moves ADD sketch BLOB;
-- Where the file was last found, if that is not its target.
ALTER TABLE moves ADD found_at BLOB;
-- The whole folder was searched for the file, in vain.
ALTER TABLE moves ADD is_lost INTEGER NOT NULL DEFAULT 0;
-- The undo in hand counts as a rejection, if it succeeds.
ALTER TABLE moves ADD return_rejects INTEGER NOT NULL DEFAULT 0;
-- The user sent the file from the quarantine to the system's trash.
ALTER TABLE moves ADD is_trashed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX moves_by_target ON moves (target);
CREATE INDEX moves_by_origin ON moves (origin) WHERE origin IS NOT NULL;
CREATE INDEX moves_by_follows ON moves (follows) WHERE follows IS NOT NULL;

-- Format 1 counted a rejection when an undo began.
UPDATE moves SET return_rejects = state = 'returning', rejected_at = NULL
WHERE rejected_at IS NOT NULL AND state != 'returned';

-- Format 1 tied a refiling to the move before it by the path alone.
WITH RECURSIVE
    steps (id, previous) AS (
        SELECT later.id, (
            SELECT max(earlier.id) FROM moves earlier JOIN runs ON runs.id = earlier.run
            WHERE earlier.target = later.source AND earlier.id < later.id AND earlier.follows IS NULL
                AND earlier.state IN ('moved', 'returning')
                AND runs.folder = (SELECT folder FROM runs WHERE id = later.run)
        )
        FROM moves later
        WHERE later.follows IS NULL AND later.state IN ('planned', 'moved', 'returning') AND instr(later.source, x'2f')
    ),
    chains (id, earlier) AS (
        SELECT id, previous FROM steps WHERE previous IS NOT NULL
        UNION ALL
        SELECT chains.id, steps.previous FROM chains JOIN steps ON steps.id = chains.earlier WHERE steps.previous IS NOT NULL
    )
UPDATE moves SET origin = (SELECT min(earlier) FROM chains WHERE chains.id = moves.id) WHERE id IN (SELECT id FROM chains);

ALTER TABLE residents ADD modified INTEGER;
ALTER TABLE residents ADD sketch BLOB;
ALTER TABLE residents ADD standing TEXT NOT NULL DEFAULT 'kept'
    CHECK (standing IN ('new', 'backlog', 'kept', 'asked', 'batched', 'released'));
ALTER TABLE residents ADD question TEXT;
ALTER TABLE residents ADD is_unticked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE residents ADD gone_at TEXT;
ALTER TABLE residents ADD was_deleted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE residents ADD is_restored INTEGER NOT NULL DEFAULT 0;
UPDATE residents SET standing = 'backlog' WHERE is_backlog;
ALTER TABLE residents DROP is_backlog;
CREATE INDEX residents_by_name ON residents (folder, name);

-- A place is a root and a path. A root is the absolute path of a tree, or empty for the folder itself.
ALTER TABLE moves ADD source_root BLOB NOT NULL DEFAULT x'';
ALTER TABLE moves ADD target_root BLOB NOT NULL DEFAULT x'';
ALTER TABLE moves ADD found_root BLOB;
ALTER TABLE intents ADD source_root BLOB NOT NULL DEFAULT x'';
ALTER TABLE intents ADD target_root BLOB NOT NULL DEFAULT x'';

ALTER TABLE made_folders RENAME TO made_folders_1;
-- Undo may remove these when they are empty, and no others.
CREATE TABLE made_folders (
    folder INTEGER NOT NULL REFERENCES folders,
    root BLOB NOT NULL,
    path BLOB NOT NULL,
    PRIMARY KEY (folder, root, path)
);
INSERT INTO made_folders SELECT folder, x'', path FROM made_folders_1;
DROP TABLE made_folders_1;

-- The number of a file is text, since not every system has inodes of 64 bits.
ALTER TABLE intents ADD serial TEXT NOT NULL DEFAULT '';
UPDATE intents SET serial = inode;
ALTER TABLE intents DROP inode;

-- A move to another disk is a copy, after which the file itself is set aside in a quarantine.
ALTER TABLE intents ADD method TEXT NOT NULL DEFAULT 'rename' CHECK (method IN ('rename', 'link', 'copy'));
UPDATE intents SET method = 'link' WHERE by_link;
ALTER TABLE intents DROP by_link;
ALTER TABLE moves ADD aside_root BLOB;
ALTER TABLE moves ADD aside BLOB;
CREATE INDEX moves_set_aside ON moves (id) WHERE aside IS NOT NULL;

-- The targets that the user gave loose files.
CREATE TABLE edits (
    folder INTEGER NOT NULL REFERENCES folders,
    name BLOB NOT NULL,
    sha256 TEXT NOT NULL,
    target_root BLOB NOT NULL,
    target BLOB NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (folder, name, sha256)
);

-- A correction is about a file's kind, or about one of its facts.
CREATE TABLE corrections_2 (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    content TEXT NOT NULL,
    name BLOB NOT NULL,
    aspect TEXT NOT NULL,
    value TEXT NOT NULL,
    likeness TEXT NOT NULL,
    UNIQUE (content, aspect)
);
INSERT INTO sqlite_sequence SELECT 'corrections_2', seq FROM sqlite_sequence WHERE name = 'corrections';
INSERT INTO corrections_2 SELECT id, at, content, name, 'kind', kind, likeness FROM corrections;
DROP TABLE corrections;
ALTER TABLE corrections_2 RENAME TO corrections;
