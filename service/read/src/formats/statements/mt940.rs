//! SWIFT's MT940: fields such as `:61:`, each of which runs to the line that starts the next.

use jiff::civil::Date;

use super::Statement;
use crate::Content;
use crate::encoding::decode;
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;

/// A bank may put a few lines of its own first.
pub(crate) fn is_it(probe: &Probe) -> bool {
    let has = |tags: &[&str]| {
        let mut lines = probe.text().lines().take(16);
        lines.any(|line| {
            tags.iter()
                .any(|tag| line.trim_start_matches("{4:").starts_with(tag))
        })
    };
    has(&[":20:"]) && has(&[":25:"]) && has(&[":60f:", ":60m:"])
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let (mut statement, mut previous) = (Statement::default(), "");
    let text = decode(bytes, None);
    for (tag, lines) in fields(&text) {
        let first = lines[0].trim();
        match tag {
            "25" => statement.accounts.push(first.to_owned()),
            "61" => {
                statement.begin_transaction();
                let transaction = statement.transaction();
                // The value date, perhaps a booking day, and then the amount with its mark.
                let rest = first.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
                let is_debit = rest.starts_with('D') || rest.starts_with("RC");
                transaction.amount = amount(rest.trim_start_matches(char::is_alphabetic), is_debit);
                transaction.date = date(first);
                transaction
                    .words
                    .extend(lines[1..].iter().map(|line| line.to_string()));
            }
            "86" if previous == "61" => statement.transaction().words.extend(details(&lines)),
            // A mark, a date, a currency and an amount.
            "62F" | "62M" => {
                statement.end = statement.end.max(first.get(1..).and_then(date));
                statement.currency = first.get(7..10).map(String::from);
                statement.balance = first.get(10..).map(|it| amount(it, first.starts_with('D')));
            }
            _ => {}
        }
        previous = tag;
    }
    Ok(statement.into_content())
}

/// Each field's tag with its lines, of which there is at least one.
fn fields(text: &str) -> Vec<(&str, Vec<&str>)> {
    let is_tag = |tag: &str| {
        (2..=3).contains(&tag.len()) && tag.bytes().take(2).all(|it| it.is_ascii_digit())
    };
    let mut fields: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in text.lines() {
        match (
            line.strip_prefix(':').and_then(|rest| rest.split_once(':')),
            fields.last_mut(),
        ) {
            (Some((tag, value)), _) if is_tag(tag) => fields.push((tag, vec![value])),
            (_, Some((_, lines))) => lines.push(line),
            _ => {}
        }
    }
    fields
}

/// German banks number the parts, as in `?20`, and break both parts and lines in the middle of words.
fn details(lines: &[&str]) -> Vec<String> {
    const PART_LENGTH: usize = 27;
    let joined = lines.concat();
    if joined.get(3..4) != Some("?") {
        return vec![lines.join(" ")];
    }
    let mut text = String::new();
    for part in joined.split('?').skip(1).filter_map(|part| part.get(2..)) {
        text += part;
        if part.chars().count() < PART_LENGTH {
            text.push(' ');
        }
    }
    vec![text]
}

fn date(text: &str) -> Option<Date> {
    Date::strptime("%y%m%d", text.get(..6)?).ok()
}

/// Respells the number that `text` starts with: `700,` is 700.00.
fn amount(text: &str, is_debit: bool) -> String {
    let mut number = text.split(|c: char| !c.is_ascii_digit() && c != ',');
    let number = number.next().unwrap_or_default();
    let (whole, cents) = number.split_once(',').unwrap_or((number, ""));
    let sign = if is_debit { "-" } else { "" };
    format!("{sign}{:0>1}.{cents:0<2}", whole.trim_start_matches('0'))
}
