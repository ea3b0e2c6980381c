//! Answers a query from the catalogue, the keywords and the vectors.

use std::{borrow::Cow, mem, thread};

use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Error, Features, File, FileId, Filter, Folder, Index, Meaning, Part, Passage, Result,
    WarmFolder,
    encoding::encode,
    filter::Traits,
    keywords::{Matches, Word, words_of},
    rank::{Candidate, Ranking, Similarities},
    why::why,
};

/// The keyword matches that a search of a warm folder looks at, beyond its nearest files.
const COMPARED_MATCHES: usize = 300;
const NEAR_MISSES: usize = 3;
/// A hit for a month counts as good if it scores this close to the best.
const GOOD: f32 = 0.03;

/// What to look for.
#[derive(Clone)]
#[non_exhaustive]
pub struct Query<'a> {
    /// The words. With none, the files that pass the filter are listed, newest first.
    pub text: &'a str,
    /// The text as a unit vector. Without it, only keywords count.
    pub vector: Option<&'a [f32]>,
    /// More about that vector, if it is of the model that the weights were fitted for.
    pub meaning: Option<&'a Meaning>,
    /// The folder as it is now, in memory. Without it, every vector is compared.
    pub warm: Option<&'a WarmFolder>,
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
            meaning: None,
            warm: None,
            filter: Filter::default(),
            limit: 10,
        }
    }
}

/// A file that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The file.
    pub file: File,
    /// The folder's other files with the same content.
    pub copies: Vec<File>,
    /// Higher is better. Scores of one query can be compared across folders.
    pub score: f32,
    /// What matched, for the user.
    pub why: String,
    /// The same with no excerpt of the file.
    pub gist: String,
    /// The place in its text that matches.
    pub passage: Option<Passage>,
}

/// What a folder has for a query.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The files that fit, best first.
    pub hits: Vec<Hit>,
    /// If none does, those that come closest.
    pub near: Vec<Hit>,
}

/// The likeliest files for a query, best first, and what it was looked for by.
struct Shortlist {
    candidates: Vec<Candidate>,
    words: Vec<Word>,
    matches: Matches,
}

/// One query in one folder.
pub struct Search<'a> {
    pub(crate) index: &'a Index,
    pub(crate) folder: &'a Folder,
    pub(crate) query: &'a Query<'a>,
}

