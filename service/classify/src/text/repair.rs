//! Undoing the slips that OCR makes in numbers and names. Scanners' text layers have them too.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

use super::lexicon::{self, AmountRole, Tag};
use super::{pattern::pattern, signs};

/// A date or an amount in which letters may stand for digits.
static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| pattern("[0-9OoIl]+(?:[.,/-][0-9OoIl]+)+[A-Za-z]?"));

static REWRITES: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
    [
        // A date glued to its time.
        (
            "([0-9]{1,2}[./-][0-9]{1,2}[./-](?:20[0-9]{2}|[0-9]{2}))([0-2]?[0-9]:[0-5][0-9])",
            "$1 $2",
        ),
        // No slip, but French tills set the sign in the place of the comma.
        (
            r"((?:^|[^0-9.,])[0-9]+)€([0-9]{2})($|[^0-9.,])",
            "$1,$2 €$3",
        ),
        // Cents with no zero before their point.
        (r"([A-Za-z:]  ?-?|[$£] ?)\.([0-9]{2})$", "${1}0.$2"),
        // A space within a time.
        ("([0-9]): ([0-5][0-9] ?[AP]M)", "$1:$2"),
        // A date with a comma for a point.
        (
            r"(?-u:\b)([0-3][0-9])(?:,([01][0-9])[.,]|\.([01][0-9]),)(20[0-9]{2})(?-u:\b)",
            "$1.$2$3.$4",
        ),
        // A space within yen, won or rupiah.
        (
            r"([¥₩]|Rp\.?)( ?[0-9]{1,3}[.,]) ([0-9]{3})(?-u:\b)",
            "$1$2$3",
        ),
        // A space before the cents that end a row.
        ("(  [0-9]{1,5},) ([0-9]{2}(?: ?€| EUR)?)$", "$1$2"),
        // A misread letter in a Malaysian company's legal form.
        (
            r"(?i-u)\bS(?:[a-z ]N|D[a-z])\.? ?B(?:[a-z]?D|H[a-z])\b",
            "Sdn Bhd",
        ),
    ]
    .map(|(source, replacement)| (pattern(source), replacement))
});

/// An amount that ends its row and whose decimal point was lost or taken for a hyphen.
static POINTLESS: LazyLock<Regex> =
    LazyLock::new(|| pattern("^([^0-9]+[0-9]{1,4})[ -]([0-9]{2})$"));

/// `row` as it was most likely printed.
pub(crate) fn repaired(row: &str) -> String {
    let mut text = FIGURE
        .replace_all(row, |figure: &Captures| {
            let figure = figure.get_match();
            with_digits(&row[..figure.start()], figure.as_str()).into_owned()
        })
        .into_owned();
    for (slip, replacement) in REWRITES.iter() {
        if let Cow::Owned(mended) = slip.replace_all(&text, *replacement)
            && !is_respelling(&text, &mended)
        {
            text = mended;
        }
    }
    if POINTLESS.is_match(&text) && names_money(&text) {
        text = POINTLESS.replace(&text, "$1.$2").into_owned();
    }
    text
}

/// `name` with letters for the look-alikes within its words, as in `G0LDEN`, `SERVlCE` and `HoteI`.
pub(crate) fn with_letters(name: &str) -> String {
    let words: Vec<_> = name.split(' ').map(word_with_letters).collect();
    words.join(" ")
}

fn word_with_letters(word: &str) -> String {
    let letters: Vec<_> = word.chars().collect();
    let is_code =
        word.matches(char::is_alphabetic).count() < 4 || word.contains(|c| matches!(c, '2'..='9'));
    if is_code {
        return word.to_owned();
    }
    let in_capitals = !word.contains(|c: char| c.is_lowercase() && c != 'l');
    let mended = letters.iter().enumerate().map(|(at, &c)| {
        let (before, after) = (&letters[..at], &letters[at + 1..]);
        let has_letter = |side: &[char]| side.iter().any(|c| c.is_alphabetic());
        let is_inside = has_letter(before) && has_letter(after);
        match c {
            '0' if is_inside && in_capitals => 'O',
            '0' if is_inside => 'o',
            '1' if is_inside && in_capitals => 'I',
            '1' if is_inside => 'l',
            'l' if in_capitals
                && before.last().is_some_and(|c| c.is_uppercase())
                && after.first().is_some_and(|c| c.is_uppercase()) =>
            {
                'I'
            }
            // Words that begin with `In`, `Im` and the like are joined to others on purpose.
            'I' if before.last().is_some_and(|c| c.is_lowercase())
                && after.first().is_none_or(|c| "adeikouy".contains(*c)) =>
            {
                'l'
            }
            _ => c,
        }
    });
    mended.collect()
}

