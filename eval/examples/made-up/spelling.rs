//! How each language writes dates and amounts.

use jiff::civil::Date;

/// Formats as `strftime` does, with `%B` in `language`.
pub(crate) fn date(date: Date, pattern: &str, language: &str) -> String {
    let months = match language {
        "de" => {
            "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
        }
        "es" => {
            "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
        }
        "fr" => {
            "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
        }
        "it" => {
            "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre"
        }
        "nl" => {
            "januari februari maart april mei juni juli augustus september oktober november december"
        }
        "pt" => {
            "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
        }
        _ => return date.strftime(pattern).to_string(),
    };
    let month = months
        .split(' ')
        .nth(date.month() as usize - 1)
        .expect("twelve months");
    date.strftime(&pattern.replace("%B", month)).to_string()
}

/// An amount, given in hundredths. `whole` leaves the decimals out, as for yen and won.
pub(crate) fn amount(cents: i64, language: &str, whole: bool) -> String {
    let (group, point) = match language {
        "de" | "es" | "it" | "nl" | "pt" => ('.', ','),
        "fr" => (' ', ','),
        _ => (',', '.'),
    };
    let mut text = (cents / 100).to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, group);
    }
    if whole {
        text
    } else {
        format!("{text}{point}{:02}", cents % 100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_grouped_as_each_language_does() {
        assert_eq!(amount(123_450, "fr", false), "1 234,50");
        assert_eq!(amount(12_305, "de", false), "123,05");
        assert_eq!(amount(120_000_000, "ko", true), "1,200,000");
    }
}
