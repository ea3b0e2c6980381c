//! Carries out a plan, and finishes a run or an undo that was interrupted.

use std::collections::{HashMap, HashSet};

use dz_os::Open;
use dz_types::Result;

use crate::{
    Item, Notice, Plans, Report, Stay, Verdict,
    guard::Guard,
    journal::{Move, Purpose, Run, State},
    mover::{BATCH, Mover, Prepared, Transfer, all_or_none},
    report::{GONE, IGNORED, unreadable},
    scan::{Hasher, Neighbourhood, Neighbours},
    site::Site,
    undo::Returner,
};

type Preparation = Result<Transfer, String>;

/// Carries out the plans of one folder.
pub struct Runner<'a> {
    site: &'a Site<'a>,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// Moves the files of the saved plan `id` that are allowed or approved, and `wanted` with all
    /// their set. Each is judged again. What an interrupted run or undo had left to do is given up.
    pub fn run(&self, id: &str, wanted: impl Fn(&Item) -> bool) -> Result<Report> {
        self.give_up_unfinished()?;
        let items = Plans::new(self.site).named(id)?.items;
        let staying = items
            .iter()
            .filter(|item| !item.is_ready() || !wanted(item));
        let staying: HashSet<_> = staying.map(Item::leader).collect();
        let (stayed, mut going): (Vec<_>, Vec<_>) = items
            .iter()
            .partition(|item| staying.contains(item.leader()));
        // Duplicates go while the copy that stays is still where the plan saw it. Sets stay together.
        going.sort_by_key(|item| (item.keeper.is_none(), item.leader()));
        let mut report = match going[..] {
            [] => Report::default(),
            _ => self.go_on(&self.site.journal.runs().begin(id, &going)?)?,
        };
        let stay = |item: &Item| {
            Stay::new(
                &item.name,
                if item.is_ready() {
                    "it was left out"
                } else {
                    &item.reason
                },
            )
        };
        report.stayed = stayed.into_iter().map(stay).collect();
        Ok(report)
    }

    /// Finishes each run or undo that was interrupted, as part of the same run.
    pub fn finish(&self) -> Result<Vec<Report>> {
        let unfinished = self.site.journal.runs().unfinished()?.into_iter();
        let (running, undoing): (Vec<_>, Vec<_>) =
            unfinished.partition(|run| run.state == State::Running);
        let undone = (!undoing.is_empty()).then(|| Returner::new(self.site).go_back(&undoing));
        undone
            .into_iter()
            .chain(running.iter().map(|run| self.go_on(run)))
            .collect()
    }

    fn give_up_unfinished(&self) -> Result<()> {
        let unfinished = self.site.journal.runs().unfinished()?;
        unfinished
            .iter()
            .try_for_each(|run| self.site.journal.runs().give_up(run, true))?;
        for (loose, filed) in self.finish()?.iter().flat_map(|report| &report.moves) {
            self.site.note(format!(
                "Reunited a set that an interruption had parted: {} and {}.",
                loose.display(),
                filed.display()
            ));
        }
        Ok(())
    }

    fn go_on(&self, run: &Run) -> Result<Report> {
        let mut report = Report {
            run: Some(run.name.clone()),
            ..Report::default()
        };
        let (mut files, mut follow_ups) = (Vec::new(), Vec::new());
        for planned in self.site.journal.moves().planned(run)? {
            match planned.item()? {
                Some(item) => files.push((planned, item)),
                None => follow_ups.push(planned),
            }
        }

        let sets: Vec<_> = files
            .chunk_by(|(_, a), (_, b)| a.set.is_some() && a.set == b.set)
            .collect();
        let mut neighbourhood = Neighbourhood::new(self.site);
        for (number, batch) in sets.chunks(BATCH).enumerate() {
            self.site
                .host
                .tell(Notice::Progress(number * BATCH, sets.len()));
            let mut prepared = Vec::new();
            for set in batch {
                prepared.push(self.prepare_set(set, neighbourhood.around(&set[0].0.source)?));
            }
            let moves = batch.iter().copied().flatten().map(|(planned, _)| planned);
            self.carry_forth(moves, prepared, &mut report)?;
        }
        self.site
            .host
            .tell(Notice::Progress(sets.len(), sets.len()));

        if !follow_ups.is_empty() {
            let moved: HashSet<_> = self
                .site
                .journal
                .moves()
                .moved(run)?
                .iter()
                .map(|moved| Some(moved.id))
                .collect();
            follow_ups.retain(|follow_up| moved.contains(&follow_up.follows));
            for batch in follow_ups.chunks(BATCH) {
                let prepared = batch
                    .iter()
                    .map(|follow_up| vec![(follow_up.id, self.prepare_follow_up(follow_up))]);
                self.carry_forth(batch.iter(), prepared.collect(), &mut report)?;
            }
            self.site.journal.runs().give_up(run, false)?;
        }
        Mover::new(self.site).close(run)?;
        Ok(report)
    }

    fn carry_forth<'m>(
        &self,
        moves: impl Iterator<Item = &'m Move>,
        sets: Vec<Vec<Prepared>>,
        report: &mut Report,
    ) -> Result<()> {
        let outcomes = Mover::new(self.site)
            .carry_sets(Purpose::Move, sets)?
            .into_iter();
        let mut results: HashMap<_, _> = outcomes
            .map(|outcome| (outcome.move_id, outcome.result))
            .collect();
        for moved in moves {
            if let Some(result) = results.remove(&moved.id) {
                report.add(moved, &moved.target, result);
            }
        }
        Ok(())
    }

    fn prepare_set(&self, set: &[(Move, Item)], neighbours: &Neighbours) -> Vec<Prepared> {
        let planned: HashSet<_> = set
            .iter()
            .map(|(planned, _)| &planned.source.path)
            .collect();
        let prepare = |(moved, item): &(Move, Item)| {
            let newcomer = neighbours
                .set_of(&moved.source.path)
                .iter()
                .find(|other| !planned.contains(other));
            match (neighbours.wait(&moved.source.path, item.size), newcomer) {
                _ if self.site.is_ignored(&moved.source) => Err(IGNORED.into()),
                (Some(reason), _) => Err(reason.into()),
                (_, Some(other)) => Err(format!(
                    "it belongs with {}, which is not in this plan",
                    other.display()
                )),
                _ => self.prepare(moved, item),
            }
        };
        let mut prepared: Vec<_> = set.iter().map(|file| (file.0.id, prepare(file))).collect();
        all_or_none(&mut prepared, |position| &set[position].0.source);
        prepared
    }

    fn prepare(&self, planned: &Move, item: &Item) -> Preparation {
        let seen = self
            .site
            .disk
            .look(&planned.source)
            .map_err(unreadable)?
            .ok_or(GONE)?;
        match Guard::new(self.site).objection(item, &seen, &planned.target) {
            Some((Verdict::Review, _)) if item.approved => {}
            Some((_, reason)) => return Err(reason),
            None => {}
        }
        let (stat, hash) = self.site.disk.hash(&planned.source).map_err(unreadable)?;
        // An empty file is only known to be stale by its time.
        if Some(hash) != planned.sha256
            || !stat.is_as(&seen)
            || item.size == 0 && item.set.is_none() && stat.modified != item.modified
        {
            return Err("it changed after the preview".into());
        }
        if let Some(keeper) = &item.keeper
            && (self.site.is_ignored(keeper)
                || Hasher::afresh(self.site).hash_if_lasting(keeper) != Some(hash))
        {
            return Err(format!("it is no longer a duplicate of {keeper}"));
        }
        Ok(Transfer::new(
            planned.id,
            Purpose::Move,
            (&planned.source, &planned.target),
            (stat, hash),
        ))
    }

    /// A follow-up is written whole in dz's own folder, and then moved like any file.
    fn prepare_follow_up(&self, planned: &Move) -> Preparation {
        let write = || {
            self.site.disk.write(
                &planned.source,
                planned.content.as_deref().unwrap_or_default().as_bytes(),
                Open::Replace,
            )?;
            self.site.disk.hash(&planned.source)
        };
        if let Some(obstacle) = Guard::new(self.site)
            .obstacle(&planned.target)
            .map_err(unreadable)?
        {
            return Err(obstacle);
        }
        let content = write().map_err(|error| format!("it cannot be written: {error}"))?;
        Ok(Transfer::new(
            planned.id,
            Purpose::Move,
            (&planned.source, &planned.target),
            content,
        ))
    }
}
