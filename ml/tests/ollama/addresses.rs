//! How `OLLAMA_HOST` is read. Nothing here makes a request.

use dz_ml::ollama::{Client, Error};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_host_means_what_it_means_to_ollama() {
    assert_eq!(
        Client::new(None, false).unwrap().address(),
        "http://127.0.0.1:11434"
    );
    for (host, address) in [
        ("", "http://127.0.0.1:11434"),
        (" \"localhost\" ", "http://localhost:11434"),
        ("LOCALHOST:80", "http://localhost"),
        (":1234", "http://127.0.0.1:1234"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("'0.0.0.0:9'", "http://127.0.0.1:9"),
        ("::", "http://[::1]:11434"),
        ("[::]:9", "http://[::1]:9"),
        ("[::1]", "http://[::1]:11434"),
        ("http://127.0.0.2", "http://127.0.0.2"),
        ("https://localhost/", "https://localhost"),
        (
            "localhost:9/behind/proxy/",
            "http://localhost:9/behind/proxy",
        ),
    ] {
        assert_eq!(
            Client::new(Some(host), false).unwrap().address(),
            address,
            "{host}"
        );
    }
}

#[test]
fn another_machine_needs_permission() {
    for host in [
        "192.0.2.1",
        "[2001:db8::1]:9",
        "localhost.example",
        "127.0.0.1.example",
    ] {
        let error = Client::new(Some(host), false).unwrap_err();
        assert!(
            error.to_string().contains("DZ_ALLOW_REMOTE_OLLAMA=1"),
            "{error}"
        );
        assert!(Client::new(Some(host), true).is_ok());
    }
}

#[test]
fn nonsense_is_not_taken_for_an_address() {
    for host in [
        "ftp://localhost",
        "localhost:99999",
        "localhost:x",
        "a b",
        "localhost@host.example",
    ] {
        assert!(
            matches!(Client::new(Some(host), true), Err(Error::BadAddress { .. })),
            "{host}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_accepted_is_loopback(
        host in r"(http://)?(localhost|127\.0\.0\.1|::1|host\.example|[:/@#.\[\] é]|80){0,4}",
    ) {
        if let Ok(client) = Client::new(Some(&host), false) {
            let url = reqwest::Url::parse(client.address()).unwrap();
            let host = url.host_str().unwrap();
            let ip = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
            prop_assert!(host == "localhost" || ip.unwrap().is_loopback());
        }
    }
}
