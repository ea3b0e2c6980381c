//! Every amount of money in a document, with its role labelled.

use std::{ops::Range, sync::LazyLock};

use dz_types::Money;
use regex::Regex;

use super::lexicon::{AmountRole, Tag, is_cjk};
use super::row::{Row, word_count};
use super::{dates::Dated, pattern::pattern, signs};

/// Digits and their separators. A space groups thousands only before a decimal comma or a sign,
/// since `2 100.00` is more often a quantity and a price.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"([0-9]{1,3}(?: [0-9]{3})+)(?:,[0-9]{2}| ?(?:€|zł|Kč|Ft|kr|₽|[A-Z]{3}))|[0-9]+(?:[.,'’][0-9]+)*(?: [.,][0-9]{2}|\. [0-9]{2}(?-u:\b))?",
    )
});

/// A printed number, in hundredths. It is money only once a currency has been looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Figure(pub(crate) i64);

impl Figure {
    /// Reads `1,234.50`, `1.234,50`, `1 234,50`, `1'234.50`, `1,23,456` and `12,000`.
    pub(crate) fn parse(text: &str) -> Option<Figure> {
        if let Some(rest) = text.strip_prefix('-') {
            return Figure::parse_unsigned(rest).map(Figure::negated);
        }
        Figure::parse_unsigned(text)
    }

    fn parse_unsigned(text: &str) -> Option<Figure> {
        let text = text.replace(' ', "");
        let (whole, fraction) = match text.rsplit_once(['.', ',']) {
            Some((whole, fraction)) if fraction.len() <= 2 => (whole, fraction),
            _ => (text.as_str(), ""),
        };
        let groups: Vec<_> = whole.split(['.', ',', '\'', '’']).collect();
        let well_grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && last.len() == 3
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
            }
            _ => !whole.is_empty(),
        };
        let digits = format!("{}{fraction:0<2}", groups.concat());
        (well_grouped && digits.len() <= 14 && digits.bytes().all(|b| b.is_ascii_digit()))
            .then(|| digits.parse().ok().map(Figure))?
    }

    pub(crate) fn abs(self) -> Figure {
        Figure(self.0.abs())
    }

    pub(crate) fn negated(self) -> Figure {
        Figure(-self.0)
    }
}

impl From<Figure> for Money {
    fn from(figure: Figure) -> Self {
        Self::from_hundredths(figure.0)
    }
}

/// An amount in a document.
#[derive(Debug)]
pub(crate) struct Amount {
    pub(crate) row: usize,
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
    let mut amounts: Vec<Amount> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let dates = &dates[dates.partition_point(|dated| dated.row < index)
            ..dates.partition_point(|dated| dated.row <= index)];
        let above = index
            .checked_sub(1)
            .filter(|&above| amounts.last().is_none_or(|last| last.row < above))
            .map(|above| &rows[above]);
        let (mut lead_start, mut inherited) = (0, None);
        for parts in NUMBER.captures_iter(&row.text) {
            let whole = parts.get_match();
            let span = parts
                .get(1)
                .filter(|_| !whole.as_str().contains(','))
                .unwrap_or(whole)
                .range();
            if dates
                .iter()
                .any(|dated| dated.spelt.span.start < span.end && span.start < dated.spelt.span.end)
            {
                continue;
            }
            let Some(mut amount) = read(&row.text, span.clone(), index) else {
                continue;
            };
            let own = role_in(row, lead_start..span.start);
            amount.role = own.or(inherited);
            let ends_row = row.text[span.end..]
                .trim_end_matches(['/', '-', '=', ')'])
                .is_empty();
            if amount.bare
                && !(own.is_some() && ends_row)
                && !row.text[span.clone()].contains([',', '.'])
            {
                continue;
            }
            if amount.role.is_none() && word_count(&row.text[row.cell_at(span.start)]) <= 1 {
                amount.role = above
                    .and_then(|above| role_in(above, above.cell_above(row, span.start)?))
                    .or_else(|| role_below(rows, index));
                amount.headed = amount.role.is_some();
            }
            (lead_start, inherited) = (span.end, own.or(inherited));
            amounts.push(amount);
        }
    }
    amounts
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
fn read(text: &str, span: Range<usize>, row: usize) -> Option<Amount> {
    let (before, digits, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let unsigned = before.strip_suffix(['-', '−']).unwrap_or(before);
    let leading = signs::ending(unsigned.trim_end());
    let trailing = signs::starting(after.strip_prefix(",-").unwrap_or(after).trim_start());
    let currency = if after.starts_with("  ") {
        leading.or(trailing)
    } else {
        trailing.filter(|_| leading.is_none()).or(leading)
    };
    let has_cents = digits
        .rsplit_once(['.', ','])
        .is_some_and(|(_, cents)| cents.trim().len() == 2);
    let in_code = before
        .ends_with(|c: char| c == '/' || c == '#' || (c.is_alphabetic() && !is_cjk(c)))
        && leading.is_none()
        && !has_cents;
    let is_time = after
        .strip_prefix(':')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_serial = !digits.contains([',', '.', ' '])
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
    let value = Figure::parse(digits)?;
    let value = if minus(before) || minus(lead) || (after == "-" && has_cents) {
        value.negated()
    } else {
        value
    };
    Some(Amount {
        row,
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
