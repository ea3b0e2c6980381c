//! Amounts and currencies as a person types them.

use iso_currency::Currency;

use super::Money;
use crate::{Cause, Result};

/// Signs that stand for one currency alone, and those that several share.
const SIGNS: [(&str, &str); 7] = [
    ("€", "EUR"),
    ("£", "GBP"),
    ("₹", "INR"),
    ("₩", "KRW"),
    ("₺", "TRY"),
    ("zł", "PLN"),
    ("₪", "ILS"),
];
const SHARED_SIGNS: [&str; 3] = ["$", "¥", "kr"];

/// The ISO 4217 code for a code in any letter case, or for a sign.
pub fn currency_code(typed: &str) -> Result<String> {
    let typed = typed.trim();
    let code = SIGNS
        .iter()
        .find(|(sign, _)| *sign == typed)
        .map_or(typed.to_uppercase(), |(_, code)| (*code).into());
    if Currency::from_code(&code).is_some() {
        Ok(code)
    } else if SHARED_SIGNS.contains(&typed) {
        Err(Cause::Invalid.error(format!(
            "several currencies are written {typed}; give its code, such as USD, JPY or SEK"
        )))
    } else {
        Err(Cause::Invalid.error(format!(
            "{typed:?} is not a currency; give a code such as EUR or USD"
        )))
    }
}

impl Money {
    /// Reads `1,234.56`, `1.234,56`, `-12,5`, `(12.00)` or `€12`. It is in `currency` unless it names its own.
    /// The currency's decimals settle whether `1,234` is a thousand.
    pub fn from_typed(typed: &str, currency: Option<&str>) -> Result<Self> {
        let refuse = |why: &str| Cause::Invalid.error(format!("the amount {typed:?} {why}"));
        let unreadable = || refuse("is not a number such as 1234.56");
        let is_digit = |c: char| c.is_ascii_digit();
        let (first, last) = typed
            .find(is_digit)
            .zip(typed.rfind(is_digit))
            .ok_or_else(unreadable)?;
        let first = first - usize::from(typed[..first].trim_start_matches(['-', ' ']) == ".");
        let (before, after) = (
            &typed[..first],
            typed[last + 1..]
                .trim_start_matches(",-")
                .trim_start_matches(".-"),
        );
        let is_negative = before.contains(['-', '−', '(']) || after.trim() == "-";
        let unit = [before, after]
            .concat()
            .replace(['-', '−', '+', '(', ')'], "");
        let currency = match unit.trim() {
            unit if unit.is_empty() || SHARED_SIGNS.contains(&unit) => currency.map(String::from),
            unit => Some(currency_code(unit).map_err(|_| unreadable())?),
        };
        let decimals = Self::from_thousandths(0)
            .in_currency(currency.clone())
            .decimals();

        let number = &typed[first..=last];
        let (whole, fraction) = match number
            .rfind(['.', ','])
            .map(|at| (&number[..at], &number[at..=at], &number[at + 1..]))
        {
            Some((whole, mark, _)) if whole.contains(mark) => (number, ""),
            Some((whole, _, rest))
                if rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') =>
            {
                if currency.is_none() || decimals >= 3 {
                    return Err(refuse(&format!(
                        "may be {whole}{rest} or a little over {whole}; write {whole}{rest} or {whole}.{rest}0"
                    )));
                }
                (number, "")
            }
            Some((whole, _, fraction)) => (whole, fraction),
            None => (number, ""),
        };
        let groups: Vec<_> = whole
            .split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}'])
            .collect();
        // In India, all groups but the last have two digits.
        let is_grouped = match &groups[..] {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && last.len() == 3
                    && middle.iter().all(|it| (2..=3).contains(&it.len()))
            }
            _ => true,
        };
        let sign = if is_negative { "-" } else { "" };
        let amount = Self::from_decimal(&format!("{sign}{}.{fraction}", groups.concat()))
            .filter(|_| is_grouped);
        let amount = amount.ok_or_else(unreadable)?.in_currency(currency);
        match amount.currency() {
            Some(code) if fraction.trim_end_matches('0').len() > decimals => {
                Err(refuse(&format!("has more decimals than {code} has")))
            }
            _ => Ok(amount),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str, currency: Option<&str>) -> Result<String> {
        Money::from_typed(typed, currency)
            .map(|it| format!("{it} {}", it.currency().unwrap_or("?")))
    }

    #[test]
    fn an_amount_is_read_however_it_is_typed() {
        for (typed, currency, expected) in [
            ("1,234.56", None, "1234.56 ?"),
            ("1.234,56 €", Some("USD"), "1234.56 EUR"),
            ("1 234,5", None, "1234.50 ?"),
            ("chf 1'200.-", None, "1200.00 CHF"),
            ("(12.00)", None, "-12.00 ?"),
            ("-$4.2", Some("CAD"), "-4.20 CAD"),
            ("1,234", Some("USD"), "1234.00 USD"),
            ("1.234", Some("JPY"), "1234 JPY"),
            ("1,23,456", None, "123456.00 ?"),
            ("1.2340", Some("KWD"), "1.234 KWD"),
            ("0.125", Some("KWD"), "0.125 KWD"),
            (".5", None, "0.50 ?"),
        ] {
            assert_eq!(read(typed, currency).as_deref(), Ok(expected), "{typed}");
        }
    }

    #[test]
    fn a_doubtful_amount_is_refused_with_the_reason() {
        for (typed, currency, reason) in [
            ("1,234", None, "may be 1234"),
            ("1,234", Some("KWD"), "may be 1234"),
            ("12.5", Some("JPY"), "more decimals"),
            ("1.2.3", None, "not a number"),
            ("12,34,5", None, "not a number"),
            ("1e3", None, "not a number"),
            ("=1+1", None, "not a number"),
            ("twelve", None, "not a number"),
        ] {
            assert!(
                read(typed, currency)
                    .unwrap_err()
                    .to_string()
                    .contains(reason),
                "{typed}"
            );
        }
    }
}