/// Whether two texts differ only in letter case and full stops, so that the printed one was right.
fn is_respelling(printed: &str, mended: &str) -> bool {
    let plain = |text: &str| text.replace('.', "").to_lowercase();
    plain(printed) == plain(mended)
}

/// `figure` with digits for its letters, unless it is part of a word or a code.
fn with_digits<'a>(before: &str, figure: &'a str) -> Cow<'a, str> {
    let in_word = (before.ends_with(char::is_alphabetic) && signs::ending(before).is_none())
        || figure.ends_with(|c: char| c.is_alphabetic() && !"OoIl".contains(c));
    let digits: String = figure
        .chars()
        .map(|c| match c {
            'O' | 'o' => '0',
            'I' | 'l' => '1',
            other => other,
        })
        .collect();
    let lengths: Vec<_> = digits.split(['.', ',', '/', '-']).map(str::len).collect();
    let is_date = matches!(lengths[..], [1 | 2, 1 | 2, 2 | 4] | [4, 2, 2]);
    let is_amount =
        lengths.last() == Some(&2) && !digits.contains(['/', '-']) && !figure.ends_with('l');
    let printed = figure.bytes().filter(u8::is_ascii_digit).count();
    let is_mostly_digits = printed * 2 >= lengths.iter().sum();
    if !in_word && is_mostly_digits && (is_date || is_amount) {
        Cow::Owned(digits)
    } else {
        Cow::Borrowed(figure)
    }
}

/// Whether the row's label is one that an amount follows, and not a count.
fn names_money(row: &str) -> bool {
    let marks = lexicon::marks(row);
    let mut roles = marks.iter().filter_map(|mark| match mark.tag {
        Tag::Amount(role) => Some(role),
        _ => None,
    });
    roles.clone().next().is_some()
        && roles.all(|role| {
            !matches!(
                role,
                AmountRole::Other | AmountRole::Unrelated | AmountRole::Paid
            )
        })
}

#[cfg(test)]
mod tests {
    use super::{repaired, with_letters};

    #[test]
    fn look_alikes_in_names_become_letters() {
        assert_eq!(with_letters("C0RNER SERVlCE HoteI"), "CORNER SERVICE Hotel");
        for name in [
            "McIntyre DriveIn",
            "A1 Cars",
            "Studio 10",
            "PARTS4U",
            "Allo",
        ] {
            assert_eq!(with_letters(name), name);
        }
    }

    #[test]
    fn slips_are_undone() {
        for (read, printed) in [
            ("Total  RM1O.5O", "Total  RM10.50"),
            ("O3/1l/2026", "03/11/2026"),
            ("14/03/2618:05", "14/03/26 18:05"),
            ("3/14/20269:05", "3/14/2026 9:05"),
            ("14,03.2026", "14.03.2026"),
            ("合計  ¥1, 280", "合計  ¥1,280"),
            ("Summe  12, 50", "Summe  12,50"),
            ("Rounding  -.02", "Rounding  -0.02"),
            ("Total  28-90", "Total  28.90"),
            ("Change  3 15", "Change  3.15"),
            ("LANTERN SDH BHD", "LANTERN Sdn Bhd"),
        ] {
            assert_eq!(repaired(read), printed);
        }
    }

    #[test]
    fn sound_text_is_left_alone() {
        for text in [
            "NO.12, Vol.10",
            "Total items 2 10",
            "Invoice IO-2026",
            "Milk 1.5l",
            "May 3, 26",
            "LANTERN SDN. BHD.",
        ] {
            assert_eq!(repaired(text), text);
        }
    }
}
