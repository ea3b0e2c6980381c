//! Files that only work together, and refer to each other by name.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    path::PathBuf,
    sync::LazyLock,
};

use regex::Regex;

use crate::{Condition, Loose, names::fold};

/// Endings of files that accompany one of the same stem, or of the same whole name.
const COMPANIONS: &[(&[&str], &[&str])] = &[
    (
        &[
            "mov", "aae", "xmp", "dng", "cr2", "cr3", "nef", "arw", "raf",
        ],
        &["heic", "heif", "jpg", "jpeg"],
    ),
    (
        &["srt", "vtt", "ass"],
        &["mp4", "mkv", "mov", "avi", "webm"],
    ),
    (&["cue"], &["bin", "flac"]),
    (&["mtl"], &["obj"]),
    (&["shx", "dbf", "prj"], &["shp"]),
];
/// These accompany any file.
const PROOFS: &[&str] = &[
    "sha256",
    "sha256sum",
    "sha512",
    "sha1",
    "md5",
    "sig",
    "asc",
    "minisig",
];
/// How browsers name the folder of a saved page.
const PAGE_FOLDERS: &[&str] = &[
    "_files",
    "-dateien",
    "_fichiers",
    "_archivos",
    "_bestanden",
    "_arquivos",
    "_file",
];

/// A volume of a split archive; the capture is what all volumes share.
static VOLUME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)\.(?:part[0-9]+\.rar|(?:7z|zip|rar)\.[0-9]{3}|[rz][0-9]{2})$")
        .expect("a fixed pattern")
});

/// Gives each member of a set the name of its first file. `files` are in name order. A set with a
/// member that is `left_out` cannot move.
pub(crate) fn mark(files: &mut [Loose], left_out: &[&PathBuf], all_names: &[OsString]) {
    let members: Vec<PathBuf> = files
        .iter()
        .map(|file| &file.name)
        .chain(left_out.iter().copied())
        .cloned()
        .collect();
    let leaders = leaders(&members);
    let absent: HashMap<_, _> = leaders
        .iter()
        .zip(&members)
        .skip(files.len())
        .filter_map(|(leader, name)| Some(((*leader)?, name)))
        .collect();
    let all_names: HashSet<_> = all_names.iter().map(fold).collect();
    for (file, leader) in files.iter_mut().zip(leaders) {
        let name = fold(&file.name);
        let (stem, ending) = halves(&name);
        if let Some(other) = leader.and_then(|leader| absent.get(&leader)) {
            file.condition = Condition::Immovable(format!(
                "it belongs with {}, which is not in this plan",
                other.display()
            ));
        } else if ["html", "htm"].contains(&ending)
            && PAGE_FOLDERS
                .iter()
                .any(|suffix| all_names.contains(&format!("{stem}{suffix}")))
        {
            file.condition =
                Condition::Immovable("it is a saved page that needs its folder beside it".into());
        }
        file.set = leader.map(|leader| members[leader].clone());
    }
}

/// For each of `names` that is in a set, the position of the set's first file.
fn leaders(names: &[PathBuf]) -> Vec<Option<usize>> {
    let names: Vec<_> = names.iter().map(fold).collect();
    let by_name: HashMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
    let by_stem: HashMap<_, _> = (names.iter().map(|name| halves(name)).zip(0..))
        .filter_map(|((stem, ending), at)| (!PROOFS.contains(&ending)).then_some((stem, at)))
        .collect();
    let mut first_volumes = HashMap::new();
    let mut leaders = vec![None; names.len()];

    for (at, name) in names.iter().enumerate() {
        let (stem, ending) = halves(name);
        let with_ending = |stem: &str, endings: &[&str]| {
            endings
                .iter()
                .find_map(|ending| by_name.get(format!("{stem}.{ending}").as_str()))
        };
        let leader = if let Some(volume) = VOLUME.captures(name) {
            let first = with_ending(&volume[1], &["rar", "zip"])
                .filter(|_| ending.len() == 3 && ending.starts_with(['r', 'z']) && ending != "rar");
            Some(*first.unwrap_or_else(|| first_volumes.entry(volume[1].to_owned()).or_insert(at)))
        } else if PROOFS.contains(&ending) {
            by_name.get(stem).or_else(|| by_stem.get(stem)).copied()
        } else {
            COMPANIONS
                .iter()
                .filter(|(endings, _)| endings.contains(&ending))
                .find_map(|(_, leaders)| with_ending(stem, leaders))
                .copied()
        };
        if let Some(leader) = leader {
            let first = leaders[leader].or(Some(leader));
            (leaders[leader], leaders[at]) = (first, first);
        }
    }
    leaders
}

fn halves(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}
