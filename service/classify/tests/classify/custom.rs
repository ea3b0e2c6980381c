use dz_classify::{Classification, CustomKind, Prototypes, Subject, classify, classify_as, gemma};
use dz_read::Format;
use dz_types::Kind;

use crate::{RECEIPT, content, shown};

const PAYSLIP: &str =
    "Harbour Tools Ltd\nPay slip\nDate: 2026-05-28\nGross pay  2,900.00\nNet pay  2,210.40";

fn kinds() -> [CustomKind; 2] {
    [
        CustomKind::new("payslip", "a salary slip from an employer", None),
        CustomKind::new("recipe", "ingredients and steps for cooking a dish", None),
    ]
}

fn by_words(text: &str) -> Classification {
    let (content, kinds) = (content(Format::Pdf, text), kinds());
    let mut subject = Subject::new("scan0001.pdf", &content);
    subject.custom_kinds = &kinds;
    classify(&subject, None)
}

#[test]
fn a_custom_kind_wins_by_its_words_and_names_the_file() {
    let answer = by_words(PAYSLIP);
    assert_eq!(shown(answer.custom_kind), "payslip");
    assert_eq!(answer.title, "harbour-tools-payslip");
    assert_eq!(answer.category, Kind::Document);
    assert_eq!(shown(answer.date), "2026-05-28");
    assert!(answer.confidence > 0.5);
}

#[test]
fn a_passing_mention_does_not_make_a_custom_kind() {
    let answer = by_words(&RECEIPT.replace("Oat milk", "Recipe book"));
    assert_eq!((answer.category, answer.custom_kind), (Kind::Receipt, None));
}

#[test]
fn a_custom_kind_must_lie_nearer_than_every_built_in_one() {
    let unit = |cosine: f32| vec![cosine, (1.0 - cosine * cosine).sqrt()];
    let mirrored = |cosine: f32| vec![cosine, -unit(cosine)[1]];
    let descriptions = Prototypes::descriptions();
    let vectors = descriptions
        .iter()
        .map(|text| unit(if text.contains("contract") { 0.7 } else { 0.6 }));
    let prototypes = Prototypes::new(vectors.collect());
    let content = content(Format::Pdf, "Mietvertrag über die Wohnung im ersten Stock");
    for (cosine, expected) in [(0.76, "lease"), (0.69, "-")] {
        let kinds = [CustomKind::new(
            "lease",
            "renting a home",
            Some(mirrored(cosine)),
        )];
        let mut subject = Subject::new("scan0001.pdf", &content);
        subject.text_vector = Some(&[1.0, 0.0]);
        subject.custom_kinds = &kinds;
        assert_eq!(
            shown(classify(&subject, Some(&prototypes)).custom_kind),
            expected
        );
    }
}

#[test]
fn a_model_may_name_a_custom_kind_only_if_there_is_one() {
    let (content, kinds) = (content(Format::Pdf, PAYSLIP), kinds());
    let reply = r#"{"category": "Payslip", "confidence": 0.8}"#;
    let mut subject = Subject::new("scan0001.pdf", &content);
    assert!(gemma::judge(&subject, None, reply, "model").invalid_answer);
    subject.custom_kinds = &kinds;
    let answer = gemma::judge(&subject, None, reply, "model");
    assert_eq!(shown(answer.custom_kind), "payslip");
    assert_eq!((answer.category, answer.confidence), (Kind::Document, 0.8));
}

#[test]
fn a_rule_s_kind_gets_its_own_facts_and_title() {
    let content = content(Format::Pdf, RECEIPT);
    let answer = classify_as(
        &Subject::new("scan0001.pdf", &content),
        &Kind::Warranty.into(),
        dz_types::Decider::Rule,
        "rule 2",
    );
    assert_eq!(
        (answer.confidence, answer.decider.to_string().as_str()),
        (1.0, "rule")
    );
    assert_eq!(
        (answer.title.as_str(), answer.total),
        ("juniper-market-warranty", None)
    );
    assert_eq!(answer.evidence.reasons[0].detail, "rule 2");
}
