//! Builds a plan. A model only proposes a kind and a title; every path is made here.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};

use crate::{
    Action, Amendment, Condition, FollowUp, Inbox, Item, Loose, Origin, Plan, Proposal, QUARANTINE,
    Result, Risk, Rules, Traits, Verdict,
    decisions::hold_risky,
    disk::folder_of,
    follow_up, guard,
    names::{self, safe},
    naming::Naming,
    rules::TEMP,
    sets,
    targets::Targets,
};

const STALE: SignedDuration = SignedDuration::from_hours(24);

/// Files, each with its proposal if it has one.
pub type Proposed = Vec<(Loose, Option<Proposal>)>;

/// What a plan is made by, beside its files.
pub struct Basis<'a> {
    /// The folder's rules.
    pub rules: &'a Rules,
    /// The [version](crate::Correction::version) of the corrections that the proposals follow.
    pub corrections: String,
    /// It is shown the moves, and gives a risk for each or for none. It can only hold a move, never release one.
    pub gate: &'a mut dyn FnMut(&[Traits]) -> Vec<Risk>,
}

impl Inbox<'_> {
    /// Plans `files`, and saves the plan.
    pub fn plan(&self, files: &Proposed, origin: Origin, basis: Basis) -> Result<Plan> {
        let items = Planner::new(self, basis.rules).items(files.iter(), basis.gate);
        self.save_plan(Plan {
            corrections: basis.corrections,
            ..self.new_plan(items, origin)?
        })
    }

    /// Plans again those files of `plan` that `files` now give another kind, and saves it under its old id.
    pub fn revise(&self, mut plan: Plan, files: &Proposed, basis: Basis) -> Result<Plan> {
        let old: HashMap<_, _> = plan.items.iter().map(|item| (&item.name, item)).collect();
        let is_changed = |file: &Loose, proposal: &Proposal| {
            old.get(&file.name).is_some_and(|item| {
                file.sha256.as_ref() == Some(&item.sha256)
                    && item.category.as_ref() != Some(&proposal.category)
            })
        };
        let leaders = files.iter().filter(|(file, proposal)| {
            proposal
                .as_ref()
                .is_some_and(|proposal| is_changed(file, proposal))
        });
        let leaders: HashSet<_> = leaders.map(|(file, _)| file.name.as_path()).collect();

        let mut planner = Planner::new(self, basis.rules);
        plan.items.retain(|item| !leaders.contains(item.leader()));
        for item in &mut plan.items {
            item.forget_tick();
            let targets = item
                .target
                .iter()
                .chain(item.follow_up.iter().map(|follow_up| &follow_up.target));
            targets.for_each(|target| planner.targets.reserve(target));
        }
        let changed = files
            .iter()
            .filter(|(file, _)| leaders.contains(file.leader()));
        plan.items.extend(planner.items(changed, basis.gate));
        plan.items.append(&mut plan.taken);
        plan.items.sort_by(|a, b| a.name.cmp(&b.name));
        plan.corrections = basis.corrections;
        self.save_plan(plan)
    }

    /// Plans to file the file at `path`, loose or not, and its set, as the user's own `proposal`
    /// says. The move needs no further approval, and undoing it takes back the `amendment`.
    pub fn plan_refiling(
        &self,
        path: &Path,
        proposal: &Proposal,
        rules: &Rules,
        amendment: Option<Amendment>,
    ) -> Result<Plan> {
        let (files, original_name) = (self.scan_set(path)?, self.original_name(path)?);
        let mut set: Vec<_> = files.iter().collect();
        set.sort_by_key(|file| file.leader() != file.name);
        let naming = Naming::new(rules, proposal, &original_name, set[0].modified());
        let mut planner = Planner::new(self, rules);
        let is_in_place = planner.targets.folder(&naming.folder()) == folder_of(path)
            && proposal.category != TEMP;
        let mut items = planner.party(&set, Some((proposal, &naming)));
        share_fate_within_sets(&mut items);
        for item in &mut items {
            item.origin = self.last_move_of(&item.name)?.map(|moved| moved.origin);
            item.amendment = amendment.clone().filter(|_| item.leads());
            if is_in_place {
                item.block("it is in the right folder already".into());
            }
        }
        let mut plan = self.save_plan(self.new_plan(items, Origin::Correction)?)?;
        self.approve(&mut plan, None)?;
        Ok(plan)
    }

    fn new_plan(&self, items: Vec<Item>, origin: Origin) -> Result<Plan> {
        Ok(Plan {
            id: format!("{:08x}", fastrand::u32(..)),
            at: Timestamp::now(),
            origin,
            items,
            corrections: String::new(),
            after_run: Some(self.journal.last_run_id()?),
            taken: Vec::new(),
        })
    }

    fn save_plan(&self, plan: Plan) -> Result<Plan> {
        self.journal.put_plan(&plan)?;
        Ok(self
            .saved_plan(Some(&plan.id))?
            .expect("a named plan is there, or an error"))
    }
}

