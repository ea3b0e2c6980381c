//! Choosing the business that a document comes from.

use std::{ops::Range, sync::LazyLock};

use dz_read::Format;
use regex::Regex;

use super::ballot::Ballot;
use crate::reading::Reading;
use crate::text::lexicon::{AmountRole, Mark, Party, Strength, Tag, fold, is_cjk};
use crate::text::name::is_shared_host;
use crate::text::repair::with_letters;
use crate::text::row::{Row, word_count};
use crate::text::{pattern::pattern, spelling};
use crate::{Evidence, Field};
use dz_types::Kind;

/// The rows that can be a letterhead.
const HEAD_ROWS: usize = 8;

static DOMAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(?:www\.|@|://)([a-z0-9-]{4,})\.|\b([a-z0-9-]{4,})\.com\b"));

/// What stands before the name in a copyright notice.
static NOTICE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:Copyright|\(c\)|[© ])*(?:19|20)[0-9]{2}(?:[-–][0-9]{4})?,? "));

/// A postcode or house number. A registration or branch number stands behind `(` or `#`.
static POSTAL: LazyLock<Regex> = LazyLock::new(|| pattern("^[^(#]*[0-9]{4}|^[0-9]+[A-Za-z]?,"));

/// What stands before a name: "operated by" and the like, or a tax number.
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)^(?:[a-z]+ )?(?:own|owned|operated|managed|design|designed|made) by:? |^(?:cnpj|cif|nif|ruc|abn)[:.]? ?[0-9][0-9 ./-]{7,} ",
    )
});

/// What ends a name within a line of addresses or registration numbers.
static NAME_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r" [-–—] | ?[·•●]| ?\([A-Za-z .:]*[0-9]|, [^A-Z]|, [^ ]+ [0-9]| #| <|!|[.,] Registered ",
    )
});

/// How a letter addresses a person.
static HONORIFIC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)^(?:mr|mrs|ms|miss|mme|mlle|monsieur|madame|herrn|dhr|mevr|sr|sra|sig)[. ]")
});

/// The seller, bank, carrier or maker.
pub(crate) fn find(reading: &Reading, kind: Kind, evidence: &mut Evidence) -> Option<String> {
    if !kind.is_commercial() && kind != Kind::Manual {
        return None;
    }
    let mut ballot = Ballot::new(Field::Vendor);
    ballot.add_stated(
        reading
            .metadata
            .invoice
            .as_ref()
            .and_then(|invoice| invoice.seller.clone()),
    );
    if let Some(sender) = reading.metadata.sender.as_deref().and_then(name) {
        ballot.add(sender, 4.0, "sender", "the file's metadata");
    }
    // Every other name in a bank's export is a payee's.
    let rows = if reading.subject.content.format == Format::Statement {
        &[][..]
    } else {
        &reading.rows
    };
    let domains = domains(rows);
    for (name, source) in domains.iter().filter_map(|domain| spelt_out(rows, domain)) {
        // A shop's own name heads its receipt, but a bank's is often only in its logo.
        let score = if kind == Kind::Receipt || kind == Kind::Invoice {
            0.6
        } else {
            1.6
        };
        ballot.add(name, score, "web address", source);
    }
    let is_table = reading.subject.content.format == Format::Csv;
    // A manual opens with its product, not its maker.
    let mut letterhead = if is_table || kind == Kind::Manual {
        0.0
    } else if kind == Kind::Statement {
        // The account's holder often comes first.
        1.55
    } else {
        2.4
    };
    for (index, row) in rows.iter().enumerate() {
        for mark in row
            .marks
            .iter()
            .filter(|mark| introduces_seller(row, mark, kind))
        {
            if let Some((name, source)) = introduced(rows, index, mark).filter(|_| !is_table) {
                let is_seller = mark.tag != Tag::Party(Party::Greeting);
                ballot.add(
                    name,
                    if is_seller { 5.0 } else { 3.0 },
                    if is_seller { "seller" } else { "greeting" },
                    source,
                );
            }
        }
        if let Some(name) = subject_of(row).filter(|_| !is_table && kind != Kind::Manual) {
            let is_bank = kind == Kind::Statement && Row::new(&name).has(Tag::Party(Party::Bank));
            let score = if is_bank || kind == Kind::Warranty {
                0.9
            } else {
                0.1
            };
            ballot.add(name, score, "small print", &row.text);
            continue;
        }
        let is_priced = reading
            .amounts
            .binary_search_by_key(&index, |amount| amount.row)
            .is_ok();
        for cell in row.cells().filter(|_| !is_priced && !is_table) {
            let Some(name) = name_in(row, cell.clone()) else {
                continue;
            };
            // Shops have names such as "Mr Fix", but only letters have an addressee.
            let is_addressee = kind != Kind::Receipt
                && HONORIFIC.is_match(&name)
                && legal_form(&Row::new(&name)).is_none();
            if is_addressee || names_buyer(rows, index, cell.clone()) {
                ballot.add(name, 0.0, "buyer", &row.text);
                continue;
            }
            let has = |party| {
                row.marks_in(cell.clone())
                    .any(|mark| mark.tag == Tag::Party(party))
            };
            let name = match rows.get(index + 1).filter(|below| ends_name(below)) {
                Some(below) if cell.end == row.text.len() => format!("{name} {}", below.text),
                _ => name,
            };
            let is_company = legal_form(&Row::new(&name)).is_some()
                || (kind == Kind::Statement && has(Party::Bank));
            let key = squeezed(&without_legal_form(&name));
            let owns_domain = key.len() >= 4
                && domains
                    .iter()
                    .any(|domain| key.starts_with(domain) || domain.starts_with(&key));
            let mut score = if is_company {
                if index < 2 * HEAD_ROWS { 2.0 } else { 1.2 }
            } else {
                0.0
            } + if owns_domain { 1.8 } else { 0.0 };
            let is_phrase = (word_count(&name) >= 3 || name.ends_with('.'))
                && name
                    .rsplit(' ')
                    .next()
                    .is_some_and(|last| last.starts_with(char::is_lowercase));
            let is_address = (has(Party::Address) && !has(Party::Trade))
                || POSTAL.is_match(&row.text[cell.clone()])
                || (kind != Kind::Receipt && cell.start == 0 && follows_addressee(rows, index));
            if index < HEAD_ROWS && (is_company || !(is_address || is_phrase)) {
                score += f32::max(letterhead - 0.3 * index as f32, 0.0);
                letterhead /= 3.0;
                if has(Party::Trade) && !is_company {
                    score += 1.3;
                }
            }
            // A manual names other firms too; only a legal name is taken for its maker.
            if score > 0.0 && (is_company || kind != Kind::Manual) {
                ballot.add(
                    name,
                    score - 1.0,
                    if is_company { "company" } else { "letterhead" },
                    &row.text,
                );
            }
        }
    }
    ballot.choose(evidence)
}

