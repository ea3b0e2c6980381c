//! A loopback server that speaks enough of Ollama's API to fail in chosen ways.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use dz_ml::ollama::Client;
use serde_json::{Value, json};

pub(crate) const MODEL: &str = "tiny";

pub(crate) struct Reply {
    status: u16,
    headers: String,
    body: Value,
}

impl Reply {
    pub(crate) fn ok(body: Value) -> Reply {
        Reply {
            status: 200,
            headers: String::new(),
            body,
        }
    }

    pub(crate) fn error(status: u16, message: &str) -> Reply {
        Reply {
            status,
            ..Reply::ok(json!({"error": message}))
        }
    }

    pub(crate) fn redirect(location: &str) -> Reply {
        Reply {
            headers: format!("Location: {location}\r\n"),
            ..Reply::error(307, "moved")
        }
    }

    pub(crate) fn answer(content: &str) -> Reply {
        Reply::ok(json!({"message": {"content": content}, "done": true, "done_reason": "stop"}))
    }
}

pub(crate) struct Mock {
    pub(crate) address: String,
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Mock {
    /// Answers each path with the replies scripted for it, in order, and then as a healthy
    /// server that holds [`MODEL`] would.
    pub(crate) fn start(script: impl IntoIterator<Item = (&'static str, Reply)>) -> Mock {
        let mut script: Vec<_> = script.into_iter().collect();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock {
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&mock.requests);
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                let mut stream = stream.unwrap();
                let (path, body) = read_request(&stream);
                let reply = match script.iter().position(|(scripted, _)| *scripted == path) {
                    Some(next) => script.remove(next).1,
                    None => healthy(&path),
                };
                requests.lock().unwrap().push((path, body));
                let Reply {
                    status,
                    headers,
                    body,
                } = reply;
                let body = body.to_string();
                let length = body.len();
                let head = format!(
                    "HTTP/1.1 {status} Mock\r\n{headers}Content-Length: {length}\r\nConnection: close"
                );
                stream
                    .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
                    .unwrap();
            }
        });
        mock
    }

    pub(crate) fn client(&self) -> Client {
        Client::new(Some(&self.address), false).unwrap()
    }

    /// The bodies of the requests so far whose path starts with `prefix`.
    pub(crate) fn received(&self, prefix: &str) -> Vec<Value> {
        let requests = self.requests.lock().unwrap();
        let matching = requests.iter().filter(|(path, _)| path.starts_with(prefix));
        matching.map(|(_, body)| body.clone()).collect()
    }
}

fn healthy(path: &str) -> Reply {
    match path {
        "/api/version" => Reply::ok(json!({"version": "0.24.0"})),
        "/api/tags" => Reply::ok(json!({"models": [{"name": "tiny:latest", "digest": "d1"}]})),
        "/api/show" => Reply::ok(json!({"capabilities": ["completion", "embedding", "vision"]})),
        "/api/chat" => Reply::answer("{}"),
        _ => Reply::error(404, "not found"),
    }
}

fn read_request(stream: &TcpStream) -> (String, Value) {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(Result::unwrap);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let path = head[0].split(' ').nth(1).unwrap().to_owned();
    (path, serde_json::from_slice(&body).unwrap_or_default())
}
