//! Builds a plan. A model only proposes a kind and a title; every path is made here.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};

use crate::{
    Action, Condition, FollowUp, Inbox, Item, Loose, Occasion, Origin, Plan, QUARANTINE, Result,
    Risk, Rules, Traits, Verdict,
    decisions::hold_risky,
    follow_up, guard,
    names::{self, safe},
    rules::{Fields, TEMP},
    targets::Targets,
};

const STALE: SignedDuration = SignedDuration::from_hours(24);

/// What a classifier says about a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Proposal {
    /// Its kind.
    pub category: String,
    /// How sure that is, from 0 to 1.
    pub confidence: f32,
    /// What decided it.
    pub engine: String,
    /// A title to name it by. With none it keeps its name.
    pub title: Option<String>,
    /// Its own date.
    pub date: Option<Date>,
    /// The business that it comes from.
    pub vendor: Option<String>,
    /// What its bytes are, such as `pdf`.
    pub file_type: String,
    /// Whether its bytes are a program or an installer.
    pub is_program: bool,
    /// A reason to ask the user first, whatever the confidence.
    pub doubt: Option<String>,
    /// A date to be reminded of.
    pub reminder: Option<(Occasion, Date)>,
}

impl Inbox<'_> {
    /// Plans `files`, each with its proposal if it has one, and saves the plan. `gate` is shown the
    /// moves, and gives a risk for each or for none. It can only hold a move, never release one.
    pub fn plan(
        &self,
        files: &[(Loose, Option<Proposal>)],
        rules: &Rules,
        origin: Origin,
        gate: impl FnOnce(&[Traits]) -> Vec<Risk>,
    ) -> Result<Plan> {
        let mut planner = Planner::new(self, rules)?;
        let proposals: HashMap<_, _> = files
            .iter()
            .map(|(file, proposal)| (&file.name, (file, proposal.as_ref())))
            .collect();
        let mut items = Vec::new();
        for (file, proposal) in files {
            // A set goes where its first file goes.
            let (leader, proposal) = file
                .set
                .as_ref()
                .and_then(|set| proposals.get(set))
                .copied()
                .unwrap_or((file, proposal.as_ref()));
            items.push(planner.item(file, leader, proposal));
        }
        hold_risky(&mut items, planner.now, gate);
        share_fate_within_sets(&mut items);
        self.save_plan(items, origin)
    }

    /// Plans to file the one file at `path`, loose or not, as the user's own `proposal` says.
    /// The move needs no further approval.
    pub fn plan_refiling(&self, path: &Path, proposal: &Proposal, rules: &Rules) -> Result<Plan> {
        let file = self.scan_one(path)?;
        let as_it_came = Loose {
            name: self.original_name(path)?,
            ..file.clone()
        };
        let mut item = Planner::new(self, rules)?.item(&file, &as_it_came, Some(proposal));
        if item
            .target
            .as_ref()
            .is_some_and(|target| target.parent() == path.parent())
        {
            item = Item {
                verdict: Verdict::Allow,
                ..block(item, "it is in the right folder already".into())
            };
        }
        let mut plan = self.save_plan(vec![item], Origin::Correction)?;
        self.approve(&mut plan, None)?;
        Ok(plan)
    }

    fn save_plan(&self, items: Vec<Item>, origin: Origin) -> Result<Plan> {
        let id = format!("{:08x}", fastrand::u32(..));
        self.journal.put_plan(&Plan {
            id: id.clone(),
            at: Timestamp::now(),
            origin,
            items,
        })?;
        Ok(self
            .saved_plan(Some(&id))?
            .expect("a named plan is there, or an error"))
    }
}

struct Planner<'a> {
    inbox: &'a Inbox<'a>,
    rules: &'a Rules,
    targets: Targets<'a>,
    now: Timestamp,
    zone: TimeZone,
    is_downloading: bool,
    /// The hashes of all that dz has moved.
    filed: HashSet<String>,
}

