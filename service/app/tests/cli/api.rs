//! The HTTP API, and who is kept out of it.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    os::unix::fs::{PermissionsExt, symlink},
};

use reqwest::{Method, blocking::RequestBuilder};
use serde_json::{Value, json};

use crate::sandbox::{FILED_RECEIPT, Sandbox, receipt};

#[track_caller]
fn assert_refused(request: RequestBuilder, status: u16) {
    let response = request.send().unwrap();
    assert_eq!(response.status(), status);
    let body: Value = response.json().unwrap();
    let keys = ["error", "code", "cause", "hint"];
    assert!(
        keys.iter().all(|key| body[key].is_string())
            && body.as_object().unwrap().len() == keys.len(),
        "{body}"
    );
}

#[test]
fn strangers_get_nothing() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    assert_eq!(
        sandbox
            .path("home/daemon.json")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    let read_token = daemon.record["readToken"].as_str().unwrap();
    for (route, operations) in daemon.get("/openapi.json")["paths"].as_object().unwrap() {
        for method in operations
            .as_object()
            .unwrap()
            .keys()
            .map(|method| method.to_uppercase().parse::<Method>().unwrap())
        {
            assert_refused(daemon.bare(method.clone(), route), 401);
            assert_refused(
                daemon
                    .bare(method.clone(), route)
                    .header("x-dz-token", "0".repeat(64)),
                401,
            );
            assert_refused(
                daemon
                    .request(method.clone(), route)
                    .header("host", "rebound.example"),
                403,
            );
            assert_refused(
                daemon
                    .request(method.clone(), route)
                    .header("origin", "http://127.0.0.1:1"),
                403,
            );
            if method == Method::POST && !["/search", "/classify"].contains(&route.as_str()) {
                assert_refused(daemon.bare(method, route).bearer_auth(read_token), 403);
            }
        }
    }
    let search = daemon
        .bare(Method::POST, "/search")
        .header("x-dz-token", read_token)
        .json(&json!({"query": "a"}));
    assert_eq!(search.send().unwrap().status(), 200);
}

