//! Expands the grammar into one paper, and labels what it prints.

use std::collections::HashMap;

use dz_eval::{Field, Labels};
use dz_read::{Content, Format};
use dz_types::Kind;
use fastrand::Rng;
use jiff::{ToSpan, civil::Date};

use super::{grammar::Grammar, ledger::Ledger, page};
use crate::sample::Sample;

/// These stand for the total until the last row has been added to it: as printed, and as a code holds it.
const TOTAL: &str = "\u{1}";
const DECIMAL: &str = "\u{2}";

pub(super) struct Writer<'a> {
    grammar: &'a Grammar,
    rng: &'a mut Rng,
    place: &'static str,
    kept: HashMap<String, String>,
    ledger: Ledger,
    date: Date,
    is_credit: bool,
    sample: Sample,
}

impl<'a> Writer<'a> {
    pub(super) fn new(grammar: &'a Grammar, rng: &'a mut Rng) -> Self {
        Self {
            place: grammar.choose("", "place", rng),
            date: jiff::civil::date(rng.i16(2012..=2025), rng.i8(1..=12), rng.i8(1..=28)),
            kept: HashMap::new(),
            ledger: Ledger::new(0, 1, 8),
            is_credit: false,
            sample: Sample::new("scan0001", Content::default(), Labels::default()),
            grammar,
            rng,
        }
    }

    pub(super) fn paper(mut self, kind: Kind) -> Sample {
        let scale = if kind == Kind::Receipt {
            2_500
        } else {
            [6_000, 40_000, 200_000][self.rng.usize(..3)]
        };
        self.ledger = Ledger::new(self.number("{rate}"), self.number("{=coin}"), scale);
        self.sample.content.format = Format::Pdf;
        let text = self.expand(&format!("{{{kind}}}"));
        let sign = if self.is_credit { -1 } else { 1 };
        let decimal = |amount: i64| format!("{:.2}", (sign * amount) as f64 / 100.0);
        if text.contains(TOTAL) {
            self.label(Field::Total, Some(decimal(self.ledger.sum)));
            self.label(Field::Tax, self.ledger.tax.map(decimal));
        }
        self.label(Field::Category, Some(kind.to_string()));
        // What is not printed must come out blank.
        for field in [
            Field::Date,
            Field::Total,
            Field::Vendor,
            Field::DueDate,
            Field::DocumentNumber,
            Field::ValidUntil,
        ] {
            self.sample.labels.0.entry(field).or_insert(vec![None]);
        }
        if matches!(kind, Kind::Document | Kind::Note) {
            self.sample.labels.0.remove(&Field::Vendor);
        }
        self.sample
            .codes
            .iter_mut()
            .for_each(|code| *code = code.replace(DECIMAL, &decimal(self.ledger.sum)));
        let total = self.money(self.ledger.sum, "{=total-money}");
        page::print(
            &text.replace(TOTAL, &total),
            &mut self.sample.content,
            self.rng,
        );
        self.sample
    }

    pub(super) fn expand(&mut self, pattern: &str) -> String {
        let (mut text, mut depth, mut start) = (String::new(), 0, 0);
        for (at, c) in pattern.char_indices() {
            match (c, depth) {
                ('{', _) => (depth, start) = (depth + 1, if depth == 0 { at + 1 } else { start }),
                ('}', 1) => {
                    depth = 0;
                    text += &self.placeholder(&pattern[start..at]);
                }
                ('}', _) => depth -= 1,
                ('#', 0) => text.push(self.rng.digit(10)),
                ('§', 0) => text.push(self.rng.uppercase()),
                ('∅', 0) => {}
                (_, 0) => text.push(c),
                _ => {}
            }
        }
        text
    }

    fn placeholder(&mut self, placeholder: &str) -> String {
        if let Some(call) = placeholder.strip_prefix('@') {
            let (name, argument) = call.split_once(' ').unwrap_or((call, ""));
            let argument = self.expand(argument);
            self.value(name, argument)
        } else if let Some((rule, percent)) = placeholder.rsplit_once('?') {
            let is_there = self.rng.u8(..100) < percent.parse().expect("a percentage");
            if is_there {
                self.placeholder(rule)
            } else {
                String::new()
            }
        } else if let Some((left, right)) = placeholder.split_once('&') {
            page::side_by_side(&self.placeholder(left), &self.placeholder(right))
        } else if let Some(rule) = placeholder.strip_prefix('=') {
            let text = self
                .kept
                .get(rule)
                .cloned()
                .unwrap_or_else(|| self.placeholder(rule));
            self.kept.insert(rule.into(), text.clone());
            text
        } else {
            let choice = self.grammar.choose(self.place, placeholder, self.rng);
            self.expand(choice)
        }
    }

