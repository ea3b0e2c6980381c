//! What payment codes and boarding codes say.

use std::collections::HashMap;

use dz_types::Money;
use jiff::civil::Date;

use crate::text::figure::Figure;

/// What the codes on a page hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Code {
    pub(crate) payee: Option<String>,
    pub(crate) total: Option<Figure>,
    pub(crate) tax: Option<Figure>,
    pub(crate) currency: Option<String>,
    pub(crate) date: Option<Date>,
    /// Whether it asks for a payment.
    pub(crate) is_request: bool,
    pub(crate) traveller: Option<String>,
    /// The booking's reference.
    pub(crate) booking: Option<String>,
    /// The day of a flight. Its year is not coded.
    pub(crate) day_of_year: Option<i16>,
}

impl Code {
    /// The first of `texts` that is in a known format.
    pub(crate) fn first_of(texts: &[String]) -> Self {
        let formats = [
            sepa, swiss, czech, upi, portuguese, russian, merchant, boarding,
        ];
        let known = texts
            .iter()
            .find_map(|text| formats.iter().find_map(|read| read(text)));
        known.unwrap_or_default()
    }

    fn request(payee: Option<&str>, total: Option<&str>, currency: Option<&str>) -> Self {
        let is_code =
            |code: &&str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
        Self {
            payee: payee
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(String::from),
            total: total.and_then(figure),
            currency: currency.filter(is_code).map(String::from),
            is_request: true,
            ..Self::default()
        }
    }
}

fn figure(decimal: &str) -> Option<Figure> {
    Some(Figure::from(&Money::from_decimal(decimal)?)).filter(|figure| figure.0 > 0)
}

fn date(digits: &str) -> Option<Date> {
    Date::strptime("%Y%m%d", digits.get(..8)?).ok()
}

fn pairs(text: &str, between: char, within: char) -> HashMap<&str, &str> {
    text.split(between)
        .filter_map(|pair| pair.split_once(within))
        .collect()
}

/// EPC069-12, also known as GiroCode.
fn sepa(text: &str) -> Option<Code> {
    let lines: Vec<_> = text.lines().collect();
    let sum = lines.get(7).and_then(|sum| sum.split_at_checked(3));
    (*lines.first()? == "BCD").then(|| {
        Code::request(
            lines.get(5).copied(),
            sum.map(|it| it.1),
            sum.map(|it| it.0),
        )
    })
}

/// The Swiss QR-bill.
fn swiss(text: &str) -> Option<Code> {
    let line = |number| text.lines().nth(number);
    (line(0)? == "SPC").then(|| Code::request(line(5), line(18), line(19)))
}

/// The Short Payment Descriptor.
fn czech(text: &str) -> Option<Code> {
    let fields = pairs(text.strip_prefix("SPD*")?, '*', ':');
    Some(Code::request(
        fields.get("RN").copied(),
        fields.get("AM").copied(),
        fields.get("CC").copied(),
    ))
}

fn upi(text: &str) -> Option<Code> {
    let query = text
        .strip_prefix("upi://pay?")?
        .replace("%20", " ")
        .replace('+', " ");
    let fields = pairs(&query, '&', '=');
    Some(Code::request(
        fields.get("pn").copied(),
        fields.get("am").copied(),
        Some("INR"),
    ))
}

/// The code that Portugal requires on each invoice and receipt.
fn portuguese(text: &str) -> Option<Code> {
    let fields = pairs(text, '*', ':');
    Some(Code {
        date: Some(date(fields.get("F").filter(|_| text.starts_with("A:"))?)?),
        total: figure(fields.get("O")?),
        tax: fields.get("N").and_then(|tax| figure(tax)),
        ..Code::default()
    })
}

/// The code that Russia requires on each receipt.
fn russian(text: &str) -> Option<Code> {
    let fields = pairs(text, '&', '=');
    Some(Code {
        date: Some(date(
            fields.get("t").filter(|_| fields.contains_key("fn"))?,
        )?),
        total: figure(fields.get("s")?),
        ..Code::default()
    })
}

/// EMVCo's merchant code, which Pix, PayNow and others use: tags and lengths of two digits each.
fn merchant(text: &str) -> Option<Code> {
    let (mut rest, mut fields) = (text.strip_prefix("000201")?, HashMap::new());
    while let Some((tag, length)) = rest
        .get(..2)
        .zip(rest.get(2..4).and_then(|length| length.parse().ok()))
    {
        let value;
        (value, rest) = rest[4..].split_at_checked(length)?;
        fields.insert(tag, value);
    }
    Some(Code::request(
        fields.get("59").copied(),
        fields.get("54").copied(),
        None,
    ))
}

/// IATA's bar-coded boarding pass, whose fields have fixed widths.
fn boarding(text: &str) -> Option<Code> {
    let is_pass = text.starts_with('M')
        && text
            .get(30..36)?
            .bytes()
            .all(|byte| byte.is_ascii_uppercase());
    Some(Code {
        day_of_year: Some(text.get(44..47).filter(|_| is_pass)?.trim().parse().ok()?),
        traveller: Some(text.get(2..22)?.trim().into()),
        booking: Some(text.get(23..30)?.trim().to_owned())
            .filter(|it| it.len() >= 5 && it.bytes().all(|byte| byte.is_ascii_alphanumeric())),
        ..Code::default()
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn read(text: &str) -> Code {
        Code::first_of(&["https://shop.example".into(), text.into()])
    }

    #[test]
    fn a_request_for_payment_gives_its_payee_and_sum() {
        let swiss = format!(
            "SPC\r\n0200\r\n1\r\nCH00\r\nS\r\nFern Tools{}12.50\r\nCHF",
            "\r\n".repeat(13)
        );
        for text in [
            "BCD\n002\n1\nSCT\n\nFern Tools\nDE00\nEUR12.5",
            &swiss,
            "SPD*1.0*ACC:CZ00*AM:12.50*CC:CZK*RN:Fern Tools",
            "upi://pay?pa=fern@bank&pn=Fern%20Tools&am=12.50",
            "0002015303986540512.505910Fern Tools6304ABCD",
        ] {
            let code = read(text);
            assert_eq!(
                (code.payee.as_deref(), code.total),
                (Some("Fern Tools"), Figure::parse("12.50")),
                "{text}"
            );
        }
    }

    #[test]
    fn a_fiscal_code_gives_its_date_and_sum() {
        for text in [
            "A:500000000*B:999999990*F:20260314*N:2.34*O:12.50",
            "t=20260314T1402&s=12.50&fn=1&i=2&fp=3&n=1",
        ] {
            let code = read(text);
            assert_eq!(
                (code.date, code.total),
                (date("20260314"), Figure::parse("12.50")),
                "{text}"
            );
        }
    }

    #[test]
    fn a_boarding_code_gives_its_reference_and_day() {
        let code = read("M1HOLDER/A            EKXQWRT LISOSLXX 0123 073Y012A0001 100");
        assert_eq!(
            (code.booking.as_deref(), code.day_of_year),
            (Some("KXQWRT"), Some(73))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_code_gives_a_sum_below_zero(text in r"(BCD\n|SPC\n|SPD\*|upi://pay\?|000201|M1|A:)(AM:|am=|F:|O:|54|0[0-9]|-1|é|\n|\*|&|\PC){0,60}") {
            prop_assert!(read(&text).total.is_none_or(|total| total.0 > 0));
        }
    }
}
