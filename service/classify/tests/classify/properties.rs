use dz_classify::{Subject, classify_as, gemma};
use dz_read::Format;
use dz_types::Kind;
use jiff::civil::date;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{content, named, pdf};

const PIECES: [&str; 52] = [
    "Change",
    "Tax",
    "1O.5l",
    "14:02",
    "SDN BHD",
    "www.total.com",
    "ﷺ",
    "code",
    "Total",
    "Invoice",
    "Receipt",
    "Rechnung",
    "No.",
    "Date",
    "due",
    "Seller",
    "Name",
    "Bill to",
    "Ltd",
    "Refund",
    "Warranty",
    "Check-in",
    "welcome to",
    "합 계",
    "請求書",
    "株式会社",
    "(주)",
    "年",
    "月",
    "원",
    "€",
    "$",
    "RM",
    "12",
    "03",
    "2026",
    "1,234.50",
    "May",
    "3 May 2026",
    "-",
    "/",
    ".",
    ",",
    ":",
    " ",
    " ",
    "  ",
    "\n",
    "\n",
    "é",
    "İ",
    "\u{301}",
];

fn jumble() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_a_safe_title_and_a_confidence(name in jumble(), text in prop_oneof![jumble(), any::<String>()]) {
        let mut content = content(Format::Picture, &text);
        content.metadata.legibility = Some(1.0);
        content.metadata.heading = Some(name.clone());
        content.metadata.size = Some((u32::MAX, text.len() as u32));
        let subject = Subject::new(&name, &content);
        let ruled = [Kind::Receipt, Kind::Invoice, Kind::Booking, Kind::Manual].map(|kind| classify_as(&subject, &kind.into(), dz_types::Decider::Rule, ""));
        for answer in [named(&name, &content), gemma::judge(&subject, None, &text, "model")].into_iter().chain(ruled) {
            prop_assert!((0.0..=1.0).contains(&answer.confidence));
            prop_assert!((1..=80).contains(&answer.title.len()));
            prop_assert!(!answer.title.contains(['/', '\\', '.', ' ', '\n']));
        }
    }

    #[test]
    fn a_date_is_read_in_every_spelling(
        (year, month, day) in (1990..2027_i16, 1..=12_i8, 1..=28_i8),
        spelling in prop::sample::select(&["%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%-d %B %Y", "%b %-d, %Y", "%d-%b-%y", "%Y年%-m月%-d日", "%Y. %-m. %-d."][..]),
    ) {
        let issued = date(year, month, day);
        prop_assert_eq!(pdf(&format!("Invoice\nInvoice date: {}\nTotal 5,00 €", issued.strftime(spelling))).date, Some(issued));
    }

    #[test]
    fn an_amount_is_read_with_any_separators(
        (thousands, units, cents) in (1..1000, 0..1000, 0..100),
        (group, point) in prop::sample::select(&[(",", "."), (".", ","), (" ", ","), ("\u{202f}", ","), ("'", "."), ("", ".")][..]),
    ) {
        let answer = pdf(&format!("Invoice\nAmount due  {thousands}{group}{units:03}{point}{cents:02}"));
        prop_assert_eq!(answer.total.map(|total| total.to_string()), Some(format!("{thousands}{units:03}.{cents:02}")));
    }
}
