//! HTTP to the server: one place for the connection rules, time limits and back-off.

use std::io::Read;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use ollama_rs::Ollama;
use ollama_rs::error::OllamaError;
use reqwest::blocking::RequestBuilder;
use reqwest::redirect::Policy;
use reqwest::{StatusCode, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::printable;
use super::{Error, address};

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
/// For questions that run no model.
pub(super) const LOOKUP_LIMIT: Duration = Duration::from_secs(30);
/// Long enough to load a model from a slow disk and run it without a GPU.
pub(super) const INFERENCE_LIMIT: Duration = Duration::from_secs(300);
const PAUSES_WHEN_BUSY: [Duration; 3] = [
    Duration::from_millis(250),
    Duration::from_secs(1),
    Duration::from_secs(3),
];
const LARGEST_REPLY: u64 = 64 << 20;

#[derive(Debug)]
pub(super) struct Server {
    url: Url,
    http: reqwest::blocking::Client,
}

impl Server {
    pub(super) fn new(url: Url) -> Result<Server, Error> {
        match reqwest::blocking::ClientBuilder::from(connection_rules(&url)).build() {
            Ok(http) => Ok(Server { url, http }),
            Err(error) => Err(Error::Unreachable {
                address: address::display(&url).to_owned(),
                reason: root_cause(&error),
            }),
        }
    }

    pub(super) fn address(&self) -> &str {
        address::display(&self.url)
    }

    /// For the version, which ollama-rs cannot ask for, and the list of models, of which it drops the digests and remote hosts.
    pub(super) fn get<T: DeserializeOwned>(&self, path: &str, limit: Duration) -> Result<T, Error> {
        self.send(self.http.get(format!("{}{path}", self.url)), limit)
    }

    /// Posts a chat by hand: ollama-rs cannot forbid cutting the prompt, and hides the status and why a reply ended.
    pub(super) fn chat<T: DeserializeOwned>(&self, model: &str, body: &Value) -> Result<T, Error> {
        let send = || {
            self.send(
                self.http.post(format!("{}api/chat", self.url)).json(body),
                INFERENCE_LIMIT,
            )
        };
        patiently(send).map_err(|error| match error {
            Error::Refused { status: 404, .. } => Error::MissingModel {
                model: model.to_owned(),
            },
            error => error,
        })
    }

    /// What the model can do, in Ollama's words: `completion`, `embedding`, `vision` and so on.
    pub(super) fn capabilities(&self, model: &str) -> Result<Vec<String>, Error> {
        let info = self.call(model, LOOKUP_LIMIT, async |ollama| {
            ollama.show_model_info(model.into()).await
        });
        Ok(info?.capabilities)
    }

    /// Makes a `request` about `model` through ollama-rs, waiting a little whenever the server's queue is full.
    pub(super) fn call<T>(
        &self,
        model: &str,
        limit: Duration,
        request: impl AsyncFn(&Ollama) -> Result<T, OllamaError>,
    ) -> Result<T, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| self.unreachable(root_cause(&error)))?;
        let http = connection_rules(&self.url)
            .timeout(limit)
            .build()
            .map_err(|error| self.unreachable(root_cause(&error)))?;
        let ollama = Ollama::builder()
            .url(self.url.clone())
            .reqwest_client(http)
            .build();
        patiently(|| {
            runtime
                .block_on(request(&ollama))
                .map_err(|error| match error {
                    OllamaError::ReqwestError(error) => self.failed(&error, limit),
                    OllamaError::Other(body) => self.refusal(model, explanation(body.as_bytes())),
                    error => Error::bad_reply(root_cause(&error)),
                })
        })
    }

    /// ollama-rs hides the status, so this goes by the words of Ollama's `ErrMaxQueue` and `handleScheduleError`.
    fn refusal(&self, model: &str, message: String) -> Error {
        if message.starts_with("server busy") {
            Error::Busy {
                address: self.address().to_owned(),
            }
        } else if message.starts_with("model ") && message.contains("not found") {
            Error::MissingModel {
                model: model.to_owned(),
            }
        } else {
            Error::Failed { message }
        }
    }

    pub(super) fn unreachable(&self, reason: String) -> Error {
        Error::Unreachable {
            address: self.address().to_owned(),
            reason,
        }
    }

    fn send<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        limit: Duration,
    ) -> Result<T, Error> {
        let response = request
            .timeout(limit)
            .send()
            .map_err(|error| self.failed(&error, limit))?;
        let status = response.status();
        let mut body = Vec::new();
        response
            .take(LARGEST_REPLY)
            .read_to_end(&mut body)
            .map_err(|error| self.unreachable(root_cause(&error)))?;
        match status {
            StatusCode::OK => serde_json::from_slice(&body)
                .map_err(|error| Error::bad_reply(printable(&error.to_string()))),
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => Err(Error::Busy {
                address: self.address().to_owned(),
            }),
            _ if status.is_redirection() => {
                Err(self.unreachable("the server there redirects, which is never followed".into()))
            }
            _ => Err(Error::Refused {
                status: status.as_u16(),
                message: explanation(&body),
            }),
        }
    }

    fn failed(&self, error: &reqwest::Error, limit: Duration) -> Error {
        if error.is_timeout() && !error.is_connect() {
            Error::TimedOut {
                address: self.address().to_owned(),
                seconds: limit.as_secs(),
            }
        } else {
            self.unreachable(root_cause(error))
        }
    }
}

fn patiently<T>(request: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
    let mut pauses = PAUSES_WHEN_BUSY.into_iter();
    loop {
        match (request(), pauses.next()) {
            (Err(Error::Busy { .. }), Some(pause)) => std::thread::sleep(pause),
            (outcome, _) => return outcome,
        }
    }
}

/// A proxy, a redirect or an odd resolver could each carry a request off the machine.
fn connection_rules(url: &Url) -> reqwest::ClientBuilder {
    let loopback = [
        SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
        SocketAddr::from((Ipv6Addr::LOCALHOST, 0)),
    ];
    reqwest::Client::builder()
        .no_proxy()
        .redirect(Policy::none())
        .resolve_to_addrs("localhost", &loopback)
        .connect_timeout(CONNECT_LIMIT)
        // Loading the system's certificates takes longer than a whole local request.
        .tls_built_in_root_certs(url.scheme() == "https")
}

/// The message in an error body, which is `{"error": ...}` if it is Ollama's own.
fn explanation(body: &[u8]) -> String {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    match json["error"].as_str() {
        Some(message) => printable(message),
        None => printable(&String::from_utf8_lossy(body)),
    }
}

fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    printable(&error.to_string())
}