struct Planner<'a> {
    inbox: &'a Inbox<'a>,
    rules: &'a Rules,
    targets: Targets<'a>,
    now: Timestamp,
}

impl<'a> Planner<'a> {
    fn new(inbox: &'a Inbox<'a>, rules: &'a Rules) -> Self {
        Self {
            inbox,
            rules,
            targets: Targets::new(&inbox.disk),
            now: Timestamp::now(),
        }
    }

    fn items<'f>(
        &mut self,
        files: impl Iterator<Item = &'f (Loose, Option<Proposal>)>,
        gate: impl FnOnce(&[Traits]) -> Vec<Risk>,
    ) -> Vec<Item> {
        let mut parties: BTreeMap<_, Vec<_>> = BTreeMap::new();
        files.for_each(|file| parties.entry(file.0.leader()).or_default().push(file));
        let mut items = Vec::new();
        for (leader, mut members) in parties {
            members.sort_by_key(|(file, _)| file.name != leader);
            let (first, proposal) = members[0];
            let naming = proposal
                .as_ref()
                .map(|proposal| Naming::new(self.rules, proposal, &first.name, first.modified()));
            let set: Vec<_> = members.iter().map(|(file, _)| file).collect();
            items.extend(self.party(&set, proposal.as_ref().zip(naming.as_ref())));
        }
        hold_risky(&mut items, self.now, gate);
        share_fate_within_sets(&mut items);
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items
    }

    /// The items for one file, or for a set with its leader first. A set goes where its leader goes.
    fn party(&mut self, set: &[&Loose], judged: Option<(&Proposal, &Naming)>) -> Vec<Item> {
        let (leader, proposal) = (set[0], judged.map(|(proposal, _)| proposal));
        let is_hindered =
            |file: &&&Loose| matches!(file.condition, Condition::Partial | Condition::Immovable(_));
        let speaker = (set.iter().find(is_hindered))
            .or_else(|| {
                set.iter()
                    .find(|file| file.condition == Condition::Abandoned)
            })
            .unwrap_or(&leader);
        let (action, verdict, reason) = self.decide(speaker, proposal);
        let items = set.iter().map(|file| {
            let reason = match &file.condition {
                Condition::Immovable(own) => own.clone(),
                _ if file.name != speaker.name
                    && (action, verdict) != (Action::Move, Verdict::Allow) =>
                {
                    belongs_with(&speaker.name, &reason)
                }
                _ => reason.clone(),
            };
            Item::new(file, proposal, (action, verdict, reason))
        });
        let mut items: Vec<_> = items.collect();

        let targets = match (action, judged) {
            (Action::Quarantine, _) => {
                let names = set.iter().map(|file| file_name(&file.name));
                names
                    .map(|name| self.targets.claim_or_number(QUARANTINE.as_ref(), name))
                    .collect()
            }
            (Action::Move, Some((proposal, naming))) => {
                items[0].follow_up = self.follow_up(leader, proposal);
                let true_ending = naming
                    .true_ending
                    .filter(|_| set.len() == 1 && leader.joins.is_none());
                items[0].true_ending = true_ending.map(String::from);
                self.filing_targets(set, naming)
            }
            _ => return items,
        };
        let is_program = proposal
            .is_some_and(|proposal| proposal.is_program || proposal.category == "installer");
        for ((item, file), target) in items.iter_mut().zip(set).zip(targets) {
            let objection = guard::objection(&self.inbox.disk, item, &file.stat, &target);
            item.target = Some(target);
            match objection.or_else(|| {
                (is_program && item.leads()).then(|| (Verdict::Review, guard::PROGRAM.into()))
            }) {
                Some((Verdict::Block, reason)) => item.block(reason),
                Some((verdict, reason)) if action == Action::Quarantine => {
                    (item.verdict, item.reason) =
                        (verdict, format!("{}, and {reason}", item.reason))
                }
                Some(objection) => (item.verdict, item.reason) = objection,
                None => {}
            }
        }
        items
    }

    /// The rules that come before the model, and then the model's word.
    fn decide(&self, file: &Loose, proposal: Option<&Proposal>) -> (Action, Verdict, String) {
        use {Action::*, Verdict::*};
        let kind = proposal.map_or(TEMP, |proposal| &proposal.category);
        let is_the_users_word = proposal
            .is_some_and(|proposal| ["rule", "correction"].contains(&proposal.engine.as_str()));
        let looks_temporary = kind == TEMP || names::is_temporary(&file.name) && !is_the_users_word;
        let (action, verdict, reason) = match (&file.condition, proposal) {
            (Condition::Partial, _) => (Skip, Block, guard::PARTIAL),
            (Condition::Immovable(reason), _) => (Skip, Block, reason.as_str()),
            _ if self.rules.leaves(kind) => {
                return (
                    Skip,
                    Allow,
                    format!("your rules leave every {kind} where it is"),
                );
            }
            (Condition::Abandoned, _) => {
                (Quarantine, Review, "its download stopped over 30 days ago")
            }
            (Condition::Empty, _) if self.now.duration_since(file.modified()) < STALE => {
                (Skip, Allow, "it is empty, but less than a day old")
            }
            (Condition::Empty, _) => (Quarantine, Allow, "it is empty, and over a day old"),
            (Condition::Duplicate(keeper), _) => {
                // A copy inside an unpacked archive or a project may be thrown away with it.
                let lasts = file.has_lasting_keeper || self.rules.files_into(folder_of(keeper));
                let reason = format!("it is a duplicate of {}", keeper.display());
                return if lasts && (kind != TEMP || names::is_temporary(&file.name)) {
                    (Quarantine, Allow, reason)
                } else {
                    (Quarantine, Review, format!("{reason}, which may not last"))
                };
            }
            (_, None) => (Skip, Block, "it was not classified"),
            _ if looks_temporary => (
                Quarantine,
                Review,
                "it looks temporary, but has content and no other copy",
            ),
            _ if let Some(leader) = &file.joins => {
                return (Move, Allow, format!("it belongs with {}", leader.display()));
            }
            // By itself it looks damaged, or like nothing at all.
            _ if kind == "other" && sets::is_volume(&file.name) => {
                (Move, Allow, "it is a part of a split archive")
            }
            (
                _,
                Some(Proposal {
                    doubt: Some(doubt), ..
                }),
            ) => (Move, Review, doubt.as_str()),
            (_, Some(proposal)) if proposal.confidence >= guard::LEAST_CONFIDENCE => {
                return (Move, Allow, format!("it is {}", with_article(kind)));
            }
            _ => {
                return (
                    Move,
                    Review,
                    format!("it may be {}, but that is not sure", with_article(kind)),
                );
            }
        };
        (action, verdict, reason.into())
    }

    fn filing_targets(&mut self, set: &[&Loose], naming: &Naming) -> Vec<PathBuf> {
        let joined = set[0].joins.as_deref().map(folder_of);
        let folder = self
            .targets
            .folder(&joined.map_or_else(|| naming.folder(), PathBuf::from));
        let names: Vec<_> = set.iter().map(|file| file_name(&file.name)).collect();
        if names.len() > 1 || joined.is_some() {
            let folder = self.targets.folder_for_set(&folder, &names);
            return names
                .iter()
                .map(|name| self.targets.claim_or_number(&folder, name))
                .collect();
        }
        vec![match naming.new_name() {
            Some((stem, extension)) => self.targets.claim(&folder, &stem, extension),
            None => self.targets.claim_or_number(&folder, naming.old_name()),
        }]
    }

    fn follow_up(&mut self, file: &Loose, proposal: &Proposal) -> Option<FollowUp> {
        let today = TimeZone::system().to_datetime(self.now).date();
        let (occasion, date) = proposal.reminder.filter(|(_, date)| *date > today)?;
        let title = proposal
            .title
            .clone()
            .unwrap_or_else(|| names::split(&file.name).0);
        let folder = self.targets.folder(follow_up::FOLDER.as_ref());
        let target = self
            .targets
            .claim(&folder, &safe(&format!("{date}-{title}")), ".ics");
        Some(FollowUp {
            target,
            occasion,
            date,
            subject: proposal.vendor.clone().unwrap_or(title),
        })
    }
}

