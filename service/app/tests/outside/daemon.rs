//! A running daemon, seen through its log and its API.

use std::fs::{self, File};

use reqwest::{Method, blocking::RequestBuilder};
use serde_json::{Value, json};

use crate::home::{Home, Process, http, until};

pub(crate) struct Daemon {
    _process: Process,
    pub(crate) home: Home,
}

impl Daemon {
    /// It files what is already there too, and logs all that it can.
    pub(crate) fn start(home: Home) -> Self {
        let log = File::create(home.path("log")).unwrap();
        let mut command = home.command(env!("CARGO_BIN_EXE_dz"));
        command
            .args(["daemon", "--include-existing"])
            .env("DZ_LOG", "trace");
        command.stdout(log.try_clone().unwrap()).stderr(log);
        let process = Process(command.spawn().unwrap());
        until(|| home.path("state/daemon.json").exists());
        Self {
            _process: process,
            home,
        }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.home.path("log")).unwrap()
    }

    #[track_caller]
    pub(crate) fn wait_for_log(&self, words: &str) {
        until(|| self.log().contains(words));
    }

    pub(crate) fn questions(&self) -> Vec<Value> {
        let mut state: Value = self
            .request(Method::GET, "state")
            .send()
            .unwrap()
            .json()
            .unwrap();
        serde_json::from_value(state["pending"].take()).unwrap()
    }

    /// Answers as the web page would.
    pub(crate) fn decide(&self, file: &str, approve: bool) {
        let questions = self.questions();
        let question = questions.iter().find(|question| question["file"] == file);
        let decision = json!({"id": question.unwrap()["id"], "approve": approve});
        let reply = self.request(Method::POST, "decide").json(&decision).send();
        reply.unwrap().error_for_status().unwrap();
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let record = fs::read(self.home.path("state/daemon.json")).unwrap();
        let record: Value = serde_json::from_slice(&record).unwrap();
        let address = format!("http://127.0.0.1:{}/{route}", record["port"]);
        (http().request(method, address)).bearer_auth(record["token"].as_str().unwrap())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // The harness shows it only if the test fails.
        println!("{}", self.log());
    }
}
