//! Phone approval through a real ntfy server. The tests press the buttons as the app would.

use std::path::PathBuf;

use serde_json::Value;

use crate::{
    daemon::Daemon,
    home::{Home, MARKER, Process, free_port, http, installed, until},
};

const TOPIC: &str = "dz-secret-topic";
const TOKEN: &str = "tk_0123456789abcdefghijklmnopqrs";
/// The hash is of the right form, but of no password.
const ACCOUNT: &str = "owner:$2a$10$aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:user";

struct Server {
    _process: Process,
    _home: Home,
    topic: String,
}

impl Server {
    fn start(program: PathBuf, flags: &[&str]) -> Self {
        let (home, address) = (Home::new(), format!("127.0.0.1:{}", free_port()));
        home.write("empty.yml", "");
        let mut command = home.command(program);
        command.args(["serve", "--config=empty.yml", "--listen-http", &address]);
        command.args([
            "--visitor-request-limit-burst=100000",
            "--auth-file=users.db",
        ]);
        command.args([
            "--auth-users",
            ACCOUNT,
            &format!("--auth-tokens=owner:{TOKEN}"),
        ]);
        Self {
            _process: Process::serve(command.args(flags), &format!("http://{address}/v1/health")),
            _home: home,
            topic: format!("http://{address}/{TOPIC}"),
        }
    }

    fn notifications(&self) -> Vec<Value> {
        let request = http().get(format!("{}/json?poll=1", self.topic));
        let lines = request.bearer_auth(TOKEN).send().unwrap().text().unwrap();
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Drops an installer, and gives its name and its notification.
    fn ask(&self, daemon: &Daemon, number: usize) -> (String, Value) {
        let name = daemon.home.write_installer(number);
        until(|| self.notifications().len() == number);
        (name, self.notifications().pop().unwrap())
    }
}

fn press(notification: &Value, label: &str) {
    let mut buttons = notification["actions"].as_array().unwrap().iter();
    let button = buttons.find(|button| button["label"] == label).unwrap();
    let text = |key: &str| button[key].as_str().unwrap().to_owned();
    let request = http().request(text("method").parse().unwrap(), text("url"));
    request
        .body(text("body"))
        .send()
        .unwrap()
        .error_for_status()
        .unwrap();
}

#[test]
fn a_code_works_once_and_for_its_own_question_alone() {
    let Some(program) = installed("bin/ntfy") else {
        return;
    };
    let server = Server::start(program, &[]);
    let daemon = Daemon::start(Home::new().set("DZ_NTFY_URL", &server.topic));
    let [moved, left, late, ignored] = [1, 2, 3, 4].map(|number| server.ask(&daemon, number));
    assert_eq!(moved.1["message"], "Dropzone Zero: move 1 installer");
    assert!(!format!("{:?}", server.notifications()).contains(MARKER));

    daemon.decide(&late.0, false);
    press(&late.1, "Move it");
    for unknown in ["0".repeat(32), "yes".into(), String::new()] {
        let answers = format!("{}-answers", server.topic);
        http().post(answers).body(unknown).send().unwrap();
    }
    press(&left.1, "Leave it");
    press(&left.1, "Move it");
    press(&moved.1, "Move it");
    until(|| !daemon.home.has(&moved.0) && daemon.questions().len() == 1);

    // The old code must not release a new file of the same name.
    daemon.home.write(&moved.0, "MZ\0\0another program");
    until(|| server.notifications().len() == 5);
    press(&moved.1, "Move it");
    assert!(daemon.home.has(&ignored.0));
    press(&ignored.1, "Move it");
    until(|| !daemon.home.has(&ignored.0));
    assert_eq!(daemon.questions().len(), 1);
    assert!(
        [moved, left, late]
            .iter()
            .all(|(name, _)| daemon.home.has(name))
    );
    assert!(!daemon.log().contains(TOPIC));
}

#[test]
fn a_protected_topic_works_with_a_token_that_no_notification_holds() {
    let Some(program) = installed("bin/ntfy") else {
        return;
    };
    let access = format!(
        "--auth-access=owner:{TOPIC}:read-write,\
         owner:{TOPIC}-answers:read-only,everyone:{TOPIC}-answers:write-only"
    );
    let server = Server::start(program, &["--auth-default-access=deny-all", &access]);
    let home = |topic: &str| Home::new().set("DZ_NTFY_URL", topic);
    let unusable = [
        (home(&server.topic), "DZ_NTFY_TOKEN must be allowed"),
        (
            home(&format!("{}2", server.topic)).set("DZ_NTFY_TOKEN", TOKEN),
            "the buttons would not work",
        ),
    ]
    .map(|(home, line)| {
        home.write_installer(1);
        (Daemon::start(home), line)
    });

    let daemon = Daemon::start(home(&server.topic).set("DZ_NTFY_TOKEN", TOKEN));
    let (name, notification) = server.ask(&daemon, 1);
    press(&notification, "Move it");
    until(|| !daemon.home.has(&name));
    assert!(!notification.to_string().contains(TOKEN) && !daemon.log().contains(TOKEN));
    for (daemon, line) in unusable {
        daemon.wait_for_log(line);
    }
}
