//! What the user made of past moves.

use std::{collections::HashSet, path::PathBuf};

use dz_types::Result;
use jiff::Timestamp;

use crate::{Decision, Item, Residents, Traits, site::Site};

/// What the user made of the moves in one folder.
pub struct Decisions<'a> {
    site: &'a Site<'a>,
}

impl<'a> Decisions<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// The user's decisions, oldest first. A move counts as accepted unless its file alone was put back.
    pub fn all(&self) -> Result<Vec<Decision>> {
        let mut later = HashSet::new();
        let mut decisions = Vec::new();
        for past in self.site.journal.decisions().past_moves()? {
            // Undoing a run teaches nothing, so filing its files again must not count twice.
            let is_repeated = !later.insert((past.item.name.clone(), past.item.sha256));
            // A set is one decision.
            if (past.stands || past.rejected || !is_repeated) && past.item.leads() {
                decisions.push(Decision::new(
                    Traits::of(&past.item, past.at),
                    past.at,
                    past.rejected,
                ));
            }
        }
        decisions.reverse();
        decisions.extend(self.site.journal.decisions().others()?);
        decisions.sort_by_key(|decision| decision.at);
        Ok(decisions)
    }

    /// Records that the user said to leave these files where they are.
    pub fn refuse(&self, items: &[Item]) -> Result<()> {
        let now = Timestamp::now();
        self.site
            .journal
            .decisions()
            .put(items.iter().filter(|item| item.leads()).map(|item| {
                (
                    item.fingerprint(),
                    Decision::new(Traits::of(item, now), now, true),
                )
            }))?;
        Residents::new(self.site).keep(
            &items
                .iter()
                .map(|item| item.name.clone())
                .collect::<Vec<PathBuf>>(),
        )
    }

    /// Gives the folder a made-up past, to show a gate at work. Doing so again replaces it.
    pub fn invent(&self, decisions: Vec<Decision>) -> Result<()> {
        self.site.journal.decisions().put(
            (0..)
                .map(|number| format!("made up {number}"))
                .zip(decisions),
        )
    }
}