    /// What `{@name argument}` prints. Most also label it, or note something about the paper.
    fn value(&mut self, name: &str, argument: String) -> String {
        let metadata = &mut self.sample.content.metadata;
        match name {
            "vendor" | "number" => {
                let field = if name == "vendor" {
                    Field::Vendor
                } else {
                    Field::DocumentNumber
                };
                self.label(field, Some(page::plain(&argument)));
                // Once it is printed outright, a blank is no longer right.
                self.sample
                    .labels
                    .0
                    .entry(field)
                    .and_modify(|labels| labels.retain(Option::is_some));
                return argument;
            }
            "hint" => {
                self.sample
                    .labels
                    .0
                    .entry(Field::Vendor)
                    .or_insert(vec![None])
                    .push(Some(argument.clone()));
                return argument;
            }
            "date" => return self.labelled_date(Field::Date, self.date, &argument),
            "due" => {
                let due = self.date + self.number("{=term}").days();
                return self.labelled_date(Field::DueDate, due, "");
            }
            "until" => {
                let end = self.date + self.number("{=cover}").years();
                return self.labelled_date(Field::ValidUntil, end, "");
            }
            "day" => {
                let (from, to) = argument.split_once("..").expect("a range of days");
                let days = self
                    .rng
                    .i64(from.parse::<i64>().expect("days")..=to.parse().expect("days"));
                return self.spelt(self.date + days.days(), "");
            }
            "total" => return TOTAL.into(),
            "decimal" => return DECIMAL.into(),
            "quantity" => return self.ledger.quantity(self.rng).to_string(),
            "rate" => return self.ledger.rate.to_string(),
            "half-rate" => return (self.ledger.rate as f32 / 2.0).to_string(),
            "upper" => return argument.to_uppercase(),
            "slug" => {
                return argument
                    .to_lowercase()
                    .chars()
                    .filter(char::is_ascii_alphanumeric)
                    .collect();
            }
            "page" => return page::BREAK.into(),
            "hidden" => {}
            "credit" => self.is_credit = true,
            "paid" => self.label(Field::Paid, Some(argument)),
            "code" => self.sample.codes.push(argument.replace('¶', "\n")),
            "known" => self.sample.senders.push(argument),
            "sender" => metadata.sender = Some(argument),
            "subject" => metadata.title = Some(argument),
            "sent" => {
                let sent = self.date + argument.parse::<i64>().expect("days").days();
                metadata.date = Some(sent);
                return sent.to_string();
            }
            "format" => {
                self.sample.content.format =
                    serde_json::from_value(argument.into()).expect("a format")
            }
            _ => {
                let amount = self
                    .ledger
                    .amount(name, self.rng)
                    .unwrap_or_else(|| panic!("there is no value {name:?}"));
                return self.money(
                    amount,
                    if argument.is_empty() {
                        "{=item-money}"
                    } else {
                        &argument
                    },
                );
            }
        }
        String::new()
    }

    fn label(&mut self, field: Field, value: Option<String>) {
        self.sample.labels.0.entry(field).or_default().push(value);
    }

    fn labelled_date(&mut self, field: Field, date: Date, spelling: &str) -> String {
        self.label(field, Some(date.to_string()));
        self.spelt(date, spelling)
    }

    fn number(&mut self, pattern: &str) -> i64 {
        self.expand(pattern).parse().expect("a number")
    }

    /// As `strftime` spells it, with the month in the place's language.
    fn spelt(&mut self, date: Date, spelling: &str) -> String {
        let spelling = if spelling.is_empty() {
            self.expand("{=date-spelling}")
        } else {
            spelling.into()
        };
        let months = self.expand("{months}");
        let month = months
            .split(' ')
            .nth(date.month() as usize - 1)
            .expect("twelve months");
        date.strftime(&spelling.replace("%B", month)).to_string()
    }

    /// `amount` in the place of the `¤` in `frame`.
    fn money(&mut self, amount: i64, frame: &str) -> String {
        let marks: Vec<_> = self
            .expand("{=number-marks}")
            .replace('_', " ")
            .chars()
            .collect();
        let mut text = (amount.abs() / 100).to_string();
        for at in (1..text.len())
            .rev()
            .skip(2)
            .step_by(3)
            .filter(|_| marks.len() > 1)
        {
            text.insert(at, marks[0]);
        }
        if self.number("{=coin}") == 1 {
            text += &format!("{}{:02}", marks[marks.len() - 1], amount.abs() % 100);
        }
        let minus = if amount < 0 { "-" } else { "" };
        format!("{minus}{}", self.expand(frame).replace('¤', &text))
    }
}
