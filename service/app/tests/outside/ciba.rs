//! Phone approval through CIBA: against `oidc-provider`, and against a mock of Auth0's own ways.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Instant,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::{
    daemon::Daemon,
    home::{Home, MARKER, NOWHERE, Process, free_port, http, installed, until},
    mock::{Mock, Request},
};

const CLIENT: &str = "dz-client";
const SECRET: &str = "the-client-secret";
const USER: &str = "auth0|42";

fn with_auth0(home: Home, address: &str) -> Home {
    home.set("AUTH0_DOMAIN", format!("http://{address}"))
        .set("AUTH0_CLIENT_ID", CLIENT)
        .set("AUTH0_CLIENT_SECRET", SECRET)
        .set("AUTH0_APPROVER_USER_ID", USER)
}

/// A tenant that numbers its pushes from 0, and has `poll` answer for each.
fn tenant(
    expires_in: &'static [u64],
    poll: impl Fn(usize, &Request) -> (u16, Value) + Send + 'static,
) -> Mock {
    let pushes = AtomicUsize::new(0);
    Mock::start(move |request| match request.path() {
        "/bc-authorize" => {
            let number = pushes.fetch_add(1, SeqCst);
            let (id, expiry) = (number.to_string(), expires_in.get(number).unwrap_or(&300));
            (
                200,
                json!({"auth_req_id": id, "expires_in": expiry, "interval": 1}),
            )
        }
        "/oauth/token" => poll(request.field("auth_req_id").parse().unwrap(), request),
        _ => (404, Value::Null),
    })
}

fn error(code: &str) -> (u16, Value) {
    (400, json!({"error": code}))
}

fn tokens(request: &Request, user: &str, client: &str) -> (u16, Value) {
    let host = request
        .head
        .lines()
        .find_map(|line| line.strip_prefix("host: "));
    let claims = json!({"iss": format!("http://{}/", host.unwrap()), "sub": user, "aud": client});
    let payload = BASE64_URL_SAFE_NO_PAD.encode(claims.to_string());
    (200, json!({"id_token": format!("e30.{payload}.c2ln")}))
}

fn requests(mock: &Mock, path: &str) -> Vec<Request> {
    let all = mock.requests().into_iter();
    all.filter(|request| request.path() == path).collect()
}

#[test]
fn a_certified_provider_carries_an_approval_and_a_refusal() {
    let Some(script) = installed("provider/provider.js") else {
        return;
    };
    let port = free_port().to_string();
    let phone = format!("http://127.0.0.1:{port}/phone");
    let home = with_auth0(Home::new(), &format!("127.0.0.1:{port}"));
    let mut node = home.command("node");
    let _provider = Process::serve(node.arg(script).args([&port, CLIENT, SECRET, USER]), &phone);
    let daemon = Daemon::start(home);
    let pushes = || {
        http()
            .get(&phone)
            .send()
            .unwrap()
            .json::<Vec<String>>()
            .unwrap()
    };
    let [approved, denied, ignored] = [1, 2, 3].map(|number| {
        let name = daemon.home.write_installer(number);
        until(|| pushes().len() == number);
        name
    });
    assert_eq!(pushes(), ["Dropzone Zero: move 1 installer"; 3]);

    for answer in ["0/approve", "1/deny"] {
        http().post(format!("{phone}/{answer}")).send().unwrap();
    }
    until(|| !daemon.home.has(&approved) && daemon.questions().len() == 1);
    assert_eq!(daemon.questions()[0]["file"], ignored);
    assert!(daemon.home.has(&denied) && daemon.home.has(&ignored));
    assert!(!daemon.log().contains(SECRET));
}

#[test]
fn the_request_has_auth0s_form_and_slow_down_is_obeyed() {
    let polls = Arc::new(Mutex::new(Vec::new()));
    let times = polls.clone();
    let tenant = tenant(&[], move |_, request| {
        let mut times = times.lock().unwrap();
        times.push(Instant::now());
        match times.len() {
            1 => error("authorization_pending"),
            2 => (429, json!({"error": "slow_down"})),
            _ => tokens(request, USER, CLIENT),
        }
    });
    let home = with_auth0(Home::new(), &tenant.address);
    let name = home.write_installer(1);
    let daemon = Daemon::start(home);
    until(|| !daemon.home.has(&name));

    let push = &requests(&tenant, "/bc-authorize")[0];
    assert_eq!(
        serde_json::from_str::<Value>(&push.field("login_hint")).unwrap(),
        json!({"format": "iss_sub", "iss": format!("http://{}/", tenant.address), "sub": USER})
    );
    assert_eq!(
        [
            "scope",
            "binding_message",
            "requested_expiry",
            "client_secret"
        ]
        .map(|name| push.field(name)),
        ["openid", "Dropzone Zero: move 1 installer", "300", SECRET]
    );
    assert!(!format!("{:?}", tenant.requests()).contains(MARKER));
    // Lower bounds only, which a slow machine cannot break.
    let polls = polls.lock().unwrap();
    assert!((polls[1] - polls[0]).as_secs() >= 1 && (polls[2] - polls[1]).as_secs() >= 6);
}

