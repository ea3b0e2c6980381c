//! Tells from their names which files only work together.
//!
//! A file that cannot stand alone belongs with the one whose name it shares or extends. Two whole
//! things, such as `report.pdf` and `report.docx`, do not, unless they are halves of one recording.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use dz_types::name::{self, Role, fold, halves};
use regex::Regex;

/// A film that is larger leads its poster. A smaller one is the moving half of a live photo.
const LARGEST_CLIP: i64 = 32 << 20;

/// A volume that ends like a whole archive; the capture is what all volumes share.
static NUMBERED_ARCHIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+)[._ -]part[0-9]+\.(?:rar|exe|zip|7z)$").expect("a fixed pattern")
});
static NUMBERED_PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.(?:[0-9]{3}|0[0-9]+|[rz][0-9]{2}|part-?[a-z0-9]+)$").expect("a fixed pattern")
});
static CHECKSUM_LIST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:(?:md5|sha[0-9]*|b2|check)sums?|\.(?:md5|sha[0-9]+|sfv))(?:\.txt|\.asc)?$")
        .expect("a fixed pattern")
});
/// What may stand between a film's name and its subtitle's ending: languages, tracks and the like.
static TAGS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[._ -]+[\[(]?(?:\p{L}+(?:[ -]?[0-9+]+)?|[0-9]{1,2})[\])]?){1,3}$")
        .expect("a fixed pattern")
});

/// Whether it is one piece of a split archive, and so looks damaged by itself.
pub(crate) fn is_volume(name: &Path) -> bool {
    let name = fold(name);
    NUMBERED_ARCHIVE.is_match(&name) || NUMBERED_PIECE.is_match(&name)
}

pub(crate) fn is_checksum_list(folded_name: &str) -> bool {
    CHECKSUM_LIST.is_match(folded_name)
}

/// Positions that have been joined into groups.
pub(crate) struct Groups(Vec<usize>);

impl Groups {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn first(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    pub(crate) fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// In the order of their first members.
    pub(crate) fn into_lists(mut self) -> Vec<Vec<usize>> {
        let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for at in 0..self.0.len() {
            lists.entry(self.first(at)).or_default().push(at);
        }
        lists.into_values().collect()
    }
}

/// Joins the `names` that belong together.
pub(crate) fn group(names: &[PathBuf]) -> Groups {
    let roles: Vec<_> = names.iter().map(|name| name::role(name)).collect();
    let folded: Vec<_> = names.iter().map(fold).collect();
    let lasting = || (0..names.len()).filter(|&at| roles[at] != Role::Temporary);
    let by_name: HashMap<_, _> = lasting().map(|at| (folded[at].as_str(), at)).collect();
    // One file of each role is enough to join them all.
    let mut by_stem: HashMap<&str, Vec<usize>> = HashMap::new();
    for at in lasting() {
        for stem in stems(&folded[at]) {
            let known = by_stem.entry(stem).or_default();
            if known.iter().all(|&other| roles[other] != roles[at]) {
                known.push(at);
            }
        }
    }
    let with_stem = |stem: &str| by_stem.get(stem).into_iter().flatten().copied();

    let (mut groups, mut volumes) = (Groups::new(names.len()), HashMap::new());
    for at in lasting() {
        let (name, role) = (folded[at].as_str(), roles[at]);
        let mut mates: Vec<_> = stems(name)
            .flat_map(with_stem)
            .filter(|&other| other != at && share_a_stem(role, roles[other]))
            .collect();
        if let Some(shared) = NUMBERED_ARCHIVE.captures(name) {
            mates.push(*volumes.entry(shared[1].to_owned()).or_insert(at));
        }
        let cuts = || {
            name.rmatch_indices(['.', '-', '_', ' '])
                .map(|(cut, _)| cut)
        };
        mates.extend(cuts().find_map(|cut| {
            let whole = *by_name.get(&name[..cut])?;
            extends_a_name(role, &name[cut..], roles[whole]).then_some(whole)
        }));
        if let Some((stem, _)) = halves(name).filter(|_| mates.is_empty()) {
            mates.extend(cuts().filter(|&cut| cut < stem.len()).find_map(|cut| {
                with_stem(&name[..cut])
                    .find(|&other| extends_a_stem(role, &stem[cut..], roles[other]))
            }));
        }
        mates.into_iter().for_each(|mate| groups.join(at, mate));
    }
    groups
}

/// Puts the file that says what a set is first, and the others in the order of their names.
pub(crate) fn lead(set: &mut [PathBuf], size: impl Fn(&Path) -> i64) {
    let names: HashSet<_> = set.iter().map(fold).collect();
    set.sort_by_cached_key(|name| {
        let folded = fold(name);
        let is_about_another = is_checksum_list(&folded)
            || folded
                .match_indices('.')
                .any(|(cut, _)| names.contains(&folded[..cut]));
        let role = name::role(name);
        let is_film = role == Role::Video && size(name) > LARGEST_CLIP;
        (is_about_another, !is_film, role, folded, name.clone())
    });
    set[1..].sort();
}

/// `lab.tar.gz` has the stems `lab.tar` and `lab`.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    let stem = halves(name).map(|(stem, _)| stem);
    stem.into_iter()
        .chain(stem.and_then(|stem| stem.strip_suffix(".tar")))
}

/// As `IMG_1.jpg` and `IMG_1.xmp` do.
fn share_a_stem(one: Role, other: Role) -> bool {
    use Role::*;
    match (one.min(other), one.max(other)) {
        (Unnamed, _) | (Picture | Paper, Blob) => false,
        (_, Part | Blob) => true,
        (Picture, Video | Raw) | (Video, Sound | Raw) => true,
        (Picture | Video | Sound | Raw, Data) => true,
        _ => false,
    }
}

