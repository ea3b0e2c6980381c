//! Answers a query from the catalogue, the keywords and the vectors.

use std::{mem, thread};

use jiff::civil::Date;
use rusqlite::params;
use rustc_hash::FxHashSet;

use crate::{
    Error, File, FileId, Folder, Graph, Index, Part, Result, Stored,
    keywords::{Matches, words_of},
    rank::{Ranking, Similarities},
    vectors::encode,
    why::why,
};

/// The keyword matches that a search of the graph looks at, beyond its nearest files.
const COMPARED_MATCHES: usize = 300;

/// Narrows a search. Dates are inclusive, and apply to a file's own date, else its modification time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Only files of this kind.
    pub category: Option<dz_types::AnyKind>,
    /// Only files of this day or later.
    pub after: Option<Date>,
    /// Only files of this day or earlier.
    pub before: Option<Date>,
}

/// What to look for.
#[derive(Clone)]
#[non_exhaustive]
pub struct Query<'a> {
    /// The words. With none, the files that pass the filter are listed, newest first.
    pub text: &'a str,
    /// The text as a unit vector. Without it, only keywords count.
    pub vector: Option<&'a [f32]>,
    /// The cosine that the model gives the nearest of a few unrelated files. With it, a folder that
    /// is small or all of one sort is judged better.
    pub unrelated: Option<f32>,
    /// The folder's graph. Without it, and with a filter, every vector is compared.
    pub graph: Option<&'a Graph>,
    /// Which files may be found.
    pub filter: Filter,
    /// The most hits to give.
    pub limit: usize,
}

impl<'a> Query<'a> {
    /// A search for ten files by keywords.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            vector: None,
            unrelated: None,
            graph: None,
            filter: Filter::default(),
            limit: 10,
        }
    }
}

/// A file that fits a query.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The file.
    pub file: File,
    /// Higher is better. Scores of one query can be compared across folders.
    pub score: f32,
    /// What matched, for the user.
    pub why: String,
    /// The same with no excerpt of the file.
    pub gist: String,
    /// Where in its text the quoted words stand.
    pub offset: Option<usize>,
    /// The part of it whose meaning matched, if that is all that did.
    pub part: Option<Part>,
}

impl Index {
    /// The files of `folder` that fit `query`, best first; none if nothing fits.
    pub fn search(&self, folder: &Folder, query: &Query) -> Result<Vec<Hit>> {
        let is_filtered = query.filter != Filter::default();
        let passing = if is_filtered {
            self.passing(folder, &query.filter)?
        } else {
            Vec::new()
        };
        if query.text.trim().is_empty() {
            let files = passing
                .into_iter()
                .take(query.limit)
                .filter_map(|id| self.file(id).transpose());
            return files
                .map(|file| {
                    Ok(Hit {
                        file: file?,
                        score: 0.0,
                        why: "it passes the filter".into(),
                        gist: "it passes the filter".into(),
                        offset: None,
                        part: None,
                    })
                })
                .collect();
        }

        let words = words_of(query.text);
        let graph = query.graph.filter(|_| !is_filtered);
        let (matches, similarities) = thread::scope(|scope| {
            let matches =
                scope.spawn(|| Matches::find(&self.keywords_path(folder), query.text, &words));
            let similarities = match (query.vector, graph) {
                (Some(vector), Some(graph)) => Ok(graph.nearest(vector)),
                (Some(vector), None) => self.scan(folder, vector),
                (None, _) => Ok(Similarities::default()),
            };
            (
                // tantivy panics on some damage.
                matches
                    .join()
                    .unwrap_or_else(|_| Err(Error::Storage("its keywords are damaged".into()))),
                similarities,
            )
        });
        let (mut matches, mut similarities) = (matches?, similarities?);
        if matches.searched == 0 && self.should_have_keywords(folder)? {
            return Err(Error::Storage("its keywords are missing".into()));
        }
        if let (Some(vector), Some(_)) = (query.vector, graph) {
            self.compare_matches(&mut matches, vector, &mut similarities)?;
        }
        let passing: FxHashSet<_> = passing.into_iter().collect();
        let ranking = Ranking {
            words: &words,
            matches: &matches,
            similarities: &similarities,
            unrelated: query.unrelated,
        };
        let ranked = ranking.fitting(|id| !is_filtered || passing.contains(&id));

        let mut hits = Vec::new();
        for candidate in ranked {
            if hits.len() == query.limit {
                break;
            }
            // Keywords can be a moment behind the catalogue.
            let Some(file) = self.file(candidate.id)? else {
                continue;
            };
            let content = file
                .hash
                .map(|hash| self.content(&hash))
                .transpose()?
                .flatten();
            let (gist, _) = why(&candidate, &words, &Stored::default());
            let (why, offset) = why(&candidate, &words, &content.unwrap_or_default());
            hits.push(Hit {
                file,
                score: candidate.score,
                why,
                gist,
                offset,
                part: candidate.nearest.filter(|_| candidate.keywords.words == 0),
            });
        }
        Ok(hits)
    }

    /// Adds the cosines of the best keyword matches, which need not be among the graph's nearest,
    /// and drops the other matches: without a cosine they would pass for files that have no vector.
    fn compare_matches(
        &self,
        matches: &mut Matches,
        vector: &[f32],
        similarities: &mut Similarities,
    ) -> Result<()> {
        let mut others = mem::take(&mut matches.files);
        matches
            .files
            .extend(others.extract_if(.., |(id, _)| similarities.has(*id)));
        if others.len() > COMPARED_MATCHES {
            others.select_nth_unstable_by(COMPARED_MATCHES, |(_, a), (_, b)| {
                b.is_named.cmp(&a.is_named).then(b.bm25.total_cmp(&a.bm25))
            });
            others.truncate(COMPARED_MATCHES);
        }
        let vector = encode(vector);
        for (id, _) in &others {
            self.compare("files.id", id.0, &vector, similarities)?;
        }
        matches.files.append(&mut others);
        Ok(())
    }

    /// The files that pass `filter`, newest first.
    fn passing(&self, folder: &Folder, filter: &Filter) -> Result<Vec<FileId>> {
        let sql = "SELECT id, coalesce(date, modified_on) AS day FROM files
                   WHERE folder = ?1 AND (?2 IS NULL OR category = ?2) AND (?3 IS NULL OR day >= ?3)
                   AND (?4 IS NULL OR day <= ?4) ORDER BY day DESC, path";
        let text = |date: Option<Date>| date.map(|date| date.to_string());
        let parameters = params![
            folder.id,
            filter.category.as_ref().map(dz_types::AnyKind::as_str),
            text(filter.after),
            text(filter.before)
        ];
        self.rows(sql, parameters, |row| Ok(FileId(row.get(0)?)))
    }
}