impl<'a> Planner<'a> {
    fn new(inbox: &'a Inbox<'a>, rules: &'a Rules) -> Result<Self> {
        Ok(Self {
            inbox,
            rules,
            targets: Targets::new(&inbox.disk),
            now: Timestamp::now(),
            zone: TimeZone::system(),
            is_downloading: inbox.has_partial_download()?,
            filed: inbox
                .journal
                .moved(None)?
                .into_iter()
                .map(|moved| moved.sha256)
                .collect(),
        })
    }

    fn item(&mut self, file: &Loose, leader: &Loose, proposal: Option<&Proposal>) -> Item {
        let (action, verdict, reason) = self.decide(file, proposal);
        let mut item = Item {
            name: file.name.clone(),
            action,
            verdict,
            reason,
            target: None,
            category: proposal.map(|proposal| proposal.category.clone()),
            confidence: proposal.map(|proposal| proposal.confidence),
            engine: proposal.map(|proposal| proposal.engine.clone()),
            date: proposal.and_then(|proposal| proposal.date),
            follow_up: None,
            approved: false,
            undo_risk: None,
            file_type: proposal.map(|proposal| proposal.file_type.clone()),
            sha256: file.sha256.clone().unwrap_or_default(),
            size: file.stat.size,
            modified: file.stat.modified,
            keeper: if let Condition::Duplicate(keeper) = &file.condition {
                Some(keeper.clone())
            } else {
                None
            },
            set: file.set.clone(),
        };
        let target = match (action, proposal) {
            (Action::Quarantine, _) => Some(self.quarantine_target(&file.name)),
            (Action::Move, Some(proposal)) => self.filing_target(file, leader, proposal),
            _ => return item,
        };
        let objection = match &target {
            Some(target) => {
                guard::objection(&self.inbox.disk, &file.name, &file.stat, action, target)
            }
            None => Some((
                Verdict::Block,
                "it must keep its name, which is taken".into(),
            )),
        };
        let is_program = proposal
            .is_some_and(|proposal| proposal.is_program || proposal.category == "installer");
        match objection.or_else(|| is_program.then(|| (Verdict::Review, guard::PROGRAM.into()))) {
            Some((Verdict::Block, reason)) => return block(item, reason),
            Some((verdict, reason)) if action == Action::Quarantine => {
                (item.verdict, item.reason) = (verdict, format!("{}, and {reason}", item.reason))
            }
            Some(objection) => (item.verdict, item.reason) = objection,
            None => {}
        }
        item.follow_up = proposal
            .filter(|_| action == Action::Move && file.name == leader.name)
            .and_then(|proposal| self.follow_up(file, proposal));
        Item { target, ..item }
    }

    /// The rules that come before the model, and then the model's word.
    fn decide(&self, file: &Loose, proposal: Option<&Proposal>) -> (Action, Verdict, String) {
        use {Action::*, Verdict::*};
        let kind = proposal.map_or(TEMP, |proposal| &proposal.category);
        match (&file.condition, proposal) {
            (Condition::Partial, _) => (Skip, Block, "it is a download in progress".into()),
            (Condition::Immovable(reason), _) => (Skip, Block, reason.clone()),
            _ if self.rules.leaves(kind) => (
                Skip,
                Allow,
                format!("your rules leave every {kind} where it is"),
            ),
            (Condition::Empty, _) if self.is_downloading => (Skip, Block, guard::STAND_IN.into()),
            (Condition::Empty, _) if self.now.duration_since(file.modified()) < STALE => {
                (Skip, Allow, "it is empty, but less than a day old".into())
            }
            (Condition::Empty, _) => (Quarantine, Allow, "it is empty, and over a day old".into()),
            (Condition::Duplicate(keeper), _) => {
                // A copy inside an unpacked archive or a project may be thrown away with it.
                let is_kept = keeper.iter().count() == 1
                    || self.rules.files_into(keeper)
                    || file
                        .sha256
                        .as_ref()
                        .is_some_and(|hash| self.filed.contains(hash));
                (
                    Quarantine,
                    if is_kept { Allow } else { Review },
                    format!("it is a duplicate of {}", keeper.display()),
                )
            }
            (_, None) => (Skip, Block, "it was not classified".into()),
            (_, Some(proposal))
                if kind == TEMP
                    || names::is_temporary(&file.name)
                        && !["rule", "correction"].contains(&proposal.engine.as_str()) =>
            {
                (
                    Quarantine,
                    Review,
                    "it looks temporary, but has content and no other copy".into(),
                )
            }
            (
                _,
                Some(Proposal {
                    doubt: Some(doubt), ..
                }),
            ) => (Move, Review, doubt.clone()),
            (_, Some(proposal)) if proposal.confidence >= guard::LEAST_CONFIDENCE => {
                (Move, Allow, format!("it is {}", with_article(kind)))
            }
            _ => (
                Move,
                Review,
                format!("it may be {}, but that is not sure", with_article(kind)),
            ),
        }
    }

