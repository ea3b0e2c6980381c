//! Against a real Ollama with stand-in models, which show the wiring but not the quality.

use crate::sandbox::{Sandbox, needed};

#[test]
fn a_chat_model_classifies_and_a_missing_one_says_what_to_pull() {
    let Some(host) = needed("DZ_TEST_OLLAMA") else {
        return;
    };
    let sandbox = Sandbox::new()
        .set("OLLAMA_HOST", host)
        .set("DZ_MODEL", "dz-test-chat");
    sandbox.write("a.txt", "Juniper Market\nTotal  $4.20\nCash  $5.00");
    let answer = sandbox
        .dz(&["classify", "--json", "a.txt"])
        .assert(0, "")
        .json();
    assert!(
        answer["engine"]
            .as_str()
            .unwrap()
            .starts_with("dz-test-chat"),
        "{answer}"
    );
    assert!(answer["date"].is_null(), "the text has no date: {answer}");
    sandbox
        .set("DZ_MODEL", "absent")
        .dz(&["classify", "a.txt"])
        .assert(2, "ollama pull absent");
}

#[test]
fn a_change_of_embedder_rebuilds_the_vectors() {
    let Some(host) = needed("DZ_TEST_OLLAMA") else {
        return;
    };
    let sandbox = Sandbox::with_models().set("OLLAMA_HOST", host);
    sandbox.write(
        "a.txt",
        "The puppy needs its vaccination at the animal clinic.",
    );
    sandbox.write("b.txt", "Quarterly revenue rose by four percent.");
    sandbox.write("c.txt", "Whisk the eggs and fold in the flour.");
    assert_eq!(sandbox.find(&["dog vet"])[0], "a.txt");

    let sandbox = sandbox.set("DZ_EMBED_MODEL", "dz-test-embed");
    let run = sandbox.dz(&["find", "--json", "dog vet"]);
    assert_eq!(
        run.assert(0, "since the model changed")
            .strings("hits", "path"),
        ["a.txt"]
    );
}
