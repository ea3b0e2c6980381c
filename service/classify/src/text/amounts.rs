//! Every amount of money in a document, with its role labelled.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::column::Cell;
use super::figure::Figure;
use super::lexicon::{AmountRole, Tag, is_cjk};
use super::row::{Row, word_count};
use super::{dates::Dated, pattern::pattern, signs};

/// Digits and their separators.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[0-9]+(?:[.,'’][0-9]+)*(?: [.,][0-9]{2}|\. [0-9]{2}(?-u:\b))?"));

/// Digits in groups of three between spaces.
static SPACED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[^0-9.,/])([0-9]{1,3}(?: [0-9]{3})+(?:[.,][0-9]{2,3})?)(?-u:\b)")
});

/// What stands for "no cents", as in `2 500,-`.
const NO_CENTS: [&str; 6] = [",-", ",–", ".-", ".–", ":-", "/-"];

/// An amount in a document.
#[derive(Debug)]
pub(crate) struct Amount {
    pub(crate) row: usize,
    pub(crate) span: Range<usize>,
    pub(crate) value: Figure,
    /// The code and the sign printed against it.
    pub(crate) currency: Option<(&'static str, &'static str)>,
    pub(crate) role: Option<AmountRole>,
    /// Whether the role comes from the row above or below, not from its own row.
    pub(crate) headed: bool,
    /// Whether it is a whole number with no currency, which may be a count.
    pub(crate) bare: bool,
}

/// The amounts in `rows`, in reading order.
pub(crate) fn find(rows: &[Row], dates: &[Dated]) -> Vec<Amount> {
    let points = signs::points_before_three_decimals(rows);
    let mut amounts: Vec<Amount> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let dates = &dates[dates.partition_point(|dated| dated.row < index)
            ..dates.partition_point(|dated| dated.row <= index)];
        let (mut lead_start, mut inherited) = (0, None);
        let text = with_groups_closed(row);
        for span in NUMBER.find_iter(&text).map(|found| found.range()) {
            if dates
                .iter()
                .any(|dated| dated.spelt.span.start < span.end && span.start < dated.spelt.span.end)
            {
                continue;
            }
            let Some(mut amount) = read(&text, span.clone(), index, points) else {
                continue;
            };
            let own = role_in(row, lead_start..span.start);
            amount.role = own.or(inherited);
            let ends_row = text[span.end..]
                .trim_end_matches(['/', '-', '=', ')'])
                .is_empty();
            if amount.bare
                && !(own.is_some() && ends_row)
                && !text[span.clone()].contains([',', '.', '\''])
            {
                continue;
            }
            if amount.role.is_none() && word_count(&text[row.cell_at(span.start)]) <= 1 {
                amount.role =
                    role_above(rows, &amount, &amounts).or_else(|| role_below(rows, index));
                amount.headed = amount.role.is_some();
            }
            (lead_start, inherited) = (span.end, own.or(inherited));
            amounts.push(amount);
        }
    }
    amounts
}

/// The row's text with an apostrophe for each space that groups thousands. `2 100.00` alone is more
/// often a quantity and a price.
fn with_groups_closed(row: &Row) -> String {
    let mut text = row.text.clone();
    for number in SPACED
        .captures_iter(&row.text)
        .filter_map(|parts| parts.get(1))
    {
        let (before, after) = (&row.text[..number.start()], &row.text[number.end()..]);
        let is_one = number.as_str().contains(',')
            || NO_CENTS.iter().any(|dash| after.starts_with(dash))
            || signs::starting(after.trim_start()).is_some()
            || signs::ending(before.trim_end()).is_some()
            || after.is_empty()
                && role_in(row, 0..number.start())
                    .is_some_and(|role| role.is_total() || role == AmountRole::Tax);
        if is_one {
            text.replace_range(number.range(), &number.as_str().replace(' ', "'"));
        }
    }
    text
}

/// The role named by the heading above an amount, unless that has an amount of its own.
fn role_above(rows: &[Row], amount: &Amount, earlier: &[Amount]) -> Option<AmountRole> {
    let heading = Cell::at(rows, amount.row, amount.span.start)
        .above(rows)
        .next()?;
    let mut in_its_row = earlier
        .iter()
        .rev()
        .take_while(|other| other.row >= heading.index);
    let is_taken = in_its_row
        .any(|other| other.row == heading.index && other.span.start >= heading.span.start);
    (!is_taken && heading.index + 2 >= amount.row).then(|| role_in(heading.row, heading.span))?
}

/// On a tilted page, a lone amount can come out just above its lone label.
fn role_below(rows: &[Row], index: usize) -> Option<AmountRole> {
    let is_lone_amount = |row: &Row| {
        row.cells().count() == 1
            && word_count(&row.text) <= 1
            && row.text.contains(|c: char| c.is_ascii_digit())
    };
    let label = rows.get(index + 1).filter(|label| {
        !label.text.contains(|c: char| c.is_ascii_digit()) && word_count(&label.text) <= 3
    })?;
    is_lone_amount(&rows[index]).then(|| role_in(label, 0..label.text.len()))?
}

