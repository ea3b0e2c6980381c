//! What a process that answers many queries keeps in memory about a folder.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    FileId, Folder, Index, Part, Result,
    encoding::encode,
    filter::Traits,
    graph::Graph,
    rank::{Similarities, discounted},
    sketches::Sketches,
};

/// The files that get an exact look, beyond twice the hits that were asked for.
const RESCORED: usize = 250;
/// The same among the files that do not pass the filter. They only show what the crowd scores.
const RESCORED_OTHERS: usize = 80;
/// The vectors that the mean is taken from.
const SAMPLE: usize = 1000;
/// All is made anew when more than one vector in this many has left the catalogue.
const GONE_SHARE: usize = 4;

/// One vector of one file.
struct Owned {
    file: FileId,
    part: Part,
    /// The vector's number among the sketches, and in the graph.
    number: u32,
}

/// Answers a filter without the catalogue, and finds a query's nearest files without reading every vector.
#[derive(Default)]
pub struct WarmFolder {
    revision: String,
    traits: Vec<Traits>,
    /// A file's vectors follow each other.
    owned: Vec<Owned>,
    /// The catalogue's id of each vector, by its number.
    ids: Vec<i64>,
    sketches: Sketches,
    /// How many vectors there were when the sketches' mean was taken.
    sampled: usize,
    graph: Option<Graph>,
}

impl WarmFolder {
    /// Brings it in line with what `folder` has now.
    pub fn refresh(&mut self, index: &Index, folder: &Folder) -> Result<()> {
        let revision = index.catalogue.revision()?;
        if revision == self.revision {
            return Ok(());
        }
        self.revision.clear();
        let sql = "SELECT vectors.id, files.id, part FROM files CROSS JOIN vectors USING (hash) WHERE folder = ?";
        let stored = index.catalogue.rows(sql, [folder.id], |row| {
            Ok((
                row.get::<_, i64>(0)?,
                FileId(row.get(1)?),
                Part::from_code(row.get(2)?),
            ))
        })?;
        let mut wanted = Vec::from_iter(stored.iter().map(|(id, ..)| *id));
        wanted.sort_unstable();
        wanted.dedup();

        let gone = self
            .ids
            .iter()
            .filter(|id| wanted.binary_search(id).is_err())
            .count();
        if gone * GONE_SHARE > self.ids.len() || wanted.len() > 2 * self.sampled {
            let sample = Vec::from_iter(wanted.iter().copied().step_by(wanted.len() / SAMPLE + 1));
            let mut vectors = Vec::new();
            index
                .vectors()
                .each(&sample, |vector| vectors.push(vector.to_vec()))?;
            *self = Self {
                sketches: Sketches::around(&vectors),
                sampled: wanted.len(),
                graph: Some(Graph::new(wanted.len().min(Graph::MOST_VECTORS))),
                ..Self::default()
            };
        }
        let known: FxHashSet<_> = self.ids.iter().copied().collect();
        wanted.retain(|id| !known.contains(id));
        drop(known);
        if let Err(error) = self.add(index, &wanted) {
            *self = Self::default();
            return Err(error);
        }

        let numbers: FxHashMap<_, _> = self.ids.iter().copied().zip(0..).collect();
        let owned = |(id, file, part)| Owned {
            file,
            part,
            number: numbers[&id],
        };
        self.owned = stored.into_iter().map(owned).collect();
        (self.traits, self.revision) = (index.files().traits(folder)?, revision);
        Ok(())
    }

    fn add(&mut self, index: &Index, ids: &[i64]) -> Result<()> {
        let first = self.ids.len();
        self.graph
            .take_if(|_| first + ids.len() > Graph::MOST_VECTORS);
        let mut vectors = Vec::new();
        index.vectors().each(ids, |vector| {
            self.sketches.push(vector);
            vectors.extend(self.graph.as_ref().map(|_| vector.to_vec()));
        })?;
        if let Some(graph) = &self.graph {
            graph.insert(&vectors, first);
        }
        self.ids.extend(ids);
        Ok(())
    }

    /// Whether `index` is as it was at the last refresh. Any process may have changed or rebuilt it.
    pub fn is_current(&self, index: &Index) -> Result<bool> {
        Ok(self.revision == index.catalogue.revision()?)
    }

    pub(crate) fn traits(&self) -> &[Traits] {
        &self.traits
    }

    /// The exact cosines of the files nearest to `query`, enough for so many `hits` among those that pass a filter.
    pub(crate) fn nearest(
        &self,
        index: &Index,
        query: &[f32],
        hits: usize,
        passes: Option<impl Fn(FileId) -> bool>,
    ) -> Result<Similarities> {
        let wanted = hits.saturating_mul(2).saturating_add(RESCORED);
        if let (Some(graph), None) = (&self.graph, &passes) {
            let similarities = self.by_graph(graph, query);
            // The passages of a few long files may have taken all of its places.
            if similarities.files() >= hits.saturating_add(RESCORED_OTHERS) {
                return Ok(similarities);
            }
        }
        let estimates = self.sketches.estimate(query);
        let best_of = |vectors: &[Owned]| {
            let estimate = |it: &Owned| {
                discounted(
                    it.part,
                    estimates
                        .get(it.number as usize)
                        .copied()
                        .unwrap_or_default(),
                )
            };
            (
                vectors.iter().map(estimate).fold(f32::MIN, f32::max),
                vectors[0].file,
            )
        };
        let files = self.owned.chunk_by(|a, b| a.file == b.file).map(best_of);
        let (passing, others): (Vec<_>, Vec<_>) =
            files.partition(|(_, file)| passes.as_ref().is_none_or(|passes| passes(*file)));
        let (query, mut similarities) = (encode(query), Similarities::default());
        for (mut files, count) in [(passing, wanted), (others, RESCORED_OTHERS)] {
            if files.len() > count {
                files.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
            }
            let best = files.into_iter().take(count).map(|(_, file)| file);
            index.vectors().compare(best, &query, &mut similarities)?;
        }
        Ok(similarities)
    }

    fn by_graph(&self, graph: &Graph, query: &[f32]) -> Similarities {
        let cosines: FxHashMap<_, _> = graph.nearest(query).collect();
        let mut similarities = Similarities::default();
        for vector in &self.owned {
            if let Some(&cosine) = cosines.get(&(vector.number as usize)) {
                similarities.add(vector.file, vector.part, cosine);
            }
        }
        similarities
    }
}