/// The names in the first web and mail addresses, less those of services that anyone uses.
fn domains(rows: &[Row]) -> Vec<String> {
    let found = rows.iter().flat_map(|row| DOMAIN.captures_iter(&row.text));
    let mut domains: Vec<_> = found
        .filter_map(|parts| Some(squeezed(parts.get(1).or(parts.get(2))?.as_str())))
        .filter(|domain| domain.len() >= 4 && !is_shared_host(domain))
        .take(8)
        .collect();
    domains.dedup();
    domains
}

/// The words that spell `domain` outside an address, and their row.
fn spelt_out<'a>(rows: &'a [Row], domain: &str) -> Option<(String, &'a str)> {
    rows.iter().take(4 * HEAD_ROWS).find_map(|row| {
        let words: Vec<_> = row.text.split(' ').collect();
        let runs = (1..=3).flat_map(|length| words.windows(length));
        let mut capitalised = runs.filter(|run| run[0].starts_with(char::is_uppercase));
        let run = capitalised.find(|run| squeezed(&run.concat()) == domain)?;
        Some((name(&run.join(" "))?, row.text.as_str()))
    })
}

/// Whether a row is close enough under "Mrs Holder" to be part of her address.
fn follows_addressee(rows: &[Row], index: usize) -> bool {
    let above = &rows[index.saturating_sub(2)..index];
    above.iter().any(|row| HONORIFIC.is_match(&row.text))
}

/// The company that opens a sentence, as in "Alder Bank plc is regulated by".
fn subject_of(row: &Row) -> Option<String> {
    let form = row
        .marks
        .iter()
        .find(|mark| mark.tag == Tag::Party(Party::Legal))?;
    let (subject, rest) = row.text.split_at(form.span.end);
    let goes_on = rest
        .trim_start_matches('.')
        .strip_prefix(' ')
        .is_some_and(|rest| rest.starts_with(char::is_lowercase) && word_count(rest) >= 3);
    let is_proper = row.text[..form.span.start]
        .split_terminator(' ')
        .all(|word| word.starts_with(|c: char| c.is_uppercase() || c == '&'));
    // A short form in lower case, such as "se", is more often a word.
    let is_form = form.span.len() > 2 && form.span.start > 0 && form.phrase != "limited";
    name(subject).filter(|_| goes_on && is_proper && is_form)
}

