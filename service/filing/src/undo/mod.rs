//! Chooses the moves that an undo takes back.

mod returns;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use dz_types::{Cause, Place, Result, name};

use crate::{
    Effort, History, Reminder, Report, RunSummary, Stay,
    journal::{Move, Run},
    plan::meant,
    report::GONE,
    scan::Neighbourhood,
    site::Site,
    whereabouts::{Finder, last_move_of},
};
pub(crate) use returns::Returner;

/// What to put back. By default, the last run that still has files filed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Undo {
    /// This run instead of the last one.
    pub run: Option<String>,
    /// Only these files, each by its old name, new name or path, from any run unless one is named.
    /// They are recorded as rejected moves.
    pub files: Vec<PathBuf>,
    /// Only this move, likewise.
    pub move_id: Option<i64>,
    /// Whether to put back files that were edited since, too.
    pub edited: bool,
}

/// The moves of files that an [`Undo`] means.
#[derive(Default)]
struct Selection {
    /// The run, unless single files are meant.
    run: Option<Run>,
    moves: BTreeMap<i64, Move>,
    unknown: Vec<PathBuf>,
}

/// Puts the files of one folder back.
pub struct Undoer<'a> {
    site: &'a Site<'a>,
}

impl<'a> Undoer<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// The run that `undo` would act on, and the number of files.
    pub fn undoable(&self, undo: &Undo) -> Result<Option<(String, usize)>> {
        let Selection { run, moves, .. } = self.select(undo)?;
        let first = moves
            .values()
            .next()
            .map(|moved| self.site.journal.runs().get(moved.run))
            .transpose()?;
        Ok(run.or(first).map(|run| (run.name, moves.len())))
    }

    /// Puts files back under the exact names that they had. One that cannot go back is left alone,
    /// and can be tried again.
    pub fn undo(&self, undo: &Undo) -> Result<Report> {
        let Selection {
            run,
            mut moves,
            unknown,
        } = self.select(undo)?;
        let mut rejected = HashSet::new();
        for moved in moves
            .values()
            .filter(|moved| run.is_none() && moved.source.is_loose())
        {
            let teaches = moved
                .item()?
                .is_some_and(|item| item.leads() && item.amendments.is_empty());
            rejected.extend(teaches.then_some(moved.id));
        }
        self.add_companions(&mut moves)?;

        let mut runs: BTreeSet<_> = run.iter().map(|run| run.id).collect();
        let mut follow_ups = run
            .as_ref()
            .map(|run| self.site.journal.moves().moved(run))
            .transpose()?
            .unwrap_or_default();
        follow_ups.retain(|moved| moved.follows.is_some());
        self.site.journal.read(|| {
            for moved in moves.values() {
                for step in self
                    .site
                    .journal
                    .moves()
                    .chain(moved)?
                    .iter()
                    .filter(|step| step.id >= moved.id)
                {
                    runs.insert(step.run);
                    follow_ups.extend(self.site.journal.moves().follow_ups_of(step)?);
                }
            }
            Ok(())
        })?;
        let runs = runs
            .into_iter()
            .map(|id| self.site.journal.runs().get(id))
            .collect::<Result<Vec<_>>>()?;
        let moves = moves
            .into_values()
            .chain(follow_ups)
            .map(|moved| (moved.id, rejected.contains(&moved.id)));
        self.site
            .journal
            .runs()
            .begin_undo(&runs, moves, undo.edited)?;

        let mut report = Returner::new(self.site).go_back(&runs)?;
        if let Some(run) = run {
            report.earlier = self.way_past(&run, &report)?;
            report.run = Some(run.name);
        }
        let reason = "no file that dz moved, and has not put back, has that name";
        report
            .failures
            .extend(unknown.iter().map(|file| Stay::new(file, reason)));
        Ok(report)
    }

    /// Takes back the follow-ups that are `meant`, as an undo would, though their documents stay filed. Gives their paths.
    pub fn take_back_follow_ups(
        &self,
        is_meant: impl Fn(&Reminder) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let mut meant = History::new(self.site).reminders(true)?;
        meant.retain(|(_, reminder)| is_meant(reminder));
        let (moves, reminders): (Vec<_>, Vec<_>) = meant.into_iter().unzip();
        if !moves.is_empty() {
            Returner::new(self.site).take_back(&moves)?;
        }
        let files = reminders.into_iter().map(|reminder| reminder.file);
        Ok(files
            .filter(|file| !self.site.disk.has(file.as_path()))
            .collect())
    }

    /// The run before `run`, if nothing of that can be undone any more. Only undoing that earlier
    /// run by name makes a plain undo go past.
    fn way_past(&self, run: &Run, report: &Report) -> Result<Option<RunSummary>> {
        if !report.moves.is_empty() {
            self.site.journal.runs().pass_lost_runs(run)?;
        }
        let gone = report
            .failures
            .iter()
            .filter(|stay| stay.reason == GONE)
            .count();
        if report.failures.is_empty() || self.site.journal.runs().tally(run)?.standing > gone {
            return Ok(None);
        }
        History::new(self.site).last_run_before(run.id)
    }

    fn select(&self, undo: &Undo) -> Result<Selection> {
        let named = undo.run.as_ref().map(|name| {
            let run = self.site.journal.runs().named(name.trim())?;
            run.ok_or_else(|| Cause::Refused.error(format!("this folder has no run {name}")))
        });
        let named = named.transpose()?;
        let mut selection = Selection::default();
        let chosen = if let Some(id) = undo.move_id {
            let moved = self
                .site
                .journal
                .moves()
                .get(id)?
                .filter(|moved| moved.follows.is_none());
            vec![moved.ok_or_else(|| {
                Cause::Refused.error("that move has been taken back already, or never was")
            })?]
        } else if undo.files.is_empty() {
            selection.run = named.map_or_else(
                || self.site.journal.runs().last_undoable(i64::MAX),
                |run| Ok(Some(run)),
            )?;
            let moves = selection
                .run
                .as_ref()
                .map(|run| self.site.journal.moves().moved(run))
                .transpose()?;
            let files = moves
                .into_iter()
                .flatten()
                .filter(|moved| moved.follows.is_none());
            selection.moves.extend(files.map(|moved| (moved.id, moved)));
            Vec::new()
        } else {
            self.moves_named(&undo.files, named.as_ref(), &mut selection.unknown)?
        };
        for moved in chosen {
            if let Some(set) = moved.item()?.and_then(|item| item.set) {
                for other in self
                    .site
                    .journal
                    .moves()
                    .moved(&self.site.journal.runs().get(moved.run)?)?
                {
                    if other
                        .item()?
                        .is_some_and(|item| item.set.as_ref() == Some(&set))
                    {
                        selection.moves.insert(other.id, other);
                    }
                }
            }
            selection.moves.insert(moved.id, moved);
        }
        if selection.run.is_none()
            && selection.moves.is_empty()
            && self.site.journal.folders().has_lost_history()?
        {
            let cause = "this folder was filed with a journal that is not in this state folder; set DZ_HOME as it was then";
            return Err(Cause::Refused.error(cause));
        }
        Ok(selection)
    }

    /// For each name, its move in `run`, or else the one that first filed it.
    fn moves_named(
        &self,
        names: &[PathBuf],
        run: Option<&Run>,
        unknown: &mut Vec<PathBuf>,
    ) -> Result<Vec<Move>> {
        let all = self.site.journal.moves().latest(usize::MAX)?;
        // They are newest first, so the oldest of each chain is left.
        let in_scope = all
            .iter()
            .filter(|moved| run.is_none_or(|run| run.id == moved.run));
        let first: HashMap<_, _> = in_scope.map(|moved| (moved.origin, moved)).collect();
        let mut chosen = Vec::new();
        for name in names {
            let path = self.site.relative(name);
            let place = Place::from(&path);
            let there = last_move_of(self.site, &place)?.filter(|_| !place.is_loose());
            let origins = match there {
                Some(moved) => vec![moved.origin],
                None => meant(&path, &all, |moved| {
                    (&moved.source.path, &moved.target.path)
                })
                .iter()
                .map(|moved| moved.origin)
                .collect(),
            };
            let found: Vec<_> = origins
                .iter()
                .filter_map(|origin| first.get(origin))
                .collect();
            let Some(&&latest) = found.first() else {
                unknown.push(name.clone());
                continue;
            };
            // One old name can come again and again, and then the latest is meant. A shared new name is unclear.
            if found
                .iter()
                .any(|other| other.source != latest.source && other.target != latest.target)
            {
                let paths: BTreeSet<_> =
                    found.iter().map(|moved| moved.target.to_string()).collect();
                let paths = Vec::from_iter(paths).join(", ");
                return Err(Cause::Refused.error(format!(
                    "several files fit {}; name one of {paths}",
                    name.display()
                )));
            }
            chosen.push(latest.clone());
        }
        Ok(chosen)
    }

    /// Adds the parts that have come to lie beside a file since it was filed, such as a database's
    /// log or a photo's sidecar, so that it does not leave without them.
    fn add_companions(&self, moves: &mut BTreeMap<i64, Move>) -> Result<()> {
        let (mut finder, mut places) = (Finder::new(self.site, Effort::Always), Vec::new());
        self.site.journal.read(|| {
            for moved in moves.values() {
                places.extend(
                    finder
                        .find(moved)?
                        .0
                        .filter(|place| !place.is_loose())
                        .map(|place| (place, moved.clone())),
                );
            }
            Ok(())
        })?;
        finder.remember()?;
        let mut going: HashSet<_> = places.iter().map(|(place, _)| place.clone()).collect();
        let mut neighbourhood = Neighbourhood::new(self.site);
        for (place, moved) in &places {
            let Ok([leader, parts @ ..]) = neighbourhood
                .around(place)
                .map(|neighbours| neighbours.set_of(&place.path))
            else {
                continue;
            };
            let run = self.site.journal.runs().get(moved.run)?;
            for part in parts.iter().filter(|_| *leader == place.path) {
                let part = &place.root.join(part);
                let stat = self.site.disk.look(part).ok().flatten();
                let is_newer =
                    stat.is_some_and(|stat| i128::from(stat.changed) >= run.at.as_nanosecond());
                if !is_newer || !going.insert(part.clone()) {
                    continue;
                }
                let filed = last_move_of(self.site, part)?.filter(|_| moved.source.is_loose());
                let first = filed
                    .map(|last| self.site.journal.moves().get(last.origin))
                    .transpose()?
                    .flatten();
                let companion = first.map_or_else(
                    || {
                        let name = part.name().to_string_lossy();
                        let name = name.replacen(
                            &name::split(&place.path).0,
                            &name::split(&moved.source.path).0,
                            1,
                        );
                        let hash = (!self.site.is_ignored(part))
                            .then(|| self.site.disk.hash(part).ok())
                            .flatten();
                        let hash = hash.map(|(_, hash)| hash);
                        self.site.journal.moves().adopt(
                            &run,
                            &moved.source.folder().join(name),
                            part,
                            hash,
                        )
                    },
                    Ok,
                )?;
                moves.insert(companion.id, companion);
            }
        }
        Ok(())
    }
}