fn file_name(path: &Path) -> &Path {
    path.file_name().unwrap_or_default().as_ref()
}

fn belongs_with(other: &Path, reason: &str) -> String {
    format!("it belongs with {}: {reason}", other.display())
}

/// A set moves together or not at all.
fn share_fate_within_sets(items: &mut [Item]) {
    let mut worst: HashMap<PathBuf, Item> = HashMap::new();
    for item in items.iter().filter(|item| item.set.is_some()) {
        if worst
            .get(item.leader())
            .is_none_or(|known| item.verdict > known.verdict)
        {
            worst.insert(item.leader().into(), item.clone());
        }
    }
    for item in items {
        let Some(worst) = worst
            .get(item.leader())
            .filter(|worst| worst.verdict > item.verdict)
        else {
            continue;
        };
        let reason = belongs_with(&worst.name, &worst.reason);
        match worst.verdict {
            Verdict::Block => item.block(reason),
            verdict => (item.verdict, item.reason) = (verdict, reason),
        }
    }
}

fn with_article(kind: &str) -> String {
    match kind {
        "other" => "of no particular kind".into(),
        "calendar" => "a calendar file".into(),
        _ => format!(
            "{} {kind}",
            if kind.starts_with(['a', 'e', 'i', 'o']) {
                "an"
            } else {
                "a"
            }
        ),
    }
}
