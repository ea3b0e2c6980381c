//! A real daemon in a sandbox.

use std::{
    fs,
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder},
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Only there so that a broken test ends.
const GIVE_UP: Duration = Duration::from_secs(120);

/// Waits until `look` finds something.
#[track_caller]
pub(crate) fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < GIVE_UP, "it never happened");
        thread::sleep(Duration::from_millis(50));
    }
}

pub(crate) struct Daemon {
    child: Child,
    pub(crate) record: Value,
    client: Client,
}

impl Sandbox {
    pub(crate) fn daemon(&self, flags: &[&str]) -> Daemon {
        let mut child = self
            .command(&[&["daemon"], flags].concat())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let record = until(|| {
            assert_eq!(child.try_wait().unwrap(), None, "the daemon ended");
            let record: Value =
                serde_json::from_slice(&fs::read(self.path("home/daemon.json")).ok()?).unwrap();
            (record["pid"] == child.id()).then_some(record)
        });
        Daemon {
            child,
            record,
            client: Client::builder()
                .no_proxy()
                .timeout(GIVE_UP)
                .build()
                .unwrap(),
        }
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, name: &str) {
        until(|| self.has(name).then_some(()));
    }
}

impl Daemon {
    pub(crate) fn address(&self) -> String {
        format!("127.0.0.1:{}", self.record["port"])
    }

    /// A request with no token.
    pub(crate) fn bare(&self, method: Method, route: &str) -> RequestBuilder {
        self.client
            .request(method, format!("http://{}{route}", self.address()))
    }

    pub(crate) fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.bare(method, route)
            .bearer_auth(self.record["token"].as_str().unwrap())
    }

    #[track_caller]
    pub(crate) fn get(&self, route: &str) -> Value {
        self.request(Method::GET, route)
            .send()
            .unwrap()
            .error_for_status()
            .unwrap()
            .json()
            .unwrap()
    }

    #[track_caller]
    pub(crate) fn post(&self, route: &str, body: Value) -> Value {
        let response = self
            .request(Method::POST, route)
            .json(&body)
            .send()
            .unwrap();
        assert!(
            response.status().is_success(),
            "{}",
            response.text().unwrap()
        );
        response.json().unwrap()
    }

    #[track_caller]
    pub(crate) fn wait_until(&self, holds: impl Fn(&Value) -> bool) -> Value {
        until(|| Some(self.get("/state")).filter(&holds))
    }

    #[track_caller]
    pub(crate) fn question(&self) -> Value {
        self.wait_until(|state| state["mood"] == "asking")["pending"][0].clone()
    }

    /// The best hit, once there is one.
    #[track_caller]
    pub(crate) fn hit(&self, query: &str) -> Value {
        until(|| {
            self.post("/search", json!({ "query": query }))["hits"]
                .get(0)
                .cloned()
        })
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub(crate) fn stop(mut self) {
        self.signal(Signal::TERM);
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