/// The number at `span`, unless it is a rate, a time or part of a code.
fn read(text: &str, span: Range<usize>, row: usize, points: &[char]) -> Option<Amount> {
    let (before, digits, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let unsigned = before.strip_suffix(['-', '−']).unwrap_or(before);
    let leading = signs::ending(unsigned.trim_end());
    let after_dash = NO_CENTS.iter().find_map(|dash| after.strip_prefix(dash));
    let trailing = signs::starting(after_dash.unwrap_or(after).trim_start());
    let currency = if after.starts_with("  ") {
        leading.or(trailing)
    } else {
        trailing.filter(|_| leading.is_none()).or(leading)
    };
    let decimals = |points: &[char]| {
        digits
            .rsplit_once(points)
            .map(|(_, cents)| cents.trim().len())
    };
    let has_cents =
        decimals(&['.', ',']) == Some(2) || decimals(points) == Some(3) || after_dash.is_some();
    let in_code = before
        .ends_with(|c: char| c == '/' || c == '#' || (c.is_alphabetic() && !is_cjk(c)))
        && leading.is_none()
        && !has_cents;
    let is_time = after
        .strip_prefix(':')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_serial = !digits.contains([',', '.', ' ', '\''])
        && (digits.len() > 7 || (digits.len() > 1 && digits.starts_with('0')));
    // The end of `28-90` or `12:30` is no amount, whatever its label.
    let is_tail = !has_cents
        && before
            .strip_suffix(['-', ':'])
            .is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    // A tax number such as `10.111.222/0001-33` starts like an amount.
    let is_head = !has_cents
        && after
            .strip_prefix('/')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_card_number =
        !has_cents && digits.len() == 4 && before.trim_end().ends_with(['*', 'X', 'x', '•']);
    if after.trim_start().starts_with('%')
        || is_head
        || is_tail
        || is_card_number
        || in_code
        || is_time
        || is_serial
    {
        return None;
    }
    let lead = leading.map_or(before, |(_, sign)| {
        unsigned.trim_end().strip_suffix(sign).unwrap_or(unsigned)
    });
    let minus = |text: &str| {
        text.strip_suffix(['-', '−', '△', '▲'])
            .is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_digit() || c == '-'))
    };
    let tail = trailing
        .and_then(|(_, sign)| after.trim_start().strip_prefix(sign))
        .unwrap_or(after);
    // Accountants mark a credit so. Other brackets hold a remark, and stand among words.
    let fills_cell = |lead: &str| {
        lead.is_empty()
            || lead.ends_with("  ")
            || lead.trim_end().ends_with(':')
            || tail.trim() == ")" && (has_cents || leading.is_some())
    };
    let is_bracketed = tail.trim_start().starts_with(')')
        && [lead, before]
            .iter()
            .any(|lead| lead.trim_end().strip_suffix('(').is_some_and(fills_cell));
    let is_credit = has_cents && matches!(tail.trim(), "-" | "CR" | "Cr" | "cr");
    let value = Figure::parse_with(digits, points)?;
    let value = if minus(before) || minus(lead) || is_bracketed || is_credit {
        value.negated()
    } else {
        value
    };
    Some(Amount {
        row,
        span,
        value,
        currency,
        role: None,
        headed: false,
        bare: !has_cents && currency.is_none(),
    })
}

/// The role that the last label within `span` gives: "total tax" is a tax, "total with tax" is not.
fn role_in(row: &Row, span: Range<usize>) -> Option<AmountRole> {
    use AmountRole::{
        Cash, Change, Discount, Due, Fee, Grand, Including, Net, Other, Paid, Plain, Rounding,
        Subtotal, Tax, Total,
    };
    let last = row
        .marks_in(span.clone())
        .rfind(|mark| matches!(mark.tag, Tag::Amount(_)))?;
    if word_count(&row.text[last.span.end.min(span.end)..span.end]) > 6 {
        return None;
    }
    let cell = row.cell_at(last.span.start).start.max(span.start)..span.end;
    let mut roles = Vec::new();
    for mark in row.marks_in(cell) {
        let is_total = matches!(roles.last(), Some(Total | Grand | Due | Plain | Net));
        match mark.tag {
            // What a total includes does not make it a tax, a fee or a discount.
            Tag::Amount(Including) if is_total && roles.ends_with(&[Tax, Total]) => break,
            Tag::Amount(Including) if roles.last() == Some(&Subtotal) => break,
            Tag::Amount(Including) if is_total => {
                roles.push(Grand);
                break;
            }
            Tag::Amount(Grand) if mark.phrase.contains(" inc") || mark.phrase.contains("after") => {
                // "Total includes tax" introduces the tax, unlike "total including tax".
                return Some(
                    if row.text[mark.span.clone()]
                        .to_lowercase()
                        .ends_with("includes")
                    {
                        Tax
                    } else {
                        Grand
                    },
                );
            }
            Tag::Amount(role) => roles.push(role),
            _ => {}
        }
    }
    if roles.ends_with(&[Tax, Including]) && roles.len() > 2 {
        roles.truncate(roles.len() - 2);
    }
    if roles.contains(&Rounding) && roles.contains(&Net) {
        return Some(Grand);
    }
    [
        Change, Subtotal, Tax, Other, Discount, Fee, Grand, Due, Rounding, Cash, Net, Total, Paid,
        Plain,
    ]
    .into_iter()
    .find(|role| roles.contains(role))
}
