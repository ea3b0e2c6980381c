//! Chooses the moves that an undo takes back.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use crate::{
    Effort, Error, Inbox, Report, Result, RunSummary, Stay,
    disk::{folder_of, is_loose},
    journal::{Move, Run},
    names,
    neighbours::Neighbourhood,
    plan::meant,
    report::GONE,
    whereabouts::Finder,
};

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

impl Inbox<'_> {
    /// The run that `undo` would act on, and the number of files.
    pub fn undoable(&self, undo: &Undo) -> Result<Option<(String, usize)>> {
        let Selection { run, moves, .. } = self.select(undo)?;
        let first = moves
            .values()
            .next()
            .map(|moved| self.journal.run(moved.run))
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
            .filter(|moved| run.is_none() && is_loose(&moved.source))
        {
            let teaches = moved
                .item()?
                .is_some_and(|item| item.leads() && item.amendment.is_none());
            rejected.extend(teaches.then_some(moved.id));
        }
        self.add_companions(&mut moves)?;

        let mut runs: BTreeSet<_> = run.iter().map(|run| run.id).collect();
        let mut follow_ups = run
            .as_ref()
            .map(|run| self.journal.moved(run))
            .transpose()?
            .unwrap_or_default();
        follow_ups.retain(|moved| moved.follows.is_some());
        for moved in moves.values() {
            for step in self
                .journal
                .chain(moved)?
                .iter()
                .filter(|step| step.id >= moved.id)
            {
                runs.insert(step.run);
                follow_ups.extend(self.journal.follow_ups_of(step)?);
            }
        }
        let runs = runs
            .into_iter()
            .map(|id| self.journal.run(id))
            .collect::<Result<Vec<_>>>()?;
        let moves: Vec<_> = moves.into_values().chain(follow_ups).collect();
        self.journal.begin_undo(
            &runs,
            &moves,
            |moved| rejected.contains(&moved.id),
            undo.edited,
        )?;

        let mut report = self.go_back(&runs)?;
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

    /// The run before `run`, if nothing of that can be undone any more. Only undoing that earlier
    /// run by name makes a plain undo go past.
    fn way_past(&self, run: &Run, report: &Report) -> Result<Option<RunSummary>> {
        if !report.moves.is_empty() {
            self.journal.pass_lost_runs(run)?;
        }
        let gone = report
            .failures
            .iter()
            .filter(|stay| stay.reason == GONE)
            .count();
        if report.failures.is_empty() || self.journal.tally(run)?.standing > gone {
            return Ok(None);
        }
        self.last_run_before(run.id)
    }

    fn select(&self, undo: &Undo) -> Result<Selection> {
        let named = undo.run.as_ref().map(|name| {
            let run = self.journal.run_named(name.trim())?;
            run.ok_or_else(|| Error::Refused(format!("this folder has no run {name}")))
        });
        let named = named.transpose()?;
        let mut selection = Selection::default();
        let chosen = if let Some(id) = undo.move_id {
            let moved = self
                .journal
                .standing_move(id)?
                .filter(|moved| moved.follows.is_none());
            vec![moved.ok_or_else(|| {
                Error::Refused("that move has been taken back already, or never was".into())
            })?]
        } else if undo.files.is_empty() {
            selection.run =
                named.map_or_else(|| self.journal.last_undoable(i64::MAX), |run| Ok(Some(run)))?;
            let moves = selection
                .run
                .as_ref()
                .map(|run| self.journal.moved(run))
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
                for other in self.journal.moved(&self.journal.run(moved.run)?)? {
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
            && self.journal.has_lost_history()?
        {
            let cause = "this folder was filed with a journal that is not in this state folder; set DZ_HOME as it was then";
            return Err(Error::Refused(cause.into()));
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
        let all = self.journal.latest(usize::MAX)?;
        // They are newest first, so the oldest of each chain is left.
        let in_scope = all
            .iter()
            .filter(|moved| run.is_none_or(|run| run.id == moved.run));
        let first: HashMap<_, _> = in_scope.map(|moved| (moved.origin, moved)).collect();
        let mut chosen = Vec::new();
        for name in names {
            let path = self.relative(name);
            let there = self.last_move_of(&path)?.filter(|_| !is_loose(&path));
            let origins = match there {
                Some(moved) => vec![moved.origin],
                None => meant(&path, &all, |moved| (&moved.source, &moved.target))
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
                let paths: BTreeSet<_> = found
                    .iter()
                    .map(|moved| moved.target.display().to_string())
                    .collect();
                let paths = Vec::from_iter(paths).join(", ");
                return Err(Error::Refused(format!(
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
        let (mut finder, mut places) = (Finder::new(self, Effort::Always), Vec::new());
        for moved in moves.values() {
            places.extend(
                finder
                    .find(moved)?
                    .0
                    .filter(|place| !is_loose(place))
                    .map(|place| (place, moved.clone())),
            );
        }
        finder.remember()?;
        let mut going: HashSet<_> = places.iter().map(|(place, _)| place.clone()).collect();
        let mut neighbourhood = Neighbourhood::new(self);
        for (place, moved) in &places {
            let Ok([leader, parts @ ..]) = neighbourhood
                .around(place)
                .map(|neighbours| neighbours.set_of(place))
            else {
                continue;
            };
            let run = self.journal.run(moved.run)?;
            for part in parts.iter().filter(|_| leader == place) {
                let stat = self.disk.look(part).ok().flatten();
                let is_newer =
                    stat.is_some_and(|stat| i128::from(stat.changed) >= run.at.as_nanosecond());
                if !is_newer || !going.insert(part.clone()) {
                    continue;
                }
                let filed = self.last_move_of(part)?.filter(|_| is_loose(&moved.source));
                let first = filed
                    .map(|last| self.journal.standing_move(last.origin))
                    .transpose()?
                    .flatten();
                let companion = first.map_or_else(
                    || {
                        let name = part.file_name().unwrap_or_default().to_string_lossy();
                        let name = name.replacen(
                            &names::split(place).0,
                            &names::split(&moved.source).0,
                            1,
                        );
                        let hash = (!self.host.is_ignored(part))
                            .then(|| self.disk.hash(part).ok())
                            .flatten();
                        let hash = hash.map(|(_, hash)| hash).unwrap_or_default();
                        self.journal
                            .adopt(&run, &folder_of(&moved.source).join(name), part, &hash)
                    },
                    Ok,
                )?;
                moves.insert(companion.id, companion);
            }
        }
        Ok(())
    }
}