    fn quarantine_target(&mut self, name: &Path) -> PathBuf {
        let (stem, extension) = names::split(name);
        let exact = self.targets.claim_exactly(QUARANTINE.as_ref(), name);
        exact.unwrap_or_else(|| {
            self.targets
                .claim(QUARANTINE.as_ref(), &or_unnamed(safe(&stem)), &extension)
        })
    }

    fn filing_target(
        &mut self,
        file: &Loose,
        leader: &Loose,
        proposal: &Proposal,
    ) -> Option<PathBuf> {
        let (original, extension) = names::split(&leader.name);
        let fields = Fields {
            date: proposal.date,
            modified: self.zone.to_datetime(leader.modified()).date(),
            title: proposal.title.as_deref().unwrap_or(&original),
            category: &proposal.category,
            original: &original,
            vendor: proposal.vendor.as_deref().unwrap_or_default(),
        };
        let rule = self.rules.rule(&proposal.category);
        let parts: Vec<_> = rule
            .folder
            .iter()
            .map(|part| part.fill(&fields))
            .filter(|part| !part.is_empty())
            .collect();
        let folder = self.targets.folder(
            if parts.is_empty() {
                "Other".into()
            } else {
                parts.join("/")
            }
            .as_ref(),
        );
        if file.set.is_some() {
            return self.targets.claim_exactly(&folder, &file.name);
        }
        let names = [rule.name.fill(&fields), safe(fields.title), safe(&original)];
        let mut stem = or_unnamed(
            names
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or_default(),
        );
        // A file with no extension must not gain one from a dot in its title.
        if extension.is_empty() && !names::split(stem.as_ref()).1.is_empty() {
            stem = stem.replace('.', "-");
        }
        Some(self.targets.claim(&folder, &stem, &extension))
    }

    fn follow_up(&mut self, file: &Loose, proposal: &Proposal) -> Option<FollowUp> {
        let (occasion, date) = proposal
            .reminder
            .filter(|(_, date)| *date > self.zone.to_datetime(self.now).date())?;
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

fn block(item: Item, reason: String) -> Item {
    Item {
        action: Action::Skip,
        verdict: Verdict::Block,
        reason,
        target: None,
        follow_up: None,
        ..item
    }
}

/// A set moves together or not at all.
fn share_fate_within_sets(items: &mut [Item]) {
    let mut worst: HashMap<PathBuf, Item> = HashMap::new();
    let weight = |item: &Item| (item.action != Action::Move, item.verdict);
    for item in items.iter() {
        let Some(set) = &item.set else { continue };
        if worst
            .get(set)
            .is_none_or(|known| weight(item) > weight(known))
        {
            worst.insert(set.clone(), item.clone());
        }
    }
    for item in items {
        let Some(worst) = item
            .set
            .as_ref()
            .map(|set| &worst[set])
            .filter(|worst| weight(worst) > weight(item))
        else {
            continue;
        };
        let reason = format!("it belongs with {}: {}", worst.name.display(), worst.reason);
        match worst.action {
            Action::Move => (item.verdict, item.reason) = (worst.verdict, reason),
            _ => *item = block(item.clone(), reason),
        }
    }
}

fn or_unnamed(stem: String) -> String {
    if stem.is_empty() {
        "unnamed".into()
    } else {
        stem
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