/// Whether a row holds just the "Ltd" or "Trading" of the name above it.
fn ends_name(row: &Row) -> bool {
    let forms = row
        .marks
        .iter()
        .filter(|mark| matches!(mark.tag, Tag::Party(Party::Legal | Party::Trade)));
    let length: usize = forms.map(|mark| mark.span.len()).sum();
    let rest = row
        .text
        .trim_start_matches("CO. ")
        .trim_start_matches("(M) ");
    length >= 3 && length + 3 >= rest.len()
}

fn introduces_seller(row: &Row, mark: &Mark, kind: Kind) -> bool {
    let is_seller = |mark: &Mark| mark.tag == Tag::Party(Party::Seller);
    match mark.tag {
        // Of two labels in a row, as in "Supplier / Merchant", the second introduces the name.
        Tag::Party(Party::Seller) => !row
            .marks_in(mark.span.end..mark.span.end + 4)
            .any(is_seller),
        Tag::Party(Party::Origin) => {
            matches!(kind, Kind::Receipt | Kind::Invoice)
                && row.text[mark.span.end..].starts_with(':')
        }
        Tag::Party(Party::Greeting) => kind != Kind::Manual,
        _ => false,
    }
}

/// The name after a label such as "Sold by", in its row or under it.
fn introduced<'a>(rows: &'a [Row], index: usize, mark: &Mark) -> Option<(String, &'a str)> {
    let row = &rows[index];
    let cell = row.cell_at(mark.span.start);
    let rest = &row.text[mark.span.end..];
    let value = |text: &str| {
        name(
            text.trim_start_matches([':', ' ', ')'])
                .split("  ")
                .next()?,
        )
    };
    let after_name_label = |row: &Row, from: usize| {
        let label = row
            .marks_in(from..from + 4)
            .find(|mark| mark.tag == Tag::Party(Party::Name))?;
        value(
            row.text[label.span.end..]
                .strip_prefix(':')
                .or(row.text[label.span.end..].strip_prefix("  "))?,
        )
    };
    let found = if mark.tag == Tag::Party(Party::Greeting) {
        value(rest.split(". ").next()?).filter(|name| !name.starts_with(char::is_lowercase))
    } else if mark.span.end < cell.end && !rest.trim_start().starts_with(':') {
        after_name_label(row, mark.span.end).or_else(|| {
            value(rest).filter(|_| {
                mark.phrase.contains(' ') || mark.phrase.contains(is_cjk) && rest.starts_with(' ')
            })
        })
    } else if mark.span.start > cell.start && !mark.phrase.contains(' ') {
        return None;
    } else if let Some(name) = value(rest).filter(|_| !row.has(Tag::Party(Party::Buyer))) {
        Some(name)
    } else if rest.contains(|c: char| c.is_ascii_digit()) {
        return None;
    } else {
        let below = rows.get(index + 1..)?;
        let labelled = below
            .iter()
            .take(4)
            .find_map(|row| Some((after_name_label(row, 0)?, row.text.as_str())));
        let next = below.first()?;
        return labelled.or_else(|| {
            Some((
                name_in(next, next.cell_above(row, mark.span.start)?)?,
                next.text.as_str(),
            ))
        });
    };
    let is_remark =
        |name: &String| word_count(name) > 4 && Row::new(name).has(Tag::Party(Party::Boilerplate));
    Some((found.filter(|name| !is_remark(name))?, &row.text))
}

/// Whether a cell is marked as the customer, by its own words or a label next to it.
fn names_buyer(rows: &[Row], index: usize, cell: Range<usize>) -> bool {
    let row = &rows[index];
    let is_buyer = |mark: &Mark| mark.tag == Tag::Party(Party::Buyer);
    let labelled_above = index
        .checked_sub(1)
        .map(|above| &rows[above])
        .is_some_and(|above| {
            above.cell_above(row, cell.start).is_some_and(|label| {
                above.marks_in(label.clone()).any(|mark| {
                    is_buyer(mark)
                        && mark.span.end + 1 >= label.end
                        && mark.span.start <= label.start + 1
                })
            })
        });
    let attention_below = cell.start == 0
        && rows.get(index + 1).is_some_and(|below| {
            below
                .marks_in(0..1)
                .any(|mark| matches!(mark.phrase, "attn" | "attention" | "t.a.v"))
        })
        && index > 0;
    labelled_above || attention_below || row.marks_in(0..cell.end).any(is_buyer)
}

