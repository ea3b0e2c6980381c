//! Where reports go. One that cannot be delivered is dropped.

use std::time::{Duration, Instant};

use reqwest::{
    StatusCode,
    blocking::Client,
    header::{CONTENT_TYPE, RETRY_AFTER},
    redirect::Policy,
};
use url::{Host, Url};

const REQUEST_LIMIT: Duration = Duration::from_secs(10);
/// Sentry's rule for a 429 that names no time.
const DEFAULT_PAUSE_SECONDS: u64 = 60;

/// A DSN, `SCHEME://KEY@HOST/PREFIX/PROJECT`, taken apart.
pub(crate) struct Dsn {
    endpoint: Url,
    key: String,
    is_local: bool,
}

impl Dsn {
    /// The error never quotes `text`.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        const SHAPE: &str = "SENTRY_DSN must look like https://KEY@HOST/PROJECT";
        let url = Url::parse(text).map_err(|_| SHAPE)?;
        let is_local = match url.host().ok_or(SHAPE)? {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        };
        let (prefix, project) = (url.path().trim_end_matches('/').rsplit_once('/')).ok_or(SHAPE)?;
        match url.scheme() {
            _ if url.username().is_empty() => return Err(SHAPE),
            "http" if !is_local => return Err("SENTRY_DSN must use https, except on loopback"),
            "http" | "https" => {}
            _ => return Err(SHAPE),
        }
        let origin = url.origin().ascii_serialization();
        Ok(Self {
            endpoint: Url::parse(&format!("{origin}{prefix}/api/{project}/envelope/"))
                .map_err(|_| SHAPE)?,
            key: url.username().into(),
            is_local,
        })
    }
}

pub(crate) struct Collector {
    dsn: Dsn,
    http: Client,
    /// When the collector asked for a pause, and for how long.
    pause: Option<(Instant, Duration)>,
}

impl Collector {
    pub(crate) fn new(dsn: Dsn) -> Option<Self> {
        let http = Client::builder()
            .timeout(REQUEST_LIMIT)
            .redirect(Policy::none())
            .tls_built_in_root_certs(dsn.endpoint.scheme() == "https");
        let http = if dsn.is_local { http.no_proxy() } else { http };
        Some(Self {
            http: http.build().ok()?,
            dsn,
            pause: None,
        })
    }

    pub(crate) fn send(&mut self, envelope: String) {
        if (self.pause).is_some_and(|(since, length)| since.elapsed() < length) {
            return;
        }
        let authorisation = format!(
            "Sentry sentry_version=7, sentry_key={}, sentry_client=dz/{}",
            self.dsn.key,
            env!("CARGO_PKG_VERSION")
        );
        let request = (self.http.post(self.dsn.endpoint.clone()))
            .header("X-Sentry-Auth", authorisation)
            .header(CONTENT_TYPE, "application/x-sentry-envelope");
        match request.body(envelope).send() {
            Ok(reply) if reply.status().is_success() => tracing::debug!("sent a report to Sentry"),
            Ok(reply) => {
                tracing::warn!("Sentry refused a report: {}", reply.status());
                if reply.status() == StatusCode::TOO_MANY_REQUESTS {
                    let seconds = (reply.headers().get(RETRY_AFTER))
                        .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
                    let length = Duration::from_secs(seconds.unwrap_or(DEFAULT_PAUSE_SECONDS));
                    self.pause = Some((Instant::now(), length));
                }
            }
            Err(error) => tracing::warn!("Sentry cannot be reached: {}", error.without_url()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dsn_names_its_endpoint_and_key() {
        for (text, endpoint) in [
            (
                "https://key@sentry.example/42",
                "https://sentry.example/api/42/envelope/",
            ),
            (
                "https://key:old@sentry.example:8443/a/b/7/",
                "https://sentry.example:8443/a/b/api/7/envelope/",
            ),
            (
                "http://key@[::1]:9000/1",
                "http://[::1]:9000/api/1/envelope/",
            ),
        ] {
            let dsn = Dsn::parse(text).unwrap();
            assert_eq!((dsn.endpoint.as_str(), dsn.key.as_str()), (endpoint, "key"));
        }
    }

    #[test]
    fn a_dsn_that_is_incomplete_or_unprotected_is_refused() {
        for text in [
            "nonsense",
            "https://sentry.example/42",
            "https://key@sentry.example",
            "ftp://key@sentry.example/42",
            "http://key@sentry.example/42",
            "http://key@localhost.example/42",
        ] {
            assert!(Dsn::parse(text).is_err(), "{text}");
        }
    }
}
