//! Names a photo by what it shows, where nothing else names it.

use std::sync::LazyLock;

use crate::{Classification, signals::dot, text::lexicon, title};
use dz_types::Kind;

/// By how many standard deviations the nearest motif must lie above the mean of all.
const CLEAR: f32 = 4.0;

struct Motif {
    description: String,
    name: Option<&'static str>,
}

static MOTIFS: LazyLock<Vec<Motif>> = LazyLock::new(|| {
    let motif = |(heading, line): (&str, &'static str)| {
        let bare = ["a ", "an ", "the "]
            .iter()
            .find_map(|article| line.strip_prefix(article));
        let (shown, name) = line
            .split_once(" = ")
            .unwrap_or((line, bare.unwrap_or(line)));
        Motif {
            description: format!("a photo of {shown}"),
            name: (heading == "named").then_some(name),
        }
    };
    lexicon::lines(include_str!("../data/motifs.txt"))
        .map(motif)
        .collect()
});

/// The embeddings of things that photos often show.
#[derive(Clone, Debug)]
pub struct Motifs(Vec<Vec<f32>>);

impl Motifs {
    /// The texts to embed, each as a search query.
    pub fn descriptions() -> impl Iterator<Item = &'static str> {
        MOTIFS.iter().map(|motif| motif.description.as_str())
    }

    /// Takes a unit vector for each of [`descriptions`](Self::descriptions), in that order.
    pub fn new(vectors: Vec<Vec<f32>>) -> Self {
        Self(vectors)
    }

    /// Whether `answer` is of a photo with no better title than that word.
    pub fn can_help(answer: &Classification) -> bool {
        answer.kind() == Kind::Photo && answer.title == Kind::Photo.as_str()
    }

    /// Gives such an `answer` a title like `beach-photo`, if its `picture` clearly shows one motif.
    pub fn retitle(&self, answer: &mut Classification, picture: &[f32]) {
        let Some(name) = self.nearest(picture).filter(|_| Self::can_help(answer)) else {
            return;
        };
        answer.title = title::slug(&format!("{name} {}", Kind::Photo));
        let notes = &mut answer.evidence.notes;
        notes.retain(|note| !note.starts_with(title::NOTE));
        notes.push(format!("{} what the picture looks like.", title::NOTE));
    }

    fn nearest(&self, picture: &[f32]) -> Option<&'static str> {
        let cosines = Vec::from_iter(self.0.iter().map(|motif| dot(motif, picture)));
        let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
        let variance = cosines
            .iter()
            .map(|cosine| (cosine - mean).powi(2))
            .sum::<f32>()
            / cosines.len() as f32;
        let (motif, best) = MOTIFS
            .iter()
            .zip(cosines)
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        motif.name.filter(|_| best - mean > CLEAR * variance.sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each motif gets an axis of its own, and the picture lies equally near those that are `shown`.
    fn name_for(shown: impl Fn(&str) -> bool) -> Option<&'static str> {
        let axis = |own| Vec::from_iter((0..MOTIFS.len()).map(|at| f32::from(at == own)));
        let picture = Vec::from_iter(Motifs::descriptions().map(|text| f32::from(shown(text))));
        Motifs::new((0..MOTIFS.len()).map(axis).collect()).nearest(&picture)
    }

    #[test]
    fn only_a_clear_motif_gives_a_name() {
        assert_eq!(
            name_for(|text| text.ends_with("an elephant")),
            Some("elephant")
        );
        assert_eq!(name_for(|text| text.ends_with("on a plate")), Some("meal"));
        assert_eq!(name_for(|text| text.ends_with("a blur")), None);
        assert_eq!(name_for(|text| text.ends_with('s')), None);
        assert_eq!(name_for(|_| false), None);
    }
}
