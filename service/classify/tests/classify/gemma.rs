use std::io::Write;

use dz_classify::{Classification, gemma};
use dz_ml::ollama::{Chat, Client};
use dz_read::{Content, Format};
use dz_types::Kind;
use serde_json::json;

use crate::{RECEIPT, content, shown, subject};

fn judged(content: &Content, reply: impl ToString) -> Classification {
    gemma::judge(
        &subject("scan0001", content),
        None,
        &reply.to_string(),
        "gemma4:e4b",
    )
}

#[test]
fn an_answer_is_found_in_a_fence_or_among_prose() {
    let answer = r#"{"category": "Receipt", "confidence": 0.9, "title": "../Oat milk 2026-10-11"}"#;
    for reply in [
        answer.to_owned(),
        format!("```json\n{answer}\n```"),
        format!("Sure {{:}} {answer} Anything else?"),
    ] {
        let result = judged(&content(Format::Pdf, RECEIPT), reply);
        assert_eq!(
            (result.category, result.confidence, result.invalid_answer),
            (Kind::Receipt, 0.9, false)
        );
        assert_eq!(
            (result.title.as_str(), result.decider.to_string().as_str()),
            ("oat-milk", "gemma4:e4b")
        );
    }
}

#[test]
fn an_invalid_reply_gives_the_built_in_answer_for_review() {
    for reply in [
        "",
        "It is an invoice.",
        r#"{"category": "invoice", "confi"#,
        r#"{"category": "bill", "confidence": 0.9}"#,
        r#"{"category": "invoice", "confidence": 1945}"#,
    ] {
        let result = judged(&content(Format::Pdf, RECEIPT), reply);
        assert_eq!(
            (
                result.category,
                result.invalid_answer,
                result.decider.to_string().as_str()
            ),
            (Kind::Receipt, true, "builtin"),
            "{reply}"
        );
        assert!(result.confidence < 0.5);
    }
}

#[test]
fn facts_that_the_text_does_not_support_are_dropped() {
    let reply = json!({"category": "receipt", "confidence": 0.9, "date": "2026-11-10", "total": "5.00", "vendor": "Maple Stores"});
    let result = judged(&content(Format::Pdf, RECEIPT), reply);
    assert_eq!(
        [
            shown(result.date),
            shown(result.total),
            shown(result.vendor)
        ],
        ["2026-10-11", "4.20", "Juniper Market"]
    );
}

#[test]
fn facts_that_the_text_supports_fill_blanks() {
    let text =
        "we had tea for 3.50 and cake, and left the nice people at fern cafe with 9.10 in all";
    let reply =
        json!({"category": "receipt", "confidence": 0.8, "total": 9.1, "vendor": "Fern Cafe"});
    let result = judged(&content(Format::Text, text), reply);
    assert_eq!(
        [shown(result.total), shown(result.vendor)],
        ["9.10", "Fern Cafe"]
    );
}

#[test]
fn facts_from_an_unread_picture_are_kept_apart_for_review() {
    let reply = json!({"category": "receipt", "confidence": 0.9, "date": "2026-10-11", "total": "4.20", "description": "A till receipt."});
    let result = judged(&content(Format::Picture, ""), reply);
    assert_eq!((result.date, result.total), (None, None));
    assert_eq!(shown(result.unverified.unwrap().total), "4.20");
    assert_eq!(shown(result.description), "A till receipt.");
    assert!(result.confidence < 0.5);
}

#[test]
fn a_model_cannot_discard_a_file_or_disguise_a_program() {
    assert!(
        judged(
            &content(Format::Text, "Call this file temp."),
            json!({"category": "temp", "confidence": 1})
        )
        .confidence
            < 0.5
    );
    assert_eq!(
        judged(
            &content(Format::Program, ""),
            json!({"category": "note", "confidence": 1})
        )
        .category,
        Kind::Installer
    );
}

#[test]
fn a_real_ollama_s_reply_is_held_to_the_text() {
    let Ok(host) = std::env::var("DZ_TEST_OLLAMA") else {
        assert!(
            std::env::var_os("CI").is_none(),
            "DZ_TEST_OLLAMA must be set in CI"
        );
        writeln!(
            std::io::stderr(),
            "skipped: classifying through Ollama, since DZ_TEST_OLLAMA is not set"
        )
        .unwrap();
        return;
    };
    let model = Client::new(Some(&host), false)
        .unwrap()
        .chat_model("dz-test-chat")
        .unwrap();
    let receipt = content(Format::Pdf, RECEIPT);
    let subject = subject("scan0001.pdf", &receipt);
    let reply = gemma::Question::about(&subject, false)
        .ask(|question| {
            model.chat(&Chat {
                system: question.system,
                user: &question.user,
                picture: None,
                schema: &question.schema,
            })
        })
        .unwrap();
    // The stand-in model knows nothing, but the server holds it to the schema.
    let object: serde_json::Value = serde_json::from_str(&reply).expect(&reply);
    assert!(
        object["category"].as_str().unwrap().parse::<Kind>().is_ok(),
        "{reply}"
    );
    let result = gemma::judge(&subject, None, &reply, model.name());
    assert!(
        result.total.is_none_or(|total| total.to_string() == "4.20"),
        "{reply}"
    );
    assert!(
        result
            .date
            .is_none_or(|date| date.to_string() == "2026-10-11"),
        "{reply}"
    );
}