/// The name that a cell holds, less a title such as "Invoice" at either end.
fn name_in(row: &Row, cell: Range<usize>) -> Option<String> {
    let is_field_value = row.text[..cell.start].trim_end().ends_with(':');
    let is_field_label = row.text[cell.clone()].ends_with(':');
    if is_field_value || is_field_label || !spelling::find(&row.text[cell.clone()]).is_empty() {
        return None;
    }
    let mut span = cell.clone();
    for mark in row
        .marks_in(cell.clone())
        .filter(|mark| matches!(mark.tag, Tag::Cue(Strength::Title, kind) if kind.is_commercial()))
    {
        if mark.span.start == cell.start {
            let rest = row.text.get(mark.span.end..cell.end)?;
            span.start = cell.end - rest.trim_start().strip_prefix(['-', '–', '—'])?.len();
        } else if row.text[..mark.span.start].ends_with('-') || row.is_prose_at(cell.start) {
            return None;
        } else {
            span.end = span.end.min(mark.span.start);
        }
    }
    let name = name(row.text.get(span)?)?;
    let parsed = Row::new(&name);
    let is_label = parsed.marks.iter().any(|mark| match mark.tag {
        Tag::Party(Party::Boilerplate | Party::Seller | Party::Greeting)
        | Tag::Cue(Strength::Strong, _) => true,
        Tag::Amount(AmountRole::Unrelated) => false,
        Tag::NumberWord => {
            mark.span.start > 0 && mark.span.end + 1 >= name.len() && mark.phrase.len() > 1
        }
        Tag::Date(_)
        | Tag::Amount(_)
        | Tag::Weekday(_)
        | Tag::Column(_)
        | Tag::Refund
        | Tag::Party(Party::Name) => mark.span.len() * 2 > name.len(),
        _ => false,
    });
    (!is_label || legal_form(&parsed).is_some()).then_some(name)
}

/// `text` as a business's name, if it looks like one.
fn name(text: &str) -> Option<String> {
    let text = LEAD_IN.find(text).map_or(text, |lead| &text[lead.end()..]);
    let text = NAME_END
        .split(text)
        .next()?
        .trim_matches(|c: char| !c.is_alphanumeric() && !".()".contains(c));
    let text = NOTICE
        .find(text)
        .map_or(text, |notice| &text[notice.end()..])
        .trim_start_matches([')', '.']);
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let lower_case_words = text
        .split(' ')
        .filter(|word| word.len() > 3 && word.starts_with(char::is_lowercase))
        .count();
    let plausible = letters >= if text.contains(is_cjk) { 2 } else { 3 }
        && digits <= 3
        && digits < letters
        && word_count(text) <= 9
        && (lower_case_words <= 1 || word_count(text) == 2)
        && !text.contains([':', '@', '=', '。'])
        && !text.ends_with("니다");
    plausible.then(|| with_letters(text).replace(['"', '«', '»'], ""))
}

/// Where a legal form such as "Ltd" starts, if the name ends with one, or starts with one in CJK or Russian.
fn legal_form(name: &Row) -> Option<Range<usize>> {
    if let Some(at) = ["(주)", "(株)"]
        .into_iter()
        .find_map(|short| name.text.find(short).map(|at| at..at + short.len()))
    {
        return Some(at);
    }
    let mut forms = name
        .marks
        .iter()
        .filter(|mark| mark.tag == Tag::Party(Party::Legal));
    let (first, last) = (forms.clone().next()?, forms.next_back()?);
    let at_end =
        // `10KG` is a weight.
        first.span.start > 0 && !name.text[..first.span.start].trim_end().ends_with(|c: char| c.is_ascii_digit() && first.phrase == "kg") && !name.text[last.span.end..].contains(char::is_alphanumeric);
    (at_end || first.phrase.contains(is_cjk) || first.phrase == "ооо")
        .then_some(first.span.start..last.span.end)
}

/// A name as people say it, without "Ltd" or "GmbH".
pub(crate) fn without_legal_form(name: &str) -> String {
    let mut name = Row::new(name);
    if let Some(form) = legal_form(&name) {
        name.text.replace_range(form, "");
    }
    name.text
}

/// The folded letters and digits alone, for loose comparison.
pub(crate) fn squeezed(text: &str) -> String {
    fold(text).replace([' ', '|'], "")
}
