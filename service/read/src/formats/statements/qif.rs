//! QIF: a field to a line, named by its first letter, and `^` after each transaction.

use jiff::civil::Date;

use super::Statement;
use crate::Content;
use crate::encoding::decode;
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;

pub(crate) fn is_it(probe: &Probe) -> bool {
    let opens_with = |header: &str| probe.text().starts_with(header);
    ["!type:", "!account", "!option:", "!clear:"]
        .into_iter()
        .any(opens_with)
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let text = decode(bytes, None);
    let mut statement = Statement::default();
    let (mut header, mut is_open, mut dates) = (String::new(), false, Vec::new());
    for line in text.split(['\n', '\r']) {
        let Some((code, value)) = line.trim().split_at_checked(1) else {
            continue;
        };
        let value = value.trim().to_owned();
        let is_list = ["type:cat", "type:class", "type:memorized"].contains(&&*header);
        match code {
            "!" => header = value.to_ascii_lowercase(),
            "^" => is_open = false,
            "N" if header == "account" => statement.accounts.push(value),
            _ if header == "account" || is_list => {}
            _ => {
                if !std::mem::replace(&mut is_open, true) {
                    statement.begin_transaction();
                }
                match code {
                    "D" => dates.push((statement.transactions.len() - 1, value)),
                    "T" | "U" => statement.transaction().amount = value,
                    "P" | "M" | "L" | "N" | "Y" | "E" => statement.transaction().words.push(value),
                    _ => {}
                }
            }
        }
    }

    // The format leaves the order of day and month to the bank, so all its dates must settle it.
    let read_all = |is_day_first| {
        dates
            .iter()
            .map(|(_, text)| date(text, is_day_first))
            .collect()
    };
    let settled: Option<Vec<Date>> = match (read_all(false), read_all(true)) {
        (Some(one), Some(other)) => Some(one).filter(|one| *one == other),
        (one, other) => one.or(other),
    };
    for (number, (position, text)) in dates.into_iter().enumerate() {
        let transaction = &mut statement.transactions[position];
        match &settled {
            Some(settled) => transaction.date = Some(settled[number]),
            None => transaction.words.insert(0, text),
        }
    }
    let mut content = statement.into_content();
    if settled.is_none() {
        let note =
            "It is not dated, as its dates do not show whether the day or the month comes first.";
        content.notes.push(note.into());
    }
    Ok(content)
}

/// Reads `3/ 2'26`, `02.03.2026`, `2 Mar 2026` and `2026-03-02`.
fn date(text: &str, is_day_first: bool) -> Option<Date> {
    let mut named = ["%d %b %Y", "%d-%b-%Y", "%d %B %Y"].into_iter();
    if let Some(date) = named.find_map(|form| Date::strptime(form, text).ok()) {
        return Some(date);
    }
    let parts = text
        .split(['/', '.', '-', '\''])
        .map(|part| part.trim().parse().ok());
    let (year, month, day) = match parts.collect::<Option<Vec<i16>>>()?[..] {
        [year @ 1900..=9999, month, day] => (year, month, day),
        [day, month, year] if is_day_first => (year, month, day),
        [month, day, year] if !text.contains('.') => (year, month, day),
        _ => return None,
    };
    let year = match year {
        0..70 => 2000 + year,
        70..100 => 1900 + year,
        _ => year,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}
