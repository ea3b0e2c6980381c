//! Scores search on labelled queries.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::Instant,
};

use dz_core::{Engine, Search};
use serde::Serialize;

use dz_types::{Cause, Result};

use crate::{
    Latency,
    lines::{self, Object, Parsed},
    rate,
};

/// How many hits nDCG looks at.
const DEPTH: usize = 10;

/// Queries, each with the files that answer it.
#[derive(Clone, Debug)]
pub struct Queries {
    queries: Vec<Query>,
    folder: PathBuf,
}

#[derive(Clone, Debug)]
struct Query {
    text: String,
    /// Canonical paths; none if the right answer is nothing.
    relevant: BTreeSet<PathBuf>,
    tags: Vec<String>,
}

/// How well a set of queries was answered.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchReport {
    /// The folder that was searched.
    pub folder: String,
    /// The files in it.
    pub files: usize,
    /// The scores of all queries.
    #[serde(flatten)]
    pub overall: SearchScore,
    /// The time for one query, once the folder is indexed.
    pub latency_ms: Latency,
    /// The scores of each tag's queries.
    pub by_tag: BTreeMap<String, SearchScore>,
    /// The queries whose first answer was not right.
    pub misses: Vec<QueryMiss>,
}

/// The scores of some queries. Rates go from 0 to 1, and are `None` with nothing to count.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchScore {
    /// The queries that have a relevant file.
    pub queries: usize,
    /// The share of those with a relevant file first.
    pub first: Option<f64>,
    /// The share with one among the first five.
    pub first_five: Option<f64>,
    /// Their mean nDCG@10, with every relevant file worth the same.
    pub ndcg10: Option<f64>,
    /// The queries whose right answer is nothing.
    pub absent: usize,
    /// How many of those found nothing.
    pub absent_right: usize,
}

/// A query whose first answer was not right. Paths are relative to the searched folder.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct QueryMiss {
    /// The query.
    pub query: String,
    /// The files that answer it.
    pub relevant: Vec<String>,
    /// The place of the first relevant file among ten hits, from 1.
    pub rank: Option<usize>,
    /// The first hit.
    pub got: Option<String>,
}

impl Queries {
    /// Reads a queries file. Without a `folder`, the one that holds all relevant files is searched.
    pub fn read(path: &Path, folder: Option<&Path>) -> Result<Self> {
        let canonical = |folder: &Path| folder.canonicalize().map_err(lines::unreadable(folder));
        let folder = folder.map(canonical).transpose()?;
        let queries = lines::read(path, |line| {
            Query::parse(line, lines::folder_of(path), folder.as_deref())
        })?;
        let folder =
            folder.or_else(|| common_parent(queries.iter().flat_map(|query| &query.relevant)));
        let folder = folder.ok_or_else(|| {
            Cause::Invalid
                .error("no query has a relevant file, so name the folder to search with `--folder`")
        })?;
        Ok(Self { queries, folder })
    }

    /// Indexes the folder completely, and runs every query.
    pub fn run(&self, engine: &Engine) -> Result<SearchReport> {
        let files = engine.indexer().index(&self.folder)?.files;
        let (mut answers, mut times) = (Vec::new(), Vec::new());
        for query in &self.queries {
            let mut search = Search::new(&query.text);
            search.limit = DEPTH;
            let start = Instant::now();
            let hits = engine
                .searcher()
                .find(&search, std::slice::from_ref(&self.folder))?
                .hits;
            times.push(start.elapsed());
            answers.push(Answer {
                query,
                hits: hits.iter().map(|hit| self.folder.join(&hit.path)).collect(),
            });
        }
        let mut tagged = BTreeMap::<_, Vec<_>>::new();
        for answer in &answers {
            for tag in &answer.query.tags {
                tagged.entry(tag).or_default().push(answer);
            }
        }
        Ok(SearchReport {
            folder: self.folder.to_string_lossy().into_owned(),
            files,
            overall: SearchScore::of(&Vec::from_iter(&answers)),
            latency_ms: Latency::of(times),
            by_tag: tagged
                .into_iter()
                .map(|(tag, answers)| (tag.clone(), SearchScore::of(&answers)))
                .collect(),
            misses: answers
                .iter()
                .filter_map(|answer| answer.miss(&self.folder))
                .collect(),
        })
    }
}

