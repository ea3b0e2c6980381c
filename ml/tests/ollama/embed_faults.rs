//! Vectors that must not reach an index.

use dz_ml::ollama::Error;
use serde_json::{Value, json};

use crate::mock::{MODEL, Mock, Reply};

fn vectors(embeddings: Value) -> Reply {
    Reply::ok(json!({"embeddings": embeddings}))
}

fn embed(texts: &[&str], replies: impl IntoIterator<Item = Reply>) -> Result<Vec<Vec<f32>>, Error> {
    let mock = Mock::start(replies.into_iter().map(|reply| ("/api/embed", reply)));
    let texts: Vec<String> = texts.iter().map(|&text| text.into()).collect();
    mock.client().embed_model(MODEL).unwrap().embed(&texts)
}

#[test]
fn a_failed_batch_is_embedded_one_text_at_a_time() {
    for failure in [
        Reply::error(500, "unsupported value: NaN"),
        vectors(json!([[1, 0]])),
    ] {
        let replies = [failure, vectors(json!([[3, 4]])), vectors(json!([[0, 2]]))];
        assert_eq!(
            embed(&["a", "b"], replies).unwrap(),
            [[0.6, 0.8], [0.0, 1.0]]
        );
    }
}

#[test]
fn missing_or_meaningless_vectors_are_errors() {
    for bad in [
        json!([]),
        json!([[1], [1]]),
        json!([[]]),
        json!([[0, 0]]),
        json!([[1e39]]),
        json!([[null]]),
    ] {
        let outcome = embed(&["a"], [vectors(bad.clone())]);
        assert!(matches!(outcome, Err(Error::BadReply { .. })), "{bad}");
    }
}

#[test]
fn vectors_of_different_lengths_are_errors() {
    let replies = [json!([[1], [1, 0]]), json!([[1]]), json!([[1, 0]])].map(vectors);
    assert!(matches!(
        embed(&["a", "b"], replies),
        Err(Error::BadReply { .. })
    ));
}
