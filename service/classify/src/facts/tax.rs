//! The candidates for the tax within the total.

use std::sync::LazyLock;

use dz_types::{Kind, Money};
use regex::Regex;

use super::poll::{Poll, label};
use crate::scorer::{Entry, Features};
use crate::text::figure::{CENT, Figure};
use crate::text::lexicon::{AmountRole, Tag};
use crate::text::{amounts::Amount, pattern::pattern};
use crate::{Field, reading::Reading};

/// How many rates one document may add up.
const MOST_PARTS: usize = 4;

static RATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^0-9.,])([0-9]{1,2}(?:[.,][0-9]{1,3})?) ?%"));

/// It has the sign of the `total`.
pub(super) fn find(reading: &Reading, kind: Kind, total: &Money, poll: &mut Poll) -> Option<Money> {
    let (whole, is_refund) = (Figure::from(total).abs(), total.amount() < 0);
    let rates = rates(reading);
    let entry = |value: Figure, mut features: Features| {
        let net = Figure(whole.0 - value.0);
        let is_rate_of = |base: Figure| {
            rates
                .iter()
                .any(|rate| (base.0 as f64 * rate - value.0 as f64).abs() <= 1.5 * CENT as f64)
        };
        let mut others = reading.amounts.iter().map(|it| it.value.abs());
        features.note_each([
            (value.0 == 0, "it is zero"),
            (
                value.0 > 0 && is_rate_of(net),
                "it is a printed rate of the rest of the total",
            ),
            (
                value.0 > 0 && others.clone().any(is_rate_of),
                "it is a printed rate of some amount",
            ),
            (
                value.0 > 0 && others.any(|other| other.is_about(net)),
                "the total without it is printed",
            ),
            (value.0 * 4 > whole.0, "it is over a quarter of the total"),
            (reading.code.tax == Some(value), "the payment code holds it"),
        ]);
        let value = if is_refund { value.negated() } else { value };
        Entry::new(
            Some(Money::from(value).to_string()),
            kind.as_str(),
            features,
        )
    };

    let is_near_tax = |amount: &Amount| {
        reading.rows[amount.row.saturating_sub(3)..=amount.row]
            .iter()
            .any(|row| row.has(Tag::Amount(AmountRole::Tax)))
    };
    let small = reading
        .amounts
        .iter()
        .filter(|it| it.value.abs().0 * 2 < whole.0 && is_near_tax(it));
    let parts = parts(small.clone());
    let mut entries = Vec::new();
    for amount in small {
        let mut features = Features::of(match amount.role {
            Some(AmountRole::Tax) if amount.headed => "its column is headed tax",
            Some(AmountRole::Tax) => "it is labelled tax",
            Some(_) => "it has another label",
            None => "it has no label",
        });
        let row = &reading.rows[amount.row];
        features.note_each([
            (amount.bare, "it may be a count"),
            (
                parts.len() > 1 && parts.iter().any(|part| part.value == amount.value),
                "it is one of several taxes",
            ),
            (
                amount.role == Some(AmountRole::Tax) && row.has(Tag::Amount(AmountRole::Total)),
                "its row says total",
            ),
        ]);
        entries.push(entry(amount.value.abs(), features).found_in(label(amount.role), &row.text));
    }
    if let [first, _, ..] = parts[..] {
        let sum = Figure(parts.iter().map(|part| part.value.abs().0).sum());
        entries.push(
            entry(sum, Features::of("it is the sum of several taxes"))
                .found_in("sum", &reading.rows[first.row].text),
        );
    }
    Money::from_decimal(&poll.decide(Field::Tax, kind, entries)?)
}

/// The printed percentages, as shares.
fn rates(reading: &Reading) -> Vec<f64> {
    let printed = reading
        .rows
        .iter()
        .flat_map(|row| RATE.captures_iter(&row.text));
    let mut rates: Vec<f64> = printed
        .filter_map(|parts| parts[1].replace(',', ".").parse().ok())
        .collect();
    rates.sort_by(f64::total_cmp);
    rates.dedup();
    rates
        .into_iter()
        .take(4 * MOST_PARTS)
        .map(|rate| rate / 100.0)
        .collect()
}

/// The least amount of each row in the first run of rows of tax. Any other is what was taxed.
fn parts<'a>(amounts: impl Iterator<Item = &'a Amount>) -> Vec<&'a Amount> {
    let taxes: Vec<_> = amounts
        .filter(|it| it.role == Some(AmountRole::Tax) && it.value.0 != 0 && !it.bare)
        .collect();
    let by_row = taxes
        .chunk_by(|a, b| a.row == b.row)
        .filter_map(|row| row.iter().copied().min_by_key(|it| it.value.abs()));
    let by_row: Vec<_> = by_row.collect();
    let run = by_row
        .chunk_by(|a, b| b.row <= a.row + 2)
        .next()
        .unwrap_or_default();
    match run {
        // The last row has summed them already.
        [rest @ .., last]
            if rest.len() > 1
                && Figure(rest.iter().map(|it| it.value.0).sum()).is_about(last.value) =>
        {
            rest.to_vec()
        }
        _ => run.iter().copied().take(MOST_PARTS).collect(),
    }
}
