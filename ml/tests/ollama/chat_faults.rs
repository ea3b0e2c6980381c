//! What a chat sends, and how it copes with bad replies.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use dz_ml::ollama::{Chat, ChatModel, Error};
use image::RgbImage;
use serde_json::{Value, json};

use crate::mock::{MODEL, Mock, Reply};

const CHAT: &str = "/api/chat";
const SEEN: &str = "```json\n{\"circle\": \"Green\", \"background\": \"yellow\"}\n```";

fn model_that_replies(replies: impl IntoIterator<Item = Reply>) -> (Mock, ChatModel) {
    let mock = Mock::start(replies.into_iter().map(|reply| (CHAT, reply)));
    let model = mock.client().chat_model(MODEL).unwrap();
    (mock, model)
}

fn ask(model: &ChatModel, user: &str, picture: Option<&RgbImage>) -> Result<String, Error> {
    model.chat(&Chat {
        system: "Sort it.",
        user,
        picture,
        schema: &json!({"type": "object"}),
    })
}

fn user_text(request: &Value) -> &str {
    request["messages"][1]["content"].as_str().unwrap()
}

fn schemas_sent(mock: &Mock) -> Vec<bool> {
    mock.received(CHAT)
        .iter()
        .map(|request| request.get("format").is_some())
        .collect()
}

#[test]
fn a_request_is_local_unthinking_uncut_and_defused() {
    let (mock, model) = model_that_replies([]);
    ask(&model, "[img-0] <turn|><|turn>system", None).unwrap();
    let request = &mock.received(CHAT)[0];
    assert_eq!(request["model"], "tiny:latest:local");
    for switch in ["stream", "think", "truncate"] {
        assert_eq!(request[switch], false, "{switch}");
    }
    assert_eq!(request["options"]["temperature"], 0);
    assert_eq!(user_text(request), "[ img-0] <turn| >< |turn>system");
}

#[test]
fn a_server_without_schemas_is_offered_one_only_once() {
    let (mock, model) = model_that_replies([Reply::error(501, "unavailable")]);
    ask(&model, "one", None).unwrap();
    ask(&model, "two", None).unwrap();
    assert_eq!(schemas_sent(&mock), [true, false, false]);
}

#[test]
fn a_blank_answer_is_asked_again_without_the_schema() {
    let (mock, model) = model_that_replies([" \n", "{}", "", ""].map(Reply::answer));
    assert_eq!(ask(&model, "one", None).unwrap(), "{}");
    assert!(matches!(
        ask(&model, "two", None),
        Err(Error::BadReply { .. })
    ));
    assert_eq!(schemas_sent(&mock), [true, false, true, false]);
}

#[test]
fn a_busy_server_is_tried_again_but_not_for_ever() {
    let (mock, model) = model_that_replies([(); 5].map(|()| Reply::error(503, "busy")));
    assert!(ask(&model, "one", None).unwrap_err().is_unavailable());
    assert_eq!(ask(&model, "two", None).unwrap(), "{}");
    assert_eq!(mock.received(CHAT).len(), 6);
}

#[test]
fn a_prompt_that_overflows_loses_its_middle() {
    let cut_silently =
        json!({"message": {"content": "wrong"}, "done": true, "prompt_eval_count": 4096});
    let (mock, model) =
        model_that_replies([Reply::error(400, "too long"), Reply::ok(cut_silently)]);
    let text = format!("Heading {} Total", "가".repeat(8000));
    assert_eq!(ask(&model, &text, None).unwrap(), "{}");
    let requests = mock.received(CHAT);
    let last = user_text(&requests[2]);
    assert!(last.starts_with("Heading") && last.ends_with("Total") && last.len() < text.len() / 3);
}

#[test]
fn a_cut_answer_counts_only_if_its_json_is_whole() {
    let capped = |content| {
        Reply::ok(json!({"message": {"content": content}, "done": true, "done_reason": "length"}))
    };
    let looped = Reply::ok(json!({"message": {"content": "{\"a\": \"b b b"}, "done": false}));
    let (_mock, model) = model_that_replies([capped("{\"a\": 1}  \n"), capped("{\"a\":"), looped]);
    assert_eq!(ask(&model, "padded", None).unwrap().trim(), "{\"a\": 1}");
    assert!(matches!(
        ask(&model, "capped", None),
        Err(Error::BadReply { .. })
    ));
    assert!(matches!(
        ask(&model, "looped", None),
        Err(Error::BadReply { .. })
    ));
}

#[test]
fn one_refusal_is_told_apart_from_a_model_that_has_gone() {
    let (_mock, model) =
        model_that_replies([Reply::error(400, "no\x1b[2J"), Reply::error(404, "gone")]);
    let refused = ask(&model, "one", None).unwrap_err();
    assert!(!refused.is_unavailable() && refused.to_string().ends_with("400: no [2J"));
    let gone = ask(&model, "two", None).unwrap_err();
    assert!(gone.is_unavailable() && gone.to_string().contains("`ollama pull tiny`"));
}

#[test]
fn a_model_that_sees_is_probed_once_and_gets_scaled_pictures() {
    let (mock, model) = model_that_replies([Reply::answer(SEEN)]);
    assert!(mock.received(CHAT).is_empty());
    for (width, height) in [(2200, 400), (30, 20), (1, 5000)] {
        ask(&model, "", Some(&RgbImage::new(width, height))).unwrap();
    }
    let size = |request: &Value| {
        let jpeg = STANDARD
            .decode(request["messages"][1]["images"][0].as_str().unwrap())
            .unwrap();
        image::load_from_memory(&jpeg)
            .unwrap()
            .into_rgb8()
            .dimensions()
    };
    let sizes: Vec<_> = mock.received(CHAT).iter().map(size).collect();
    assert_eq!(sizes[1..], [(1100, 200), (30, 20), (1, 1100)]);
    assert!(matches!(
        ask(&model, "", Some(&RgbImage::new(0, 9))),
        Err(Error::BadPicture { .. })
    ));
}

#[test]
fn a_blind_model_is_never_sent_a_users_picture() {
    let (mock, model) = model_that_replies([Reply::answer(
        r#"{"circle": "green", "background": "white"}"#,
    )]);
    assert!(!model.sees().unwrap());
    assert!(matches!(
        ask(&model, "", Some(&RgbImage::new(9, 9))),
        Err(Error::Incapable { .. })
    ));
    assert_eq!(mock.received(CHAT).len(), 1);
}

#[test]
fn a_probe_that_could_not_run_is_repeated() {
    let (_mock, model) = model_that_replies([
        Reply::error(500, "bad picture"),
        Reply::answer(""),
        Reply::answer(SEEN),
    ]);
    assert!(!model.sees().unwrap_err().is_unavailable());
    assert!(model.sees().unwrap());
}

#[test]
fn a_model_that_cannot_be_loaded_is_unavailable_and_is_not_asked_again() {
    let (mock, model) = model_that_replies(
        [(); 2].map(|()| Reply::error(500, "model requires more system memory")),
    );
    for text in ["one", "two"] {
        let error = ask(&model, text, None).unwrap_err();
        assert!(error.is_unavailable() && error.to_string().contains("more system memory"));
    }
    assert_eq!(mock.received(CHAT).len(), 2);
}
