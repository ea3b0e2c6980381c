//! Checks a correction as the user typed it, and spells it as the journal keeps it.

use std::ops::RangeInclusive;

use dz_classify::Classification;
use dz_filing::{Aspect, Rules};
use dz_types::{Cause, Money, Result, currency_code, typed_day};
use jiff::ZonedDateTime;

use super::kind_in;

const FIRST_YEAR: i16 = 1900;
/// A booking or a due date may lie ahead, but not by more years than these.
const YEARS_AHEAD: i16 = 30;
const LONGEST_TEXT: usize = 200;

/// What is `typed` about a file of which dz has this `answer`. A value that is empty or `none` clears its fact.
pub(crate) fn checked(
    typed: &[(Aspect, String)],
    answer: &Classification,
    rules: &Rules,
) -> Result<Vec<(Aspect, String)>> {
    let mut typed = typed.to_vec();
    typed.sort();
    let mut currency = answer
        .total
        .as_ref()
        .and_then(Money::currency)
        .map(String::from);
    let (mut said, mut total) = (Vec::<(Aspect, String)>::new(), answer.total.clone());
    let gives_total = typed.iter().any(|(aspect, _)| *aspect == Aspect::Total);
    for (aspect, value) in &typed {
        let value = value.trim();
        let value = match aspect {
            Aspect::Kind => kind_in([rules], value)?.into(),
            _ if value.is_empty() || value.eq_ignore_ascii_case("none") => String::new(),
            Aspect::Currency if total.is_none() && !gives_total => {
                return Err(refusal(
                    "it has no total for the currency to go with; give that too",
                ));
            }
            Aspect::Currency => currency.insert(currency_code(value)?).clone(),
            Aspect::Date | Aspect::DueDate => day(value)?,
            Aspect::Total | Aspect::Tax => {
                let amount = Money::from_typed(value, currency.as_deref())?;
                if amount.currency() != currency.as_deref() {
                    if *aspect == Aspect::Tax
                        || said.iter().any(|(aspect, _)| *aspect == Aspect::Currency)
                    {
                        return Err(refusal(&format!(
                            "the amount {value:?} is not in the currency of the total"
                        )));
                    }
                    currency = amount.currency().map(String::from);
                    said.push((Aspect::Currency, currency.clone().unwrap_or_default()));
                }
                if *aspect == Aspect::Total {
                    total = Some(amount.clone());
                } else if total
                    .as_ref()
                    .is_some_and(|total| amount.amount().abs() > total.amount().abs())
                {
                    return Err(refusal(&format!("the tax {amount} is more than the total")));
                }
                amount.to_string()
            }
            Aspect::Vendor | Aspect::DocumentNumber
                if value.chars().count() > LONGEST_TEXT || value.contains(char::is_control) =>
            {
                return Err(refusal(
                    "a name or a number is one line of at most 200 characters",
                ));
            }
            _ => value.into(),
        };
        said.push((*aspect, value));
    }
    if said.is_empty() {
        Err(refusal("nothing is corrected; give a kind or a fact"))
    } else {
        Ok(said)
    }
}

fn refusal(why: &str) -> dz_types::Error {
    Cause::Invalid.error(why)
}

fn day(typed: &str) -> Result<String> {
    let (day, years): (_, RangeInclusive<_>) = (
        typed_day(typed)?,
        FIRST_YEAR..=ZonedDateTime::now().year() + YEARS_AHEAD,
    );
    match years.contains(&day.year()) {
        true => Ok(day.to_string()),
        false => Err(refusal(&format!(
            "the date {day} is not between the years {} and {}",
            years.start(),
            years.end()
        ))),
    }
}
