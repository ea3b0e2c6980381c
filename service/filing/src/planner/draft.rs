//! Turns proposals into the items of one plan.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use dz_types::{AnyKind, Hash, Kind, Place, Result, Root, name};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};

use super::{naming::Naming, targets::Targets};
use crate::{
    Action, Chooser, Condition, FollowUp, Item, Loose, Proposal, Risk, Rules, Traits, Tree,
    Verdict,
    decision::hold_risky,
    follow_up,
    guard::{self, Guard},
    layout::QUARANTINE,
    plan::EDITED,
    safe_name::safe,
    scan::sets,
    site::Site,
};

const STALE: SignedDuration = SignedDuration::from_hours(24);

/// A plan in the making, which knows the places that it has given out.
pub(super) struct Draft<'a> {
    guard: Guard<'a>,
    rules: &'a Rules,
    tree: Option<&'a Tree>,
    /// The targets that the user gave, by name and content.
    pub(super) edits: HashMap<(PathBuf, Hash), Place>,
    pub(super) targets: Targets<'a>,
    now: Timestamp,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        site: &'a Site<'a>,
        rules: &'a Rules,
        tree: Option<&'a Tree>,
    ) -> Result<Self> {
        let is_at_hand =
            |root: &Root| *root == Root::Inbox || tree.is_some_and(|tree| tree.root == *root);
        let edits = site.journal.edits().all()?.into_iter();
        Ok(Self {
            guard: Guard::new(site),
            rules,
            tree,
            edits: edits
                .filter(|edit| is_at_hand(&edit.target.root))
                .map(|edit| ((edit.name, edit.sha256), edit.target))
                .collect(),
            targets: Targets::new(&site.disk),
            now: Timestamp::now(),
        })
    }

    fn edit(&self, file: &Loose) -> Option<&Place> {
        self.edits.get(&(file.name.clone(), file.sha256?))
    }

    pub(super) fn items<'f>(
        &mut self,
        files: impl Iterator<Item = &'f (Loose, Option<Proposal>)>,
        gate: impl FnOnce(&[Traits]) -> Vec<Risk>,
    ) -> Vec<Item> {
        let mut parties: BTreeMap<_, Vec<_>> = BTreeMap::new();
        files.for_each(|file| parties.entry(file.0.leader()).or_default().push(file));
        let mut parties = Vec::from_iter(parties);
        // No other file may take a name that the user chose.
        parties.sort_by_key(|(_, set)| set.iter().all(|(file, _)| self.edit(file).is_none()));
        let mut items = Vec::new();
        for (leader, mut members) in parties {
            members.sort_by_key(|(file, _)| file.name != leader);
            let (first, proposal) = members[0];
            let naming = proposal.as_ref().map(|proposal| {
                Naming::new(
                    self.rules,
                    self.tree,
                    proposal,
                    &first.name,
                    first.modified(),
                )
            });
            let set: Vec<_> = members.iter().map(|(file, _)| file).collect();
            items.extend(self.party(&set, proposal.as_ref().zip(naming.as_ref())));
        }
        hold_risky(&mut items, self.now, gate);
        share_fate_within_sets(&mut items);
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items
    }

    /// The items for one file, or for a set with its leader first. A set goes where its leader goes.
    pub(super) fn party(
        &mut self,
        set: &[&Loose],
        judged: Option<(&Proposal, &Naming)>,
    ) -> Vec<Item> {
        let (leader, proposal) = (set[0], judged.map(|(proposal, _)| proposal));
        let is_hindered =
            |file: &&&Loose| matches!(file.condition, Condition::Partial | Condition::Immovable(_));
        let speaker = (set.iter().find(is_hindered))
            .or_else(|| {
                set.iter()
                    .find(|file| file.condition == Condition::Abandoned)
            })
            .unwrap_or(&leader);
        let edit = self.edit(leader).filter(|_| judged.is_some()).cloned();
        let destination = judged
            .and_then(|(_, naming)| naming.destination())
            .filter(|_| leader.joins.is_none());
        let (action, verdict, reason) = match (self.decide(speaker, proposal), destination) {
            ((Action::Move | Action::Quarantine, verdict, _), _) if edit.is_some() => {
                (Action::Move, verdict, EDITED.into())
            }
            ((Action::Move, Verdict::Allow, _), Some(it)) => {
                let verdict = if it.is_sure {
                    Verdict::Allow
                } else {
                    Verdict::Review
                };
                (Action::Move, verdict, it.reason.clone())
            }
            (decided, _) => decided,
        };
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
                    .map(|name| self.targets.claim_or_number(&QUARANTINE.into(), name))
                    .collect()
            }
            (Action::Move, Some((proposal, naming))) => {
                items[0].follow_up = self.follow_up(leader, proposal);
                let true_ending = naming
                    .true_ending
                    .filter(|_| set.len() == 1 && leader.joins.is_none());
                items[0].true_ending = true_ending.map(String::from);
                let targets = self.filing_targets(set, naming, edit.as_ref());
                let folder = targets[0].folder();
                let alternatives = (destination.iter().flat_map(|it| &it.alternatives))
                    .filter(|other| other.root == folder.root && **other != folder);
                items[0].alternatives = alternatives.map(|other| other.path.clone()).collect();
                items[0].usual_folder = Some(naming.usual_folder())
                    .filter(|_| destination.is_some() || folder.root != Root::Inbox);
                for item in &mut items {
                    item.keeper = None;
                    item.chooser = match (&edit, destination) {
                        (Some(_), _) => Chooser::User,
                        (_, Some(_)) => Chooser::Examples,
                        _ => Chooser::Rules,
                    };
                }
                targets
            }
            _ => return items,
        };
        let is_program = proposal
            .is_some_and(|proposal| proposal.is_program || proposal.category == Kind::Installer);
        for ((item, file), target) in items.iter_mut().zip(set).zip(targets) {
            let objection = self.guard.objection(item, &file.stat, &target);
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
        let temp = Kind::Temp.into();
        let kind = proposal.map_or(&temp, |proposal| &proposal.category);
        let is_the_users_word = proposal.is_some_and(|proposal| proposal.decider.is_the_user());
        let looks_temporary =
            *kind == Kind::Temp || name::is_temporary(&file.name) && !is_the_users_word;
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
                let lasts = file.has_lasting_keeper || self.rules.files_into(&keeper.folder().path);
                let reason = format!("it is a duplicate of {keeper}");
                return if lasts && (*kind != Kind::Temp || name::is_temporary(&file.name)) {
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
                return (Move, Allow, format!("it belongs with {leader}"));
            }
            // By itself it looks damaged, or like nothing at all.
            _ if *kind == Kind::Other && sets::is_volume(&file.name) => {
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

    fn filing_targets(
        &mut self,
        set: &[&Loose],
        naming: &Naming,
        edit: Option<&Place>,
    ) -> Vec<Place> {
        let beside = edit.or(set[0].joins.as_ref());
        let folder = (self.targets).folder(&beside.map_or_else(|| naming.folder(), Place::folder));
        let names: Vec<_> = set.iter().map(|file| file_name(&file.name)).collect();
        match (edit, naming.new_name()) {
            (Some(edit), _) if set.len() == 1 => {
                vec![self.targets.claim_or_number(&folder, edit.name())]
            }
            _ if set.len() > 1 || beside.is_some() => self.targets.claim_for_set(&folder, &names),
            (_, Some((stem, extension))) => vec![self.targets.claim(&folder, &stem, extension)],
            (_, None) => vec![self.targets.claim_or_number(&folder, naming.old_name())],
        }
    }

    fn follow_up(&mut self, file: &Loose, proposal: &Proposal) -> Option<FollowUp> {
        let today = TimeZone::system().to_datetime(self.now).date();
        let (occasion, date) = proposal.reminder.filter(|(_, date)| *date >= today)?;
        let title = proposal
            .title
            .clone()
            .unwrap_or_else(|| name::split(&file.name).0);
        let folder = self.targets.folder(&follow_up::FOLDER.into());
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
pub(super) fn share_fate_within_sets(items: &mut [Item]) {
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

fn with_article(kind: &AnyKind) -> String {
    match kind.built_in() {
        Some(Kind::Other) => "of no particular kind".into(),
        Some(Kind::Calendar) => "a calendar file".into(),
        _ => format!(
            "{} {kind}",
            if kind.as_str().starts_with(['a', 'e', 'i', 'o']) {
                "an"
            } else {
                "a"
            }
        ),
    }
}