#[test]
fn bad_requests_are_refused_and_the_daemon_lives() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    let mut stalled = TcpStream::connect(daemon.address()).unwrap();
    stalled.write_all(b"GET /state HT").unwrap();
    let post = |route, body: &str| {
        daemon
            .request(Method::POST, route)
            .header("content-type", "application/json")
            .body(body.to_owned())
    };
    for body in [
        "{",
        "[]",
        r#"{"query": 1}"#,
        r#"{"query": "a", "after": "soon"}"#,
        r#"{"query": "a", "kind": "x"}"#,
    ] {
        assert_refused(post("/search", body), 400);
    }
    assert_refused(post("/undo", r#"{"flie": "a.txt"}"#), 400);
    assert_refused(post("/reveal", r#"{"to": "../home/daemon.json"}"#), 404);
    assert_refused(post("/calendar", r#"{"file": "/etc/passwd"}"#), 404);
    assert_refused(
        daemon.request(Method::GET, "/files/..%2Fhome%2Fdaemon.json"),
        404,
    );

    let mut large = TcpStream::connect(daemon.address()).unwrap();
    let (address, token) = (daemon.address(), daemon.record["token"].as_str().unwrap());
    write!(large, "POST /search HTTP/1.1\r\nhost: {address}\r\nx-dz-token: {token}\r\ncontent-length: 2000000\r\n\r\n").unwrap();
    assert!(
        BufReader::new(large)
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .contains("413")
    );
    assert_eq!(stalled.read(&mut [0]).unwrap_or(0), 0);
    assert_eq!(daemon.get("/state")["mood"], "sleeping");
}

#[test]
fn files_are_served_by_id_and_never_as_a_page_or_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.json(&["demo", "."]);
    symlink(
        sandbox.path("home/daemon.json"),
        sandbox.inbox().join("shortcut.txt"),
    )
    .unwrap();
    let before = sandbox.tree();
    let daemon = sandbox.daemon(&["--no-move"]);
    let get = |name, part| {
        daemon.request(
            Method::GET,
            &format!("/files/{}{part}", daemon.hit(name)["id"].as_str().unwrap()),
        )
    };
    let media_type = |name, part| get(name, part).send().unwrap().headers()["content-type"].clone();
    assert_eq!(media_type("view.html", ""), "application/octet-stream");
    assert_eq!(media_type("image.png", ""), "image/png");
    assert_eq!(media_type("getfile.pdf", "/thumbnail"), "image/jpeg");
    assert_refused(get("shortcut.txt", ""), 404);

    let upload = daemon
        .request(Method::POST, "/classify?name=../scan.pdf")
        .body(fs::read(sandbox.inbox().join("download.pdf")).unwrap());
    let mut expected = sandbox.json(&["classify", "download.pdf"]);
    expected["file"] = json!("scan.pdf");
    assert_eq!(upload.send().unwrap().json::<Value>().unwrap(), expected);
    assert_refused(daemon.request(Method::POST, "/run"), 403);
    assert!(sandbox.tree() == before && !sandbox.has(".dropzone"));
}

#[test]
fn a_plan_is_run_in_part_and_events_tell_of_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    sandbox.write("b.txt", receipt(1));
    let daemon = sandbox.daemon(&[]);
    let events = BufReader::new(daemon.request(Method::GET, "/events").send().unwrap());
    let plan = daemon.post("/plan", json!({}))["plan"].clone();
    assert_eq!(
        daemon.post("/run", json!({"plan": plan, "skip": ["b.txt"]}))["moved"],
        1
    );
    assert!(
        events
            .lines()
            .any(|line| line.unwrap().contains(FILED_RECEIPT))
    );
    assert_eq!(daemon.get("/plan")["items"][0]["name"], "b.txt");
    assert_eq!(
        daemon.get("/history")["runs"][0]["files"][0]["to"],
        FILED_RECEIPT
    );
}

#[test]
fn the_pages_address_works_once() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    let address = sandbox.dz(&["ui", "--no-open"]).stdout;
    let sign_in = || {
        daemon
            .bare(Method::POST, "/session")
            .json(&json!({"code": address.trim().split_once("#code=").unwrap().1}))
    };
    assert_eq!(sign_in().send().unwrap().status(), 200);
    assert_refused(sign_in(), 401);
}

#[test]
fn find_uses_the_daemons_model() {
    let sandbox = Sandbox::with_models();
    sandbox.write(
        "a.txt",
        "The puppy needs its vaccination at the animal clinic.",
    );
    sandbox.write("b.txt", "Quarterly revenue rose by four percent.");
    let _daemon = sandbox.daemon(&[]);
    assert_eq!(
        sandbox.set("DZ_EMBED_MODEL", "off").find(&["dog vet"]),
        ["a.txt"]
    );
}

#[test]
fn unknown_fields_and_names_are_refused_and_nothing_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    let daemon = sandbox.daemon(&[]);
    let id = daemon.hit("juniper")["id"].clone();
    daemon.post("/plan", json!({}));
    for (route, body, status, named) in [
        (
            "/correct",
            json!({"id": id, "kind": "note", "totl": "1"}),
            400,
            "totl",
        ),
        (
            "/search",
            json!({"query": "a", "knids": "note"}),
            400,
            "knids",
        ),
        (
            "/decide",
            json!({"id": "1", "approve": true, "knid": "note"}),
            400,
            "knid",
        ),
        ("/pause", json!({"minutes": 5}), 400, "minutes"),
        ("/run?skip=a.txt", json!({}), 400, "skip"),
        ("/classify?nmae=a.txt", json!({}), 400, "nmae"),
        ("/run", json!({"skip": ["b.txt"]}), 409, "b.txt"),
    ] {
        let response = daemon
            .request(Method::POST, route)
            .json(&body)
            .send()
            .unwrap();
        assert_eq!(response.status(), status, "{route}");
        assert!(response.text().unwrap().contains(named), "{route}");
    }
    assert_eq!(
        daemon.post("/run", json!({"skip": ["./A.TXT"]}))["stayed"][0]["file"],
        "a.txt"
    );
    assert!(sandbox.has("a.txt") && daemon.get("/corrections")["corrections"] == json!([]));
}
