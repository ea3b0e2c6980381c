//! Finds files from a description.

use std::{
    path::{Path, PathBuf},
    thread,
};

use dz_filing::Rules;
use dz_index::{Filter, Folder, Query};
use jiff::{ZonedDateTime, civil::Date};

use crate::{
    Engine, Error, Result, embedder::Embedder, guidance::kind_in, pipeline::Pipeline, time_words,
    update::Update,
};

const LONGEST_QUERY: usize = 2000;
/// With more files than this waiting for the models, a search does not wait for them.
pub(crate) const BRIEF_WAIT: usize = 50;

/// Whether a search waits until the models have seen every file. Keywords always come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// If at most 50 files are waiting, and no other process is indexing.
    #[default]
    IfBrief,
    /// However long it takes.
    Always,
    /// Not at all.
    Never,
}

/// What to find.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// A description, an identifier or a name. Time words in it become a filter.
    pub query: String,
    /// The most hits to give.
    pub limit: usize,
    /// Only files of this kind, built in or from the folder's rules.
    pub kind: Option<String>,
    /// Only files of this day or later, by their own date or else their modification time.
    pub after: Option<Date>,
    /// Only files of this day or earlier.
    pub before: Option<Date>,
    /// Whether to finish indexing first.
    pub wait: Wait,
}

impl Search {
    /// A search for up to ten files.
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            limit: 10,
            kind: None,
            after: None,
            before: None,
            wait: Wait::default(),
        }
    }
}

/// A file that fits a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Names the file for as long as the index lives.
    pub id: String,
    /// Its path within `folder`.
    pub path: PathBuf,
    /// Higher is better.
    pub score: f32,
    /// What matched, with an excerpt of the file.
    pub why: String,
    /// What matched, in no words but the query's.
    pub gist: String,
    /// Its kind.
    pub category: Option<String>,
    /// Its own date.
    pub date: Option<Date>,
    /// The indexed folder that holds it.
    pub folder: PathBuf,
}

/// The answer to a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Best first; none if nothing fits.
    pub hits: Vec<Hit>,
    /// Whether the index is incomplete.
    pub indexing: bool,
    /// The files that the models have yet to see.
    pub waiting: usize,
    /// The first day that was searched, from the filter and the query's time words.
    pub after: Option<Date>,
    /// The last day that was searched.
    pub before: Option<Date>,
}

impl Engine {
    /// Brings the index of `folder` up to date, and searches it.
    pub fn find(&self, search: &Search, folder: &Path) -> Result<Found> {
        self.find_in(search, &[folder.into()])
    }

    /// As [`Self::find`], over several folders.
    pub fn find_in(&self, search: &Search, folders: &[PathBuf]) -> Result<Found> {
        let (text, filter) = self.interpret(search)?;
        self.with_pipeline(|pipeline| {
            let folders = folders
                .iter()
                .map(|folder| pipeline.folder(folder))
                .collect::<Result<Vec<_>>>()?;
            pipeline.find(search, &text, &filter, &folders)
        })
    }

    /// The text that the index holds of a hit.
    pub fn text_of(&self, hit: &Hit) -> Result<String> {
        self.with_pipeline(|pipeline| {
            let hash = pipeline
                .index
                .file_by_id(&pipeline.folder(&hit.folder)?, &hit.id)?
                .and_then(|file| file.hash);
            Ok(hash
                .map(|hash| pipeline.index.content(&hash))
                .transpose()?
                .flatten()
                .unwrap_or_default()
                .text)
        })
    }

    /// As [`Self::find`], over every folder that was indexed, and `also` if it is given.
    pub fn find_everywhere(&self, search: &Search, also: Option<&Path>) -> Result<Found> {
        let (text, filter) = self.interpret(search)?;
        self.with_pipeline(|pipeline| {
            also.map(|folder| pipeline.folder(folder)).transpose()?;
            let mut folders = pipeline.index.folders()?;
            if folders.is_empty() {
                self.note("No folder has been indexed yet. `dz index FOLDER` adds one.");
            }
            folders.retain(|folder| {
                pipeline
                    .folder(folder.path())
                    .map_err(|error| self.note(format!("Left out: {error}")))
                    .is_ok()
            });
            pipeline.find(search, &text, &filter, &folders)
        })
    }

