//! The rules for every request: where it may go, how long it may take, and what an error may say.

use std::{error::Error, io::Read, time::Duration};

use reqwest::{
    StatusCode,
    blocking::{Client, RequestBuilder},
    redirect::Policy,
};
use serde::de::DeserializeOwned;
use url::{Host, Url};

use crate::channel::Trouble;

const REQUEST_LIMIT: Duration = Duration::from_secs(15);
const LARGEST_REPLY: u64 = 1 << 20;

/// Reads the setting `name` as an address. Without a scheme, it is https.
pub(crate) fn address(name: &str, text: &str) -> Result<Url, Trouble> {
    let scheme = if text.contains("://") { "" } else { "https://" };
    let url = Url::parse(&format!("{scheme}{text}")).ok();
    let url = url
        .filter(|url| ["http", "https"].contains(&url.scheme()))
        .ok_or_else(|| format!("{name} is not a web address"))?;
    if url.scheme() == "http" && !is_loopback(&url) {
        Err(format!("{name} must use https, except on loopback"))
    } else if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        Err(format!("{name} must hold no user, password or query"))
    } else {
        Ok(url)
    }
}

fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// A redirect could take a secret to another server, and so could a proxy that sees plain http.
pub(crate) fn client(server: &Url) -> Result<Client, Trouble> {
    let client = Client::builder()
        .redirect(Policy::none())
        .tls_built_in_root_certs(server.scheme() == "https");
    let client = if is_loopback(server) {
        client.no_proxy()
    } else {
        client
    };
    client
        .build()
        .map_err(|error| root_cause(&error.without_url()))
}

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) body: Vec<u8>,
}

impl Reply {
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, Trouble> {
        serde_json::from_slice(&self.body).map_err(|_| "the server's reply makes no sense".into())
    }

    pub(crate) fn refusal(&self) -> Trouble {
        format!("the server answered {}", self.status)
    }
}

pub(crate) fn send(request: RequestBuilder) -> Result<Reply, Trouble> {
    let unreachable =
        |error: &dyn Error| format!("the server cannot be reached ({})", root_cause(error));
    // The address of an ntfy topic is a secret.
    let reply = (request.timeout(REQUEST_LIMIT).send())
        .map_err(|error| unreachable(&error.without_url()))?;
    let (status, mut body) = (reply.status(), Vec::new());
    (reply.take(LARGEST_REPLY).read_to_end(&mut body))
        .map_err(|_| "the server's reply broke off")?;
    Ok(Reply { status, body })
}

fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_alone() {
        for text in [
            "tenant.example",
            "http://127.0.0.1:9/a",
            "http://[::1]",
            "http://localhost",
        ] {
            assert!(address("X", text).is_ok(), "{text}");
        }
        for text in [
            "http://a.example",
            "http://localhost.example",
            "ftp://localhost",
            "a b",
            "https://me:pw@a.example",
        ] {
            assert!(address("X", text).is_err(), "{text}");
        }
    }
}