/// As `x.iso.sha256` and `x.sqlite-wal` do.
fn extends_a_name(role: Role, rest: &str, whole: Role) -> bool {
    if whole == Role::Unnamed {
        ["-wal", "-shm", "-journal"].contains(&rest)
            || role == Role::Part && rest.rfind('.') == Some(0)
    } else if rest.starts_with('.') {
        role.is_dependent() || role == Role::Data || rest.ends_with(".txt") && whole != Role::Paper
    } else {
        let is_word = |word: &str| word.chars().all(char::is_alphabetic);
        role == Role::Part && rest.strip_prefix('-').is_some_and(is_word)
    }
}

/// As `Film.en.srt` and `setup-1.bin` do.
fn extends_a_stem(role: Role, tags: &str, whole: Role) -> bool {
    use Role::*;
    let is_dotted = tags.starts_with('.');
    let fits = match (whole, role) {
        (Video | Sound, Data) => is_dotted,
        (Picture | Paper | Archive | Raw | Database, Part) => is_dotted,
        (Video | Sound | Part, Part) | (Program | Part, Blob) => true,
        (Program, Part) => is_dotted,
        _ => false,
    };
    fits && TAGS.is_match(tags) && !name::is_numbered_copy(tags)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sets(names: &[&str]) -> Vec<Vec<PathBuf>> {
        let names: Vec<PathBuf> = names.iter().map(PathBuf::from).collect();
        let lists = group(&names).into_lists().into_iter();
        let mut sets: Vec<Vec<_>> = lists
            .map(|list| list.iter().map(|&at| names[at].clone()).collect())
            .collect();
        sets.iter_mut().for_each(|set| lead(set, |_| 0));
        sets.sort();
        sets
    }

    #[test]
    fn files_that_only_work_together_are_one_set_and_the_first_leads() {
        for set in [
            &["IMG_1.HEIC", "IMG_1.MOV", "IMG_1.AAE"][..],
            &[
                "PXL_7.jpg",
                "PXL_7.MP",
                "PXL_7.jpg.supplemental-metadata.json",
            ],
            &["DSC_2.JPG", "DSC_2.NEF", "DSC_2.NEF.pp3", "DSC_2.JPG.xmp"],
            &["DSC_3.ARW", "DSC_3.xmp"],
            &[
                "Film.mkv",
                "Film.en.srt",
                "Film.pt-BR.forced.srt",
                "Film_de.vtt",
            ],
            &[
                "Talk.mp4",
                "Talk.mp4.srt",
                "Talk.info.json",
                "Talk (English).srt",
            ],
            &["Show.S01E01.mkv", "Show.S01E01.idx", "Show.S01E01.sub"],
            &["budget.sqlite", "budget.sqlite-wal", "budget.sqlite-shm"],
            &["History", "History-journal"],
            &["sales.duckdb", "sales.duckdb.wal"],
            &["x.iso", "x.iso.sha256", "x.iso.sha256.txt", "x.sig"],
            &["tool-1.2.tar.gz", "tool-1.2.tar.gz.asc", "tool-1.2.sha512"],
            &["tool", "tool.minisig"],
            &[
                "photos.tar.gz.001",
                "photos.tar.gz.002",
                "photos.tar.gz.010",
            ],
            &["dump.aa", "dump.ab"],
            &["a.part1.rar", "a.part2.rar", "A.PART10.RAR"],
            &["Pack.rar", "Pack.r00", "Pack.vol00+01.par2"],
            &["big.zip", "big.z01"],
            &["setup.exe", "setup-1.bin", "setup-2.bin"],
            &["roads.cpg", "roads.shp", "roads.dbf", "roads.shp.xml"],
            &["album.flac", "album.cue"],
            &["contract.pdf", "contract.pdf.p7s"],
        ] {
            let found = sets(set);
            assert_eq!(found.len(), 1, "{found:?}");
            assert_eq!(found[0][0], Path::new(set[0]));
        }
    }

    #[test]
    fn whole_things_with_alike_names_are_no_set() {
        for names in [
            &["report.pdf", "report.docx", "report.zip", "report.png"][..],
            &["download", "download.pdf", "download.php", "download.json"],
            &["download.bin", "download.pdf", "download.jpg"],
            &["report.docx", "report.docx.pdf", "report.docx.zip"],
            &["report.txt", "report.txt.tmp", "report.txt~", "report.bak"],
            &[
                "report.v1.2",
                "report.v1.3",
                "Minutes 1.3.2025",
                "Minutes 1.3.2026",
            ],
            &["Film.srt", "Film (1).srt"],
            &["Show.mkv", "Show.S01E02.srt"],
            &["invoice.pdf", "invoice-template.ott", "invoice.pdf.1"],
            &["budget.sqlite", "budget.xlsx"],
            &["a.part1.rar", "b.part2.rar"],
        ] {
            assert_eq!(sets(names).len(), names.len(), "{:?}", sets(names));
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn the_order_of_the_names_does_not_matter(
            names in prop::collection::btree_set(r"(a|ß|a b)(\.(en|jpg|mov|xmp|001|part1|rar|db|tar|gz)){0,3}(-wal)?", 1..8)
        ) {
            let mut names: Vec<_> = names.iter().map(String::as_str).collect();
            let forth = sets(&names).len();
            names.reverse();
            prop_assert_eq!(sets(&names).len(), forth);
        }
    }
}
