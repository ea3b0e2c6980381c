//! Servers and models that must not be used.

use std::net::TcpListener;
use std::process::Command;

use dz_ml::ollama::{Client, Error};
use serde_json::json;

use crate::mock::{MODEL, Mock, Reply};

#[test]
fn a_server_that_hangs_up_or_stays_silent_is_unavailable() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = Client::new(Some(&listener.local_addr().unwrap().to_string()), false).unwrap();
    let hang_up_once = std::thread::spawn(move || {
        drop(listener.accept());
        listener
    });
    let hung_up = client.version().unwrap_err();
    assert!(matches!(hung_up, Error::Unreachable { .. }), "{hung_up}");
    let _listening = hang_up_once.join().unwrap();
    let silent = client.version().unwrap_err();
    assert!(matches!(silent, Error::TimedOut { .. }), "{silent}");
    for error in [hung_up, silent] {
        assert!(error.is_unavailable() && error.to_string().contains("ollama serve"));
    }
}

#[test]
fn another_program_on_the_port_counts_as_no_server() {
    let mock = Mock::start([("/api/version", Reply::ok(json!("hello")))]);
    assert!(mock.client().version().unwrap_err().is_unavailable());
}

#[test]
fn versions_are_compared_as_numbers() {
    let versions = [
        ("0.9.6", false),
        ("0.21.0", false),
        ("0.21.1", true),
        ("0.100.0-rc1", true),
        ("0.0.0", true),
    ];
    for (version, accepted) in versions {
        let mock = Mock::start([("/api/version", Reply::ok(json!({"version": version})))]);
        match mock.client().chat_model(MODEL) {
            Ok(_) => assert!(accepted, "{version}"),
            Err(error) => assert!(
                !accepted && matches!(error, Error::TooOld { .. }),
                "{error}"
            ),
        }
    }
}

#[test]
fn cloud_names_are_refused_before_any_request() {
    let mock = Mock::start([]);
    for name in [
        "tiny:cloud",
        "tiny:31b-CLOUD",
        "tiny:e4b:cloud",
        " tiny:cloud:local ",
    ] {
        assert!(
            matches!(
                mock.client().chat_model(name),
                Err(Error::CloudModel { .. })
            ),
            "{name}"
        );
        assert!(
            matches!(
                mock.client().embed_model(name),
                Err(Error::CloudModel { .. })
            ),
            "{name}"
        );
    }
    assert!(mock.received("/").is_empty());
}

#[test]
fn a_stub_for_a_remote_model_is_refused() {
    let stub =
        json!({"name": "tiny:latest", "digest": "d1", "remote_host": "https://host.example"});
    let mock = Mock::start([("/api/tags", Reply::ok(json!({"models": [stub]})))]);
    assert!(matches!(
        mock.client().chat_model(MODEL),
        Err(Error::CloudModel { .. })
    ));
    assert!(mock.received("/api/show").is_empty());
}

#[test]
fn redirects_are_not_followed() {
    let elsewhere = Mock::start([]);
    for path in ["/api/version", "/api/tags", "/api/show", "/api/embed"] {
        let mock = Mock::start([(
            path,
            Reply::redirect(&format!("{}{path}", elsewhere.address)),
        )]);
        let model = mock.client().embed_model(MODEL);
        assert!(
            model
                .and_then(|model| model.embed(&["private".into()]))
                .is_err()
        );
        assert_eq!(mock.received(path).len(), 1);
    }
    assert!(elsewhere.received("/").is_empty());
}

#[test]
fn every_spelling_of_a_name_finds_the_model() {
    let mock = Mock::start([]);
    let client = Client::new(Some(&mock.address.replace("127.0.0.1", "localhost")), false).unwrap();
    for name in [
        "tiny",
        "Tiny:latest",
        "tiny:local",
        "registry.ollama.ai/library/tiny",
    ] {
        let model = client.chat_model(name).unwrap();
        assert_eq!((model.name(), model.digest()), (name, "d1"));
    }
}

#[test]
fn proxies_are_ignored() {
    // The environment belongs to the whole process, so the client runs in another one.
    let proxy = Mock::start([]);
    let run = Command::new(std::env::current_exe().unwrap())
        .arg("every_spelling_of_a_name_finds_the_model")
        .envs(["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, &proxy.address)))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&run.stdout).contains("ok. 1 passed"),
        "{run:?}"
    );
    assert!(proxy.received("").is_empty());
}
