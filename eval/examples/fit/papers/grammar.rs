//! The rules that papers are composed from.
//!
//! A line is `rule = one; another; 3*a likelier one`, and further lines of that rule add to it. Under a
//! heading such as `[de]` or `[de at]`, rules replace the general ones for those places.
//!
//! | In a rule | Gives |
//! |---|---|
//! | `{rule}`, `{rule?30}` | One of its choices; that in 30% of cases |
//! | `{=rule}` | The same choice throughout a paper |
//! | `{left&right}` | Two blocks of rows side by side |
//! | `{@name}`, `{@name text}` | A value from the [`Writer`](super::writer::Writer) or the [`Ledger`](super::ledger::Ledger) |
//! | `#`, `§`, `№`, `∅` | A digit, a capital, a `#`, nothing |
//! | `//`, `\|` | A new row, a new cell. [`page`](super::page) has the marks that may start a cell |

use std::collections::HashMap;

use fastrand::Rng;

const FILES: [&str; 3] = [
    include_str!("layouts.txt"),
    include_str!("names.txt"),
    include_str!("words.txt"),
];
const GENERAL: &str = "any";

/// The choices, by place and rule.
pub(super) struct Grammar(HashMap<(&'static str, &'static str), Vec<&'static str>>);

impl Grammar {
    pub(super) fn new() -> Self {
        let mut rules: HashMap<_, Vec<_>> = HashMap::new();
        for file in FILES {
            let mut places = GENERAL;
            for line in file
                .lines()
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
            {
                let Some((rule, choices)) = line.split_once(" = ") else {
                    places = line.trim_matches(['[', ']']);
                    continue;
                };
                for choice in choices.split("; ") {
                    let weighted = choice
                        .split_once('*')
                        .and_then(|(times, rest)| Some((times.parse().ok()?, rest)));
                    let (times, choice) = weighted.unwrap_or((1, choice));
                    for place in places.split(' ') {
                        rules
                            .entry((place, rule))
                            .or_default()
                            .extend(std::iter::repeat_n(choice, times));
                    }
                }
            }
        }
        Self(rules)
    }

    pub(super) fn choose(&self, place: &str, rule: &str, rng: &mut Rng) -> &'static str {
        let choices = self
            .0
            .get(&(place, rule))
            .or_else(|| self.0.get(&(GENERAL, rule)));
        let choices = choices.unwrap_or_else(|| panic!("there is no rule {rule:?}"));
        choices[rng.usize(..choices.len())]
    }
}