impl Query {
    fn parse(line: &Object, base: &Path, folder: Option<&Path>) -> Parsed<Self> {
        let text = line
            .text("query")?
            .filter(|text| !text.trim().is_empty())
            .ok_or("it has no `query`")?;
        line.get("relevant").ok_or("it has no `relevant` list")?;
        let locate = |file: String| match base.join(&file).canonicalize() {
            Ok(path) if folder.is_none_or(|folder| path.starts_with(folder)) => Ok(path),
            Ok(_) => Err(format!("{file} is outside the folder to search")),
            Err(error) => Err(format!("cannot find {file}: {error}")),
        };
        let relevant = line
            .texts("relevant")?
            .into_iter()
            .map(locate)
            .collect::<Parsed<_>>()?;
        Ok(Self {
            text,
            relevant,
            tags: line.texts("tags")?,
        })
    }
}

fn common_parent<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Option<PathBuf> {
    let shared = |left: &'a Path, right: &'a Path| {
        left.ancestors()
            .find(|folder| right.starts_with(folder))
            .unwrap_or(left)
    };
    files
        .filter_map(|file| file.parent())
        .reduce(shared)
        .map(Path::to_path_buf)
}

struct Answer<'a> {
    query: &'a Query,
    hits: Vec<PathBuf>,
}

impl Answer<'_> {
    /// The places of the relevant hits, from 1.
    fn ranks(&self) -> impl Iterator<Item = usize> {
        (1..)
            .zip(&self.hits)
            .filter(|(_, hit)| self.query.relevant.contains(*hit))
            .map(|(rank, _)| rank)
    }

    fn ndcg(&self) -> f64 {
        let gain = |rank: usize| 1.0 / (rank as f64 + 1.0).log2();
        let best: f64 = (1..=self.query.relevant.len().min(DEPTH)).map(gain).sum();
        self.ranks().fold(0.0, |sum, rank| sum + gain(rank)) / best
    }

    fn miss(&self, folder: &Path) -> Option<QueryMiss> {
        let rank = self.ranks().next();
        let is_right = rank == Some(1) || (self.query.relevant.is_empty() && self.hits.is_empty());
        let relative = |path: &PathBuf| {
            path.strip_prefix(folder)
                .unwrap_or(path)
                .to_string_lossy()
                .into_owned()
        };
        (!is_right).then(|| QueryMiss {
            query: self.query.text.clone(),
            relevant: self.query.relevant.iter().map(relative).collect(),
            rank,
            got: self.hits.first().map(relative),
        })
    }
}

impl SearchScore {
    fn of(answers: &[&Answer]) -> Self {
        let (absent, present): (Vec<&Answer>, Vec<_>) = answers
            .iter()
            .partition(|answer| answer.query.relevant.is_empty());
        let within = |depth| {
            let found = present
                .iter()
                .filter(|answer| answer.ranks().any(|rank| rank <= depth));
            rate(found.count(), present.len())
        };
        let ndcg: f64 = present.iter().map(|answer| answer.ndcg()).sum();
        Self {
            queries: present.len(),
            first: within(1),
            first_five: within(5),
            ndcg10: (!present.is_empty()).then(|| ndcg / present.len() as f64),
            absent: absent.len(),
            absent_right: absent
                .iter()
                .filter(|answer| answer.hits.is_empty())
                .count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ndcg_discounts_late_and_missing_files() {
        let query = Query {
            text: String::new(),
            relevant: ["a", "b"].map(PathBuf::from).into(),
            tags: Vec::new(),
        };
        let ndcg = |hits: &[&str]| {
            Answer {
                query: &query,
                hits: hits.iter().map(PathBuf::from).collect(),
            }
            .ndcg()
        };
        assert_eq!(ndcg(&["b", "a", "x"]), 1.0);
        assert_eq!(ndcg(&["x"]), 0.0);
        assert!((ndcg(&["x", "y", "a"]) - 0.5 / 1.630_93).abs() < 1e-5);
    }
}