#[test]
fn a_time_out_an_error_or_a_strangers_approval_leaves_the_question_open() {
    let tenant = tenant(&[10], |number, request| match number {
        0 => error("access_denied"),
        1 => error("expired_token"),
        2 => tokens(request, "auth0|43", CLIENT),
        3 => tokens(request, USER, "another-client"),
        _ => (200, json!("Welcome to the hotel's network")),
    });
    let home = with_auth0(Home::new(), &tenant.address);
    let names = [1, 2, 3, 4, 5].map(|number| home.write_installer(number));
    let daemon = Daemon::start(home);
    until(|| daemon.log().matches("answer=None").count() == 5);
    assert_eq!(daemon.questions().len(), 5);
    assert!(names.iter().all(|name| daemon.home.has(name)));
}

#[test]
fn a_flood_makes_five_pushes_and_an_answer_elsewhere_ends_its_polling() {
    let tenant = tenant(&[], |_, _| error("authorization_pending"));
    let home = with_auth0(Home::new(), &tenant.address).set("DZ_BULK_LIMIT", "1000");
    let first = home.write_installer(0);
    let daemon = Daemon::start(home);
    until(|| requests(&tenant, "/bc-authorize").len() == 1);
    (1..200).for_each(|number| drop(daemon.home.write_installer(number)));
    until(|| daemon.questions().len() == 200);
    daemon.decide(&first, true);

    let polls = |id| {
        let all = requests(&tenant, "/oauth/token").into_iter();
        all.filter(|poll| poll.field("auth_req_id") == id).count()
    };
    let before = (polls("0"), polls("4"));
    until(|| polls("4") >= before.1 + 4);
    assert!(
        polls("0") <= before.0 + 1,
        "only the poll under way may follow"
    );
    assert_eq!(requests(&tenant, "/bc-authorize").len(), 5);
}

#[test]
fn a_batch_and_a_kind_of_the_users_own_are_called_files() {
    let tenant = tenant(&[], |_, _| error("authorization_pending"));
    let home = with_auth0(Home::new(), &tenant.address).set("DZ_BULK_LIMIT", "2");
    let rules = json!({MARKER: {"matches": "a.txt", "folder": "Recipes"}});
    home.write(".dropzonerules.json", rules.to_string());
    home.write_executable("a.txt", "Whisk the eggs and fold in the flour.");
    let daemon = Daemon::start(home);
    let pushes = || requests(&tenant, "/bc-authorize");
    until(|| pushes().len() == 1);
    assert_eq!(daemon.questions()[0]["category"], MARKER);
    assert_eq!(
        pushes()[0].field("binding_message"),
        "Dropzone Zero: move 1 file"
    );

    (1..=3).for_each(|number| drop(daemon.home.write_installer(number)));
    until(|| pushes().len() == 2);
    assert_eq!(
        pushes()[1].field("binding_message"),
        "Dropzone Zero: move 3 files"
    );
}

#[test]
fn bad_settings_and_bad_servers_get_one_line_and_stop_no_move() {
    let echo = Mock::start(|request| {
        (
            401,
            json!({"error": "invalid_client", "error_description": request.body}),
        )
    });
    let stalling = Mock::stalling();
    let ntfy = |url: &str| Home::new().set("DZ_NTFY_URL", url);
    let cases = [
        (
            Home::new()
                .set("AUTH0_DOMAIN", NOWHERE)
                .set("AUTH0_CLIENT_SECRET", SECRET),
            "is off: it also needs AUTH0_CLIENT_ID, AUTH0_APPROVER_USER_ID.",
        ),
        (
            with_auth0(Home::new(), &echo.address),
            "check AUTH0_CLIENT_ID and AUTH0_CLIENT_SECRET",
        ),
        (
            with_auth0(Home::new(), &stalling.address),
            "go to your phone, through Auth0",
        ),
        (
            ntfy(&format!("http://{NOWHERE}/{SECRET}")),
            "ntfy: the server cannot be reached",
        ),
        (
            ntfy(&format!("http://{NOWHERE}")),
            "is off: DZ_NTFY_URL must look like",
        ),
        (
            Home::new().set("DZ_NTFY_TOKEN", SECRET),
            "is off: it also needs DZ_NTFY_URL.",
        ),
    ];
    let daemons = cases.map(|(home, line)| {
        let held = home.write_installer(1);
        (Daemon::start(home), held, line)
    });
    until(|| !stalling.requests().is_empty());
    for (daemon, held, line) in daemons {
        daemon.wait_for_log(line);
        until(|| daemon.questions().len() == 1);
        daemon.decide(&held, true);
        assert!(!daemon.home.has(&held));
        let log = daemon.log();
        let said = log
            .lines()
            .filter(|said| said.contains(line) && !said.contains("DEBUG"));
        assert_eq!(said.count(), 1);
        assert!(!log.contains(SECRET));
    }
}
