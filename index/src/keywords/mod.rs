//! A folder's keywords in tantivy, kept in step with the catalogue.

mod kin;
mod matches;
mod query;

pub(crate) use matches::{Match, Matches};
pub(crate) use query::{Word, words_of};
pub use query::{has_only_fillers, without_fillers};

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::params;
use tantivy::{
    IndexWriter, TantivyDocument, Term,
    indexer::NoMergePolicy,
    schema::{
        FAST, Field, INDEXED, IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions,
    },
};

use crate::{
    Result,
    catalogue::{Catalogue, path_in, remove_folder},
    words::{Analyser, squeeze},
};

const WRITER_MEMORY: usize = 64 << 20;

struct Fields {
    id: Field,
    /// The words of the path, and of former names.
    name: Field,
    /// Each name as a single word, with and without its extension.
    whole_name: Field,
    labels: Field,
    text: Field,
}

fn schema() -> (Schema, Fields) {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("words")
        .set_index_option(IndexRecordOption::WithFreqs);
    let words = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    let fields = Fields {
        id: schema.add_i64_field("id", INDEXED | FAST),
        name: schema.add_text_field("name", words.clone()),
        whole_name: schema.add_text_field("whole_name", STRING),
        labels: schema.add_text_field("labels", words.clone()),
        text: schema.add_text_field("text", words),
    };
    (schema.build(), fields)
}

/// The name of the row that says that a folder's keywords hold words which no file has any more.
pub(crate) fn purge_flag(folder: i64) -> String {
    format!("purge {folder}")
}

/// One folder's keywords.
pub struct Keywords<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) folder: i64,
    pub(crate) path: PathBuf,
}

impl Keywords<'_> {
    /// Whether they are empty, though some file has been committed and none is on its way.
    pub(crate) fn are_missing(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM files WHERE folder = ?1) AND NOT EXISTS (SELECT 1 FROM keyword_queue WHERE folder = ?1)";
        let should: bool = self
            .catalogue
            .db()
            .query_row(sql, [self.folder], |row| row.get(0))?;
        // They may have been committed since the search looked.
        let is_filled = |index: tantivy::Index| {
            index
                .searchable_segment_ids()
                .is_ok_and(|ids| !ids.is_empty())
        };
        Ok(should && !tantivy::Index::open_in_dir(&self.path).is_ok_and(is_filled))
    }

    /// Checks the keywords against their checksums, and queues all files again if they are damaged
    /// or missing. Says whether keywords were lost.
    pub fn repair(&self) -> Result<bool> {
        let path = &self.path;
        let is_sound = |index: tantivy::Index| {
            index.schema() == schema().0
                && index.validate_checksum().is_ok_and(|bad| bad.is_empty())
                && index.reader().is_ok()
        };
        if tantivy::Index::open_in_dir(path).is_ok_and(is_sound) {
            return Ok(false);
        }
        // Queued first: an interruption must not leave sound but empty keywords.
        let sql = "INSERT INTO keyword_queue (folder, file) SELECT folder, id FROM files WHERE folder = ?";
        let queued = self.catalogue.db().execute(sql, [self.folder])?;
        remove_folder(path)?;
        fs::create_dir(path)?;
        tantivy::Index::create_in_dir(path, schema().0)?;
        Ok(queued > 0)
    }

    /// Makes every change to the catalogue searchable by keyword, and leaves no word of a file that is gone.
    pub fn commit(&self) -> Result<()> {
        self.commit_queue()?;
        let flag = purge_flag(self.folder);
        if self.catalogue.version(&flag)?.is_some() {
            self.purge()?;
            self.catalogue
                .db()
                .execute("DELETE FROM versions WHERE stage = ?", [flag])?;
        }
        Ok(())
    }

    fn commit_queue(&self) -> Result<()> {
        let sql = "SELECT file, max(turn) FROM keyword_queue WHERE folder = ? GROUP BY file";
        let queue = self.catalogue.rows(sql, [self.folder], |row| {
            Ok((row.get::<_, i64>(0)?, row.get::<_, i64>(1)?))
        })?;
        let Some(last_turn) = queue.iter().map(|(_, turn)| *turn).max() else {
            return Ok(());
        };
        let fields = schema().1;
        let mut writer = self.writer()?;
        for (id, _) in queue {
            writer.delete_term(Term::from_field_i64(fields.id, id));
            if let Some(document) = self.document(&fields, id)? {
                writer.add_document(document)?;
            }
        }
        writer.commit()?;
        writer.wait_merging_threads()?;
        let sql = "DELETE FROM keyword_queue WHERE folder = ? AND turn <= ?";
        self.catalogue
            .db()
            .execute(sql, params![self.folder, last_turn])?;
        Ok(())
    }

    /// Rewrites the keywords without the words of removed files, which a commit only hides.
    fn purge(&self) -> Result<()> {
        let mut writer = self.writer()?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        let segments = writer.index().searchable_segment_metas()?;
        let stale: Vec<_> = segments
            .into_iter()
            .filter(|segment| segment.has_deletes())
            .map(|segment| segment.id())
            .collect();
        if !stale.is_empty() {
            writer.merge(&stale).wait()?;
        }
        writer.garbage_collect_files().wait()?;
        Ok(writer.wait_merging_threads()?)
    }

    fn writer(&self) -> Result<IndexWriter> {
        let index = tantivy::Index::open_in_dir(&self.path)?;
        index.tokenizers().register("words", Analyser::new());
        Ok(index.writer_with_num_threads(1, WRITER_MEMORY)?)
    }

    fn document(&self, fields: &Fields, id: i64) -> Result<Option<TantivyDocument>> {
        let sql = "SELECT path, former_names, labels, coalesce(text, ''), coalesce(description, '')
                   FROM files LEFT JOIN contents USING (hash) WHERE id = ?";
        let mut found = self.catalogue.rows(sql, [id], |row| {
            let (path, former_names): (_, String) = (path_in(row, 0)?, row.get(1)?);
            let mut document = TantivyDocument::new();
            document.add_i64(fields.id, id);
            for path in former_names
                .split('/')
                .map(Path::new)
                .chain([path.as_path()])
            {
                let (Some(stem), Some(name)) = (path.file_stem(), path.file_name()) else {
                    continue;
                };
                document.add_text(fields.name, path.with_extension("").to_string_lossy());
                document.add_text(fields.labels, dz_types::name::ending(path));
                document.add_text(fields.whole_name, squeeze(&stem.to_string_lossy()));
                document.add_text(fields.whole_name, squeeze(&name.to_string_lossy()));
            }
            document.add_text(fields.labels, row.get::<_, String>(2)?);
            document.add_text(fields.text, row.get::<_, String>(3)?);
            document.add_text(fields.text, row.get::<_, String>(4)?);
            Ok(document)
        })?;
        Ok(found.pop())
    }
}
