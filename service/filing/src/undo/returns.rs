//! Puts files back, by the same steps that moved them.

use std::collections::{BTreeSet, HashMap, HashSet};

use dz_types::{Place, Result};

use crate::{
    Effort, Notice, Report, Residents,
    guard::{self, Guard},
    journal::{Move, Outcome, Purpose, Run},
    mover::{BATCH, Mover, Prepared, Transfer, all_or_none},
    report::{EDITED, GONE, IGNORED, UNCHECKED, unreadable},
    scan::{Neighbourhood, sets::Groups},
    site::Site,
    whereabouts::Finder,
};

/// A move to take back, with where its file is.
type Located<'a> = (&'a Move, Place);

/// Does the returns that the journal has been told of.
pub(crate) struct Returner<'a> {
    site: &'a Site<'a>,
}

impl<'a> Returner<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// Does what the journal says is still to be put back in `runs`.
    pub(crate) fn go_back(&self, runs: &[Run]) -> Result<Report> {
        let mut report = Report {
            run: runs.first().map(|run| run.name.clone()),
            is_undo: true,
            ..Report::default()
        };
        let (mut files, mut follow_ups, mut chains) = (Vec::new(), Vec::new(), HashSet::new());
        for run in runs {
            for moved in self.site.journal.moves().returning(run)? {
                if moved.follows.is_some() {
                    follow_ups.push(moved);
                } else if chains.insert(moved.origin) {
                    // The earliest move of a file takes its later ones back with it.
                    files.push(moved);
                }
            }
        }
        let returned = self.return_all(&files, &mut report)?;
        // The reminder of a document that stays filed stays too.
        let mut orphaned = Vec::new();
        for follow_up in follow_ups {
            let document = self
                .site
                .journal
                .moves()
                .get(follow_up.follows.unwrap_or_default())?;
            orphaned.extend(document.is_none().then_some(follow_up));
        }
        self.return_all(&orphaned, &mut report)?;

        let loose = returned
            .iter()
            .filter(|moved| moved.source.is_loose())
            .map(|moved| moved.source.path.clone());
        Residents::new(self.site).keep(&loose.collect::<Vec<_>>())?;
        for moved in returned {
            let mut is_withdrawn = false;
            for amendment in moved.item()?.into_iter().flat_map(|item| item.amendments) {
                is_withdrawn |= self.site.journal.corrections().withdraw(&amendment)?;
            }
            if is_withdrawn {
                report
                    .remarks
                    .push(format!("Your correction of {} is withdrawn.", moved.source));
            }
        }
        self.close(runs).map(|()| report)
    }

    /// Returns these `follow_ups` alone. If that is interrupted, the rest of them stay.
    pub(super) fn take_back(&self, follow_ups: &[Move]) -> Result<()> {
        let (journal, ids) = (
            &self.site.journal,
            BTreeSet::from_iter(follow_ups.iter().map(|it| it.run)),
        );
        let runs = ids
            .into_iter()
            .map(|id| journal.runs().get(id))
            .collect::<Result<Vec<_>>>()?;
        journal
            .runs()
            .begin_undo(&runs, follow_ups.iter().map(|it| (it.id, false)), false)?;
        self.return_all(follow_ups, &mut Report::default())?;
        self.close(&runs)
    }

    fn close(&self, runs: &[Run]) -> Result<()> {
        for run in runs.iter().rev() {
            self.site.journal.runs().give_up(run, false)?;
            Mover::new(self.site).close(run)?;
        }
        Ok(())
    }

    /// Gives the moves whose files it put back.
    fn return_all<'m>(&self, moves: &'m [Move], report: &mut Report) -> Result<Vec<&'m Move>> {
        let (mut finder, mut settled, mut due) =
            (Finder::new(self.site, Effort::Once), Vec::new(), Vec::new());
        self.site.journal.read(|| {
            for moved in moves {
                let result = match finder.find(moved)? {
                    (Some(place), _) if place.is_loose() => {
                        report.remarks.push(format!("{place} was back already."));
                        Ok(())
                    }
                    (Some(place), _) => {
                        due.push((moved, place));
                        continue;
                    }
                    // The user has thrown it away.
                    (None, _) if moved.follows.is_some() => Ok(()),
                    (None, last_seen) => {
                        report.add(moved, &last_seen, Err(GONE.into()));
                        Err(GONE.into())
                    }
                };
                settled.push(Outcome::new(moved.id, Purpose::Return, result));
            }
            Ok(())
        })?;
        finder.remember()?;
        if !settled.is_empty() {
            self.site.journal.intents().conclude(&settled)?;
        }

        let mut neighbourhood = Neighbourhood::new(self.site);
        let (sets, mut returned) = (into_sets(due, &mut neighbourhood)?, Vec::new());
        for (number, batch) in sets.chunks(BATCH).enumerate() {
            self.site
                .host
                .tell(Notice::Progress(number * BATCH, sets.len()));
            let prepared = batch
                .iter()
                .map(|set| self.prepare_set_back(set, &mut neighbourhood));
            let outcomes = Mover::new(self.site)
                .carry_sets(Purpose::Return, prepared.collect())?
                .into_iter();
            let mut results: HashMap<_, _> = outcomes
                .map(|outcome| (outcome.move_id, outcome.result))
                .collect();
            for (moved, place) in batch.iter().flatten() {
                if let Some(result) = results.remove(&moved.id) {
                    returned.extend(result.is_ok().then_some(*moved));
                    report.add(moved, place, result);
                }
            }
        }
        self.site
            .host
            .tell(Notice::Progress(sets.len(), sets.len()));
        Ok(returned)
    }

    fn prepare_set_back(
        &self,
        set: &[Located],
        neighbourhood: &mut Neighbourhood,
    ) -> Vec<Prepared> {
        let prepare =
            |(moved, place): &Located| (moved.id, self.prepare_return(moved, place, neighbourhood));
        let mut prepared: Vec<_> = set.iter().map(prepare).collect();
        all_or_none(&mut prepared, |position| &set[position].1);
        prepared
    }

    fn prepare_return(
        &self,
        moved: &Move,
        place: &Place,
        neighbourhood: &mut Neighbourhood,
    ) -> Result<Transfer, String> {
        if self.site.is_ignored(place) {
            return Err(IGNORED.into());
        }
        let seen = self
            .site
            .disk
            .look(place)
            .map_err(unreadable)?
            .ok_or(GONE)?;
        let neighbours = neighbourhood
            .around(place)
            .map_err(|error| error.to_string())?;
        // A quarantined download was not finished, and never will be.
        let wait = neighbours
            .wait(&place.path, 1)
            .filter(|reason| *reason != guard::PARTIAL);
        if let Some(reason) = guard::immovable(&seen).or(wait) {
            return Err(reason.into());
        }
        let (stat, hash) = self.site.disk.hash(place).map_err(unreadable)?;
        if Some(hash) != moved.sha256 && !moved.return_edited {
            return Err(moved.sha256.map_or(UNCHECKED, |_| EDITED).into());
        }
        let obstacle = Guard::new(self.site).obstacle(&moved.source);
        obstacle.map_err(unreadable)?.map_or(Ok(()), Err)?;
        let ends = (place, &moved.source);
        let mut transfer = Transfer::new(moved.id, Purpose::Return, ends, (stat, hash));
        transfer.original.clone_from(&moved.aside);
        Ok(transfer)
    }
}

/// Files are a set if they moved as one, or lie together as one now.
fn into_sets<'m>(
    files: Vec<Located<'m>>,
    neighbourhood: &mut Neighbourhood,
) -> Result<Vec<Vec<Located<'m>>>> {
    let (mut groups, mut firsts) = (Groups::new(files.len()), HashMap::new());
    for (at, (moved, place)) in files.iter().enumerate() {
        let then = moved
            .item()?
            .and_then(|item| item.set)
            .map(|leader| (Some(moved.run), Place::from(&leader)));
        let now = neighbourhood
            .around(place)
            .ok()
            .and_then(|neighbours| Some(place.root.join(neighbours.set_of(&place.path).first()?)));
        for key in then.into_iter().chain(now.map(|leader| (None, leader))) {
            groups.join(at, *firsts.entry(key).or_insert(at));
        }
    }
    let lists = groups.into_lists().into_iter();
    Ok(lists
        .map(|list| list.into_iter().map(|at| files[at].clone()).collect())
        .collect())
}
