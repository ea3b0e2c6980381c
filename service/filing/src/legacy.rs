//! Imports the TypeScript version's `.dropzone/journal.jsonl`, and leaves the file as it is.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Component, Path, PathBuf},
};

use dz_types::Result;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::{
    guard,
    journal::{ImportedMove, ImportedRun},
    site::Site,
};

const FILE: &str = ".dropzone/journal.jsonl";
/// A run wrote its follow-ups within this time of its start.
const RUN: SignedDuration = SignedDuration::from_mins(10);
/// A copy is written within this time of its birth.
const COPY: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    run: String,
    at: String,
    op: String,
    state: String,
    from: PathBuf,
    to: PathBuf,
    dir: PathBuf,
    file: PathBuf,
    sha256: String,
}

impl Entry {
    /// The file came with the folder, so none of its paths is trusted to stay inside.
    fn is_sound(&self) -> bool {
        let is_inside = |path: &&PathBuf| {
            path.components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        let is_named = !self.run.is_empty()
            && self
                .run
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-');
        is_named
            && [&self.from, &self.to, &self.dir, &self.file]
                .iter()
                .all(is_inside)
    }
}

/// One run as it is replayed, with each move's position by its old and its new path.
#[derive(Default)]
struct Replay {
    run: ImportedRun,
    positions: HashMap<PathBuf, usize>,
}

impl Replay {
    fn moved(&mut self, path: &Path) -> Option<&mut ImportedMove> {
        self.run.moves.get_mut(*self.positions.get(path)?)
    }

    /// `has_arrived` tells whether a move that was only begun went through.
    fn apply(&mut self, entry: Entry, has_arrived: &impl Fn(&Path) -> bool) -> Option<()> {
        match (entry.op.as_str(), entry.state.as_str()) {
            ("mkdir", _) => self.run.folders.push(entry.dir),
            ("rmdir", _) => self.run.folders.retain(|folder| *folder != entry.dir),
            ("move", state) => {
                let stands = state == "done" || state == "started" && has_arrived(&entry.to);
                let position = *self
                    .positions
                    .entry(entry.from.clone())
                    .or_insert(self.run.moves.len());
                self.positions.insert(entry.to.clone(), position);
                let moved = ImportedMove {
                    source: entry.from,
                    target: entry.to,
                    sha256: entry.sha256,
                    stands,
                    ..ImportedMove::default()
                };
                match self.run.moves.get_mut(position) {
                    Some(earlier) => *earlier = moved,
                    None => self.run.moves.push(moved),
                }
            }
            ("restore", "done") => self.moved(&entry.from)?.stands = false,
            ("reject", _) => self.moved(&entry.from)?.is_rejected = true,
            ("followup", _) => {
                self.positions
                    .insert(entry.file.clone(), *self.positions.get(&entry.from)?);
                self.moved(&entry.from)?.follow_up = Some(entry.file);
            }
            ("followup-aside", _) => self.moved(&entry.file)?.follow_up = None,
            _ => {}
        }
        Some(())
    }
}

/// The runs in `text`, and the number of lines that had to be passed over.
fn parse(text: &str, has_arrived: impl Fn(&Path) -> bool) -> (Vec<(String, ImportedRun)>, usize) {
    let (mut replays, mut skipped) = (BTreeMap::<String, Replay>::new(), 0);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        // After a crash the next record was appended to a torn one.
        let starts = [0].into_iter().chain(line.rfind("{\"run\""));
        let Some(entry) = starts
            .filter_map(|start| serde_json::from_str(&line[start..]).ok())
            .find(Entry::is_sound)
        else {
            skipped += 1;
            continue;
        };
        let replay = replays.entry(entry.run.clone()).or_default();
        if replay.run.at == Timestamp::default() {
            replay.run.at = entry.at.parse().unwrap_or_default();
        }
        replay.apply(entry, &has_arrived);
    }
    (
        replays
            .into_iter()
            .map(|(name, replay)| (name, replay.run))
            .collect(),
        skipped,
    )
}

pub(crate) fn import(site: &Site) -> Result<()> {
    let Site { disk, journal, .. } = site;
    let Some(stat) = disk.look(FILE).map_err(disk.error(FILE))? else {
        return Ok(());
    };
    if stat.size != journal.imports().imported_bytes()? {
        let bytes = disk
            .read(FILE)
            .map_err(disk.error(FILE))?
            .unwrap_or_default();
        let (runs, skipped) = parse(&encoding_rs::UTF_8.decode(&bytes).0, |path| {
            !matches!(disk.look(path), Ok(None))
        });
        let added = journal.imports().add(runs, stat.size)?;
        let damage = if skipped > 0 {
            format!("; lines that could not be used: {skipped}")
        } else {
            String::new()
        };
        site.note(format!(
            "Imported the TypeScript version's journal (runs: {added}{damage})."
        ));
    }
    hash_unedited(site)
}

/// Gives a move with no hash that of its file, if the file's time shows that it has not been edited
/// since. Undo takes any other such file only as an edited one.
fn hash_unedited(site: &Site) -> Result<()> {
    let Site { disk, journal, .. } = site;
    for moved in journal.moves().unhashed()? {
        let Some((birth, stat)) = disk.birth(&moved.place) else {
            continue;
        };
        let at = journal.runs().get(moved.run)?.at;
        let since = |time| stat.modified_at().duration_since(time);
        let is_unedited = match moved.follows {
            Some(_) => since(at) < RUN || since(birth.at) < COPY,
            None => !since(at).is_positive(),
        };
        if is_unedited
            && guard::immovable(&stat).is_none()
            && !site.is_ignored(&moved.place)
            && let Ok((_, hash)) = disk.hash(&moved.place)
        {
            journal.moves().set_hash(&moved, hash)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const JOURNAL: &str = include_str!("tests/fixtures/typescript-journal.jsonl");

    #[test]
    fn a_journal_torn_at_any_byte_loses_only_that_line() {
        let next = r#"{"run":"20270101T000000000Z","at":"2027-01-01T00:00:00Z","op":"move","from":"z","to":"A/z","sha256":"0","state":"done"}"#;
        for end in 0..JOURNAL.len() {
            let (runs, skipped) = parse(&format!("{}{next}\n", &JOURNAL[..end]), |_| true);
            assert_eq!(
                (runs.last().unwrap().1.moves[0].target.to_str(), skipped),
                (Some("A/z"), 0)
            );
            assert!(parse(&JOURNAL[..end], |_| true).1 <= 1);
        }
    }

    #[test]
    fn paths_that_lead_out_are_passed_over() {
        let line = r#"{"run":"1","op":"move","from":"../victim","to":"A/a","state":"done"}"#;
        assert!(matches!(parse(line, |_| true), (runs, 1) if runs.is_empty()));
    }
}
