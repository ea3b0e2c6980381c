//! What the user says about the files of a saved plan.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use crate::{Action, Error, Inbox, Item, Plan, Result, Verdict, plan::meant};

impl Inbox<'_> {
    /// The plan called `id`, or else the user's latest. An altered plan is an error.
    pub fn saved_plan(&self, id: Option<&str>) -> Result<Option<Plan>> {
        let Some(mut plan) = self.journal.plan(id)? else {
            return id.map_or(Ok(None), |id| {
                Err(Error::Plan(format!(
                    "this folder has no plan {id}; make a new one"
                )))
            });
        };
        let unticked = self.residents().unticked()?;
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
        Ok(Some(plan))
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
                meant(&self.relative(name), items, |item: &Item| {
                    (&item.name, item.target.as_ref().unwrap_or(&item.name))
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
                return Err(Error::Refused(match found.len() {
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
            return Err(Error::Refused(format!(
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
        self.residents()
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
        self.journal.set_approved(&held, true)?;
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
        self.journal.set_approved(&items, false)?;
        let free = items.iter().filter(|item| item.verdict == Verdict::Allow);
        let names: HashSet<&Path> = free.map(|item| item.name.as_path()).collect();
        self.residents().set_unticked(&names, true)
    }
}