    /// Splits a search into the words to look for and the filter.
    pub(crate) fn interpret(&self, search: &Search) -> Result<(String, Filter)> {
        let mut filter = Filter::default();
        (filter.after, filter.before) = (search.after, search.before);
        filter.category = search.kind.as_ref().map(|kind| kind.trim().to_lowercase());
        if search.query.chars().count() > LONGEST_QUERY {
            return Err(Error::Invalid(
                "the query is longer than the limit of 2,000 characters".into(),
            ));
        } else if search.query.trim().is_empty() && filter == Filter::default() {
            return Err(Error::Invalid(
                "the query is empty; describe the file that you want".into(),
            ));
        } else if search
            .after
            .zip(search.before)
            .is_some_and(|(after, before)| after > before)
        {
            return Err(Error::Invalid(
                "no day is both after the first date and before the second".into(),
            ));
        }
        let Some(time) = time_words::find(&search.query, ZonedDateTime::now().date()) else {
            return Ok((search.query.clone(), filter));
        };
        // A date that was given outright wins.
        (filter.after, filter.before) =
            (filter.after.or(time.after), filter.before.or(time.before));
        let ends = [("from", filter.after), ("until", filter.before)];
        let ends: Vec<_> = ends
            .iter()
            .filter_map(|(word, day)| Some(format!("{word} {}", (*day)?)))
            .collect();
        self.note(format!(
            "Took \"{}\" as a filter: {}.",
            time.words,
            ends.join(" ")
        ));
        Ok((time.rest, filter))
    }
}

impl Pipeline<'_> {
    fn find(
        &self,
        search: &Search,
        text: &str,
        filter: &Filter,
        folders: &[Folder],
    ) -> Result<Found> {
        check_kind(search, folders)?;
        let (mut is_busy, mut waiting) = (false, 0);
        let embed = || {
            let embedder = self
                .embedder_for_query()?
                .filter(|_| !text.trim().is_empty());
            Ok::<_, Error>(embedder.and_then(|embedder| self.embedded(embedder.query(text))))
        };
        let vector = thread::scope(|scope| {
            let early = (!self.engine.would_download_embedder()).then(|| scope.spawn(embed));
            for folder in folders {
                is_busy |= !self.refresh(folder, search.wait)?;
                waiting += self.waiting(folder)?;
            }
            early.map_or_else(embed, |early| {
                early
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        let mut query = Query::new(text);
        query.unrelated = self.embedder_for_query()?.and_then(Embedder::unrelated);
        (query.vector, query.filter, query.limit) =
            (vector.as_deref(), filter.clone(), search.limit);
        let found = self.answer(&query, folders)?;
        Ok(Found {
            indexing: is_busy || waiting > 0,
            waiting,
            ..found
        })
    }

    /// Searches `folders` as they are indexed.
    pub(crate) fn answer(&self, query: &Query, folders: &[Folder]) -> Result<Found> {
        let mut hits = Vec::new();
        for folder in folders {
            hits.extend(
                self.index
                    .search(folder, query)?
                    .into_iter()
                    .map(|hit| Hit {
                        id: hit.file.id.to_string(),
                        path: hit.file.path,
                        score: (hit.score * 1000.0).round() / 1000.0,
                        why: hit.why,
                        gist: hit.gist,
                        category: hit.file.category,
                        date: hit.file.date,
                        folder: folder.path().into(),
                    }),
            );
        }
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        // One indexed folder may lie inside another.
        let mut seen = std::collections::HashSet::new();
        hits.retain(|hit| seen.insert(hit.folder.join(&hit.path)));
        hits.truncate(query.limit);
        Ok(Found {
            hits,
            after: query.filter.after,
            before: query.filter.before,
            ..Found::default()
        })
    }

    /// Updates the index of `folder`. Gives false if another process is doing so.
    fn refresh(&self, folder: &Folder, wait: Wait) -> Result<bool> {
        let writer = if wait == Wait::Always {
            Some(self.wait_for(folder)?)
        } else {
            self.index.try_writer(folder)?
        };
        let Some(writer) = writer else {
            return Ok(false);
        };
        let update = Update::begin(self, folder, writer);
        update.catch_up()?;
        if wait == Wait::Always || wait == Wait::IfBrief && self.waiting(folder)? <= BRIEF_WAIT {
            update.complete()?;
        }
        Ok(true)
    }

    fn waiting(&self, folder: &Folder) -> Result<usize> {
        let stages = if self.is_before_first_download()? {
            self.engine.expected_stages()
        } else {
            self.possible_stages()?
        };
        Ok(self.index.count(folder, stages)?.1)
    }

    fn embedder_for_query(&self) -> Result<Option<&Embedder>> {
        if self.is_before_first_download()? {
            Ok(None)
        } else {
            self.embedder()
        }
    }

    /// With no vectors to compare it with, a query is not worth minutes of downloading.
    fn is_before_first_download(&self) -> Result<bool> {
        Ok(self.engine.would_download_embedder() && self.index.model()?.is_none())
    }
}

pub(crate) fn check_kind(search: &Search, folders: &[Folder]) -> Result<()> {
    let rules = || {
        folders
            .iter()
            .filter_map(|folder| Rules::of(folder.path()).ok()?)
            .collect::<Vec<_>>()
    };
    search
        .kind
        .as_ref()
        .map_or(Ok(()), |kind| kind_in(&rules(), kind).map(drop))
}
