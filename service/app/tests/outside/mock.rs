//! An HTTP server that keeps all that it is sent, and answers as a test tells it to.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use percent_encoding::percent_decode_str;
use serde_json::Value;

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) head: String,
    pub(crate) body: String,
}

impl Request {
    pub(crate) fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap()
    }

    /// One field of a form, or nothing.
    pub(crate) fn field(&self, name: &str) -> String {
        let mut fields = self
            .body
            .split('&')
            .filter_map(|field| field.split_once('='));
        let (_, value) = fields.find(|(key, _)| *key == name).unwrap_or_default();
        percent_decode_str(&value.replace('+', " "))
            .decode_utf8_lossy()
            .into()
    }
}

pub(crate) struct Mock {
    /// Host and port.
    pub(crate) address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub(crate) fn start(answer: impl Fn(&Request) -> (u16, Value) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let kept = requests.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Ok(request) = read(&stream) else { continue };
                kept.lock().unwrap().push(request.clone());
                let (status, body) = answer(&request);
                let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n");
                let _ = stream.write_all(format!("{head}{body}").as_bytes());
            }
        });
        Self { address, requests }
    }

    /// Takes connections, and never answers.
    pub(crate) fn stalling() -> Self {
        Self::start(|_| {
            loop {
                thread::park();
            }
        })
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> io::Result<Request> {
    let (mut stream, mut head, mut body) = (BufReader::new(stream), String::new(), String::new());
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let length =
        (head.lines()).find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    stream.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    Ok(Request { head, body })
}