impl Search<'_> {
    /// What the folder has for the query.
    pub fn answer(&self) -> Result<Answer> {
        if self.query.text.trim().is_empty() {
            return Ok(Answer {
                hits: self.list()?,
                near: Vec::new(),
            });
        }
        let shortlist = self.shortlist()?;
        let has_hits = shortlist.candidates.iter().any(|it| it.fits);
        let mut seen = FxHashSet::default();
        let shown = shortlist
            .candidates
            .iter()
            .filter(|it| it.fits == has_hits && is_first_copy(&it.file, &mut seen));
        let shown = shown.take(if has_hits {
            self.query.limit
        } else {
            NEAR_MISSES
        });
        let shown = shown
            .map(|candidate| self.hit(&shortlist, candidate))
            .collect::<Result<_>>()?;
        let (hits, near) = if has_hits {
            (shown, Vec::new())
        } else {
            (Vec::new(), shown)
        };
        Ok(Answer { hits, near })
    }

    /// The likeliest files with what was observed about each, to fit the weights on.
    pub fn observe(&self) -> Result<Vec<(File, Features)>> {
        let candidates = self.shortlist()?.candidates.into_iter();
        Ok(candidates.map(|it| (it.file, it.features)).collect())
    }

    fn traits(&self) -> Result<Cow<'_, [Traits]>> {
        self.query.warm.map_or_else(
            || self.index.files().traits(self.folder).map(Cow::from),
            |warm| Ok(warm.traits().into()),
        )
    }

    /// The year of each file that passes the filter, if there is one.
    fn passing(&self) -> Result<Option<FxHashMap<FileId, i16>>> {
        if self.query.filter == Filter::default() {
            return Ok(None);
        }
        let (traits, zone) = (self.traits()?, TimeZone::system());
        let passing = traits
            .iter()
            .filter(|it| self.query.filter.passes(it, &zone));
        Ok(Some(passing.map(|it| (it.id, it.day.year())).collect()))
    }

    fn list(&self) -> Result<Vec<Hit>> {
        let (traits, zone) = (self.traits()?, TimeZone::system());
        let mut passing: Vec<_> = traits
            .iter()
            .filter(|it| self.query.filter.passes(it, &zone))
            .collect();
        if self.query.filter.month.is_some() {
            let year = passing.iter().map(|it| it.day.year()).max();
            passing.retain(|it| Some(it.day.year()) == year);
        }
        self.query.filter.sort(&mut passing);
        let mut seen = FxHashSet::default();
        let files = passing
            .into_iter()
            .filter_map(|it| self.index.files().get(it.id).transpose());
        let files = files.filter(|file| {
            file.as_ref()
                .map_or(true, |file| is_first_copy(file, &mut seen))
        });
        let hit = |file: File| {
            Ok(Hit {
                copies: self.copies(&file)?,
                file,
                score: 0.0,
                why: "it passes the filter".into(),
                gist: "it passes the filter".into(),
                passage: None,
            })
        };
        files
            .take(self.query.limit)
            .map(|file| hit(file?))
            .collect()
    }

    fn shortlist(&self) -> Result<Shortlist> {
        let words = words_of(self.query.text);
        let keywords = self.index.keywords(self.folder);
        let (matches, nearest) = thread::scope(|scope| {
            let matches = scope.spawn(|| Matches::find(&keywords.path, self.query.text, &words));
            let nearest = self.passing().and_then(|years| {
                let passes = years
                    .as_ref()
                    .map(|years| move |id| years.contains_key(&id));
                let similarities = match (self.query.vector, self.query.warm) {
                    (Some(vector), Some(warm)) => {
                        warm.nearest(self.index, vector, self.query.limit, passes)?
                    }
                    (Some(vector), None) => self.index.vectors().scan(self.folder, vector)?,
                    (None, _) => Similarities::default(),
                };
                Ok((years, similarities))
            });
            (
                // tantivy panics on some damage.
                matches
                    .join()
                    .unwrap_or_else(|_| Err(Error::Storage("its keywords are damaged".into()))),
                nearest,
            )
        });
        let (mut matches, (years, mut similarities)) = (matches?, nearest?);
        if matches.searched == 0 && keywords.are_missing()? {
            return Err(Error::Storage("its keywords are missing".into()));
        }
        let passes = |id| years.as_ref().is_none_or(|years| years.contains_key(&id));
        if let (Some(vector), Some(_)) = (self.query.vector, self.query.warm) {
            matches.files.retain(|(id, _)| passes(*id));
            self.compare_matches(&mut matches, vector, self.query.limit, &mut similarities)?;
        }
        let ranking = Ranking {
            index: self.index,
            words: &words,
            matches: &matches,
            similarities: &similarities,
            meaning: self.query.vector.zip(self.query.meaning),
        };
        let mut candidates = ranking.shortlist(self.query.limit, passes)?;
        if let Some(years) = years.filter(|_| self.query.filter.month.is_some())
            && let Some(best) = candidates.iter().find(|it| it.fits).map(|it| it.score)
        {
            let good = candidates
                .iter()
                .filter(|it| it.fits && it.score >= best - GOOD);
            let year = good.map(|it| years[&it.file.id]).max();
            candidates.retain(|it| Some(years[&it.file.id]) == year);
        }
        Ok(Shortlist {
            candidates,
            words,
            matches,
        })
    }

    fn hit(&self, shortlist: &Shortlist, candidate: &Candidate) -> Result<Hit> {
        let hash = candidate.file.hash;
        let content = hash
            .map(|hash| self.index.contents().get(&hash))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        let cosines = match (hash.zip(self.query.vector), candidate.nearest) {
            (Some((hash, vector)), Some(Part::Passage(_))) => self
                .index
                .vectors()
                .passage_cosines(&hash, &encode(vector))?,
            _ => Vec::new(),
        };
        let passage = Passage::find(&content.text, &shortlist.matches, &cosines);
        Ok(Hit {
            file: candidate.file.clone(),
            copies: self.copies(&candidate.file)?,
            score: candidate.score,
            why: why(
                candidate,
                &shortlist.words,
                passage.as_ref(),
                &content.description,
            ),
            gist: why(candidate, &shortlist.words, None, ""),
            passage,
        })
    }

    fn copies(&self, file: &File) -> Result<Vec<File>> {
        let mut copies = file.content().map_or(Ok(Vec::new()), |(hash, _)| {
            self.index.files().with_content(self.folder, &hash)
        })?;
        copies.retain(|copy| copy.id != file.id && copy.content() == file.content());
        Ok(copies)
    }

    /// Adds the cosines of the best keyword matches, which need not be among the nearest files,
    /// and drops the other matches: without a cosine they would pass for files that have no vector.
    fn compare_matches(
        &self,
        matches: &mut Matches,
        vector: &[f32],
        hits: usize,
        similarities: &mut Similarities,
    ) -> Result<()> {
        let mut others = mem::take(&mut matches.files);
        matches
            .files
            .extend(others.extract_if(.., |(id, _)| similarities.has(*id)));
        let count = hits.saturating_add(COMPARED_MATCHES);
        if others.len() > count {
            others.select_nth_unstable_by(count, |(_, a), (_, b)| {
                b.is_named.cmp(&a.is_named).then(b.bm25.total_cmp(&a.bm25))
            });
            others.truncate(count);
        }
        self.index.vectors().compare(
            others.iter().map(|(id, _)| *id),
            &encode(vector),
            similarities,
        )?;
        matches.files.append(&mut others);
        Ok(())
    }
}

fn is_first_copy(file: &File, seen: &mut FxHashSet<(dz_types::Hash, u64)>) -> bool {
    file.content().is_none_or(|content| seen.insert(content))
}
