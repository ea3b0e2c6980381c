//! What the user says about the files of a saved plan.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use dz_types::{Cause, Result};

use crate::{Action, Item, Plan, Residents, Verdict, plan::meant, site::Site};

/// The saved plans of one folder.
pub struct Plans<'a> {
    site: &'a Site<'a>,
}

impl<'a> Plans<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// The plan called `id`. An altered plan is an error.
    pub fn named(&self, id: &str) -> Result<Plan> {
        let plan = self.site.journal.plans().get(Some(id))?;
        self.with_ticks(plan.ok_or_else(|| {
            Cause::Plan.error(format!("this folder has no plan {id}; make a new one"))
        })?)
    }

    /// The user's latest plan, likewise.
    pub fn latest(&self) -> Result<Option<Plan>> {
        self.site
            .journal
            .plans()
            .get(None)?
            .map(|plan| self.with_ticks(plan))
            .transpose()
    }

    /// Saves `plan`, new or changed, and gives it as it then stands.
    pub(crate) fn save(&self, mut plan: Plan) -> Result<Plan> {
        plan.items.iter_mut().for_each(Item::forget_tick);
        plan.items.append(&mut plan.taken);
        plan.items.sort_by(|a, b| a.name.cmp(&b.name));
        self.site.journal.plans().put(&plan)?;
        self.named(&plan.id)
    }

    fn with_ticks(&self, mut plan: Plan) -> Result<Plan> {
        let unticked = Residents::new(self.site).unticked()?;
        let items = plan
            .items
            .iter()
            .filter(|item| unticked.contains(&item.name));
        let sets: HashSet<_> = items.map(|item| item.leader().to_owned()).collect();
        let items = plan
            .items
            .iter_mut()
            .filter(|item| sets.contains(item.leader()));
        items.for_each(Item::untick);
        Ok(plan)
    }

    /// The leaders of the files of `plan` that the user means by `names`, which must all be in it.
    pub fn leaders_named(&self, plan: &Plan, names: &[PathBuf]) -> Result<HashSet<PathBuf>> {
        let by_id = plan
            .items
            .iter()
            .chain(&plan.taken)
            .filter(|_| !names.is_empty());
        let by_id: HashMap<_, _> = by_id.map(|item| (PathBuf::from(item.id()), item)).collect();
        let mut leaders = HashSet::new();
        for name in names {
            let among = |items| {
                meant(&self.site.relative(name), items, |item: &Item| {
                    (
                        &item.name,
                        item.target
                            .as_ref()
                            .map_or(&item.name, |target| &target.path),
                    )
                })
            };
            let mut found = by_id
                .get(name)
                .map_or_else(|| among(&plan.items), |item| vec![*item]);
            if found.is_empty() {
                found = among(&plan.taken);
            }
            // A file's own name outranks another's new one.
            if found.iter().any(|item| item.name == *name) {
                found.retain(|item| item.name == *name);
            }
            let [item] = found[..] else {
                let name = name.display();
                return Err(Cause::Refused.error(match found.len() {
                    0 => format!("the plan has no file {name}"),
                    _ => format!(
                        "several files of the plan fit {name}; give the old name, or its id"
                    ),
                }));
            };
            leaders.insert(item.leader().to_owned());
        }
        Ok(leaders)
    }

    /// Approves the held files of `plan` that are `named`, or all of them, each with its set.
    /// Gives the items that were approved.
    pub fn approve(&self, plan: &mut Plan, named: Option<&[PathBuf]>) -> Result<Vec<Item>> {
        let leaders = named
            .map(|names| self.leaders_named(plan, names))
            .transpose()?;
        let is_named = |item: &Item| {
            leaders
                .as_ref()
                .is_some_and(|leaders| leaders.contains(item.leader()))
        };
        if let Some(item) = plan
            .items
            .iter()
            .find(|item| is_named(item) && item.action == Action::Skip)
        {
            return Err(Cause::Refused.error(format!(
                "{} cannot be approved: {}",
                item.name.display(),
                item.reason
            )));
        }
        let held = plan
            .items
            .iter_mut()
            .filter(|item| item.is_held() && (named.is_none() || is_named(item)));
        let mut approved: Vec<_> = held.collect();
        let unticked = approved.iter().filter(|item| item.is_unticked());
        Residents::new(self.site)
            .set_unticked(&unticked.map(|item| item.name.as_path()).collect(), false)?;
        for item in &mut approved {
            item.forget_tick();
            item.approved = item.verdict == Verdict::Review;
        }
        let approved: Vec<_> = approved.into_iter().map(|item| item.clone()).collect();
        let held: Vec<_> = approved
            .iter()
            .filter(|item| item.approved)
            .cloned()
            .collect();
        self.site.journal.plans().set_approved(&held, true)?;
        Ok(approved)
    }

    /// Holds the `named` files of `plan` back, each with its set, until they are approved. That
    /// lasts through later plans, and binds watchers too.
    pub fn untick(&self, plan: &Plan, named: &[PathBuf]) -> Result<()> {
        let leaders = self.leaders_named(plan, named)?;
        let items = plan
            .items
            .iter()
            .filter(|item| leaders.contains(item.leader()));
        let items: Vec<_> = items.cloned().collect();
        self.site.journal.plans().set_approved(&items, false)?;
        let free = items.iter().filter(|item| item.verdict == Verdict::Allow);
        let names: HashSet<&Path> = free.map(|item| item.name.as_path()).collect();
        Residents::new(self.site).set_unticked(&names, true)
    }
}
