//! Exact amounts of money.

mod typed;

pub use typed::currency_code;

use std::fmt;

use iso_currency::Currency;
use serde::{Serialize, Serializer};

/// No currency in ISO 4217 has more.
const MOST_DECIMALS: usize = 4;
const MOST_WHOLE_DIGITS: usize = 14;
/// For an amount whose currency is not known.
const USUAL_DECIMALS: usize = 2;

/// An amount, and its currency if that is known. It prints as a plain number, with the currency's own
/// number of decimals, and with more only if it has more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Money {
    ten_thousandths: i64,
    currency: Option<String>,
}

impl Money {
    /// An amount of no known currency.
    pub fn from_thousandths(thousandths: i64) -> Self {
        Self {
            ten_thousandths: thousandths.saturating_mul(10),
            currency: None,
        }
    }

    /// Reads a number as programs write it: with a decimal point, and no grouping.
    pub fn from_decimal(text: &str) -> Option<Self> {
        let text = text.trim();
        let (sign, text) = text.split_at(usize::from(text.starts_with(['-', '+'])));
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let significant = fraction.trim_end_matches('0');
        let is_number = whole.len() + fraction.len() > 0
            && whole
                .bytes()
                .chain(fraction.bytes())
                .all(|byte| byte.is_ascii_digit());
        if !is_number || whole.len() > MOST_WHOLE_DIGITS || significant.len() > MOST_DECIMALS {
            return None;
        }
        let ten_thousandths = format!("{sign}{whole}{significant:0<MOST_DECIMALS$}")
            .parse()
            .ok()?;
        Some(Self {
            ten_thousandths,
            currency: None,
        })
    }

    /// The same amount in the currency with this ISO 4217 code.
    pub fn in_currency(self, currency: Option<String>) -> Self {
        Self { currency, ..self }
    }

    /// The ISO 4217 code.
    pub fn currency(&self) -> Option<&str> {
        self.currency.as_deref()
    }

    /// The amount in ten-thousandths, in which every currency is exact.
    pub fn amount(&self) -> i64 {
        self.ten_thousandths
    }

    /// The sum of both, in this one's currency.
    pub fn plus(self, other: &Self) -> Self {
        Self {
            ten_thousandths: self.ten_thousandths.saturating_add(other.ten_thousandths),
            ..self
        }
    }

    /// The same, as money that is given back.
    pub fn refunded(self) -> Self {
        Self {
            ten_thousandths: -self.ten_thousandths.abs(),
            ..self
        }
    }

    /// How many decimals its currency has.
    pub fn decimals(&self) -> usize {
        let currency = self.currency().and_then(Currency::from_code);
        currency
            .and_then(Currency::exponent)
            .map_or(USUAL_DECIMALS, usize::from)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (
            if self.ten_thousandths < 0 { "-" } else { "" },
            self.ten_thousandths.unsigned_abs(),
        );
        let fraction = format!("{:0MOST_DECIMALS$}", size % 10_000);
        let fraction = &fraction[..fraction.trim_end_matches('0').len().max(self.decimals())];
        let point = if fraction.is_empty() { "" } else { "." };
        write!(formatter, "{sign}{}{point}{fraction}", size / 10_000)
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_has_the_decimals_of_its_currency_and_loses_no_digit() {
        for (written, currency, printed) in [
            ("4.2", Some("EUR"), "4.20"),
            ("1200.00", Some("JPY"), "1200"),
            ("1200.5", Some("JPY"), "1200.5"),
            ("12.34", Some("KWD"), "12.340"),
            ("-0.125", Some("KWD"), "-0.125"),
            ("+7", None, "7.00"),
            (".500000", Some("not a code"), "0.50"),
        ] {
            let money = Money::from_decimal(written)
                .unwrap()
                .in_currency(currency.map(String::from));
            assert_eq!(money.to_string(), printed);
        }
    }

    #[test]
    fn only_a_plain_number_is_read() {
        for text in [
            "",
            ".",
            "-",
            "1,5",
            "1.2.3",
            "1e3",
            "--1",
            "0.00001",
            "999999999999999",
        ] {
            assert_eq!(Money::from_decimal(text), None, "{text}");
        }
    }
}
