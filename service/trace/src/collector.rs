//! Where reports go. One that cannot be delivered is dropped.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use reqwest::{
    StatusCode,
    blocking::Client,
    header::{CONTENT_TYPE, HeaderMap, RETRY_AFTER},
    redirect::Policy,
};
use url::{Host, Url};

const REQUEST_LIMIT: Duration = Duration::from_secs(10);
/// Sentry's rule for a 429 that names no time.
const DEFAULT_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_hours(24);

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
    /// Until when it wants no reports of a category; of the empty one, no reports at all.
    pauses: HashMap<String, Instant>,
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
            pauses: HashMap::new(),
        })
    }

    pub(crate) fn send(&mut self, category: &str, envelope: String) {
        if ["", category].iter().any(|it| {
            self.pauses
                .get(*it)
                .is_some_and(|end| Instant::now() < *end)
        }) {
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
        let reply = match request.body(envelope).send() {
            Ok(reply) => reply,
            Err(error) => {
                return tracing::warn!("Sentry cannot be reached: {}", error.without_url());
            }
        };
        match reply.status() {
            status if status.is_success() => tracing::debug!("sent a report to Sentry"),
            status => tracing::warn!("Sentry refused a report: {status}"),
        }
        for (category, length) in pauses(reply.status(), reply.headers()) {
            let end = Instant::now() + length;
            self.pauses
                .entry(category)
                .and_modify(|known| *known = end.max(*known))
                .or_insert(end);
        }
    }
}

/// The pauses that a reply asks for. Even a success may, with `SECONDS:CATEGORY;CATEGORY:SCOPE, ...`.
fn pauses(status: StatusCode, headers: &HeaderMap) -> Vec<(String, Duration)> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let length = |seconds: &str| {
        let length = seconds
            .trim()
            .parse()
            .ok()
            .and_then(|it| Duration::try_from_secs_f64(it).ok());
        length.unwrap_or(DEFAULT_PAUSE).min(LONGEST_PAUSE)
    };
    match header("x-sentry-rate-limits") {
        Some(limits) => {
            let limits = limits.split(',').filter_map(|limit| limit.split_once(':'));
            let each = limits.flat_map(|(seconds, rest)| {
                let categories = rest.split(':').next().unwrap_or_default().split(';');
                categories.map(move |category| (category.trim().into(), length(seconds)))
            });
            each.collect()
        }
        None if status == StatusCode::TOO_MANY_REQUESTS => vec![(
            String::new(),
            length(header(RETRY_AFTER.as_str()).unwrap_or_default()),
        )],
        None => Vec::new(),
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
    fn a_reply_may_pause_some_categories_or_all() {
        let asked = |status: u16, name: &'static str, value: &str| {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            let pauses = pauses(status.try_into().unwrap(), &headers).into_iter();
            Vec::from_iter(
                pauses.map(|(category, length)| format!("{category} {}", length.as_secs())),
            )
        };
        assert_eq!(
            asked(
                200,
                "x-sentry-rate-limits",
                "60:transaction:key, 2700.5:default;error:organization"
            ),
            ["transaction 60", "default 2700", "error 2700"]
        );
        assert_eq!(
            asked(429, "x-sentry-rate-limits", "9::organization"),
            [" 9"]
        );
        assert_eq!(asked(429, "retry-after", "soon"), [" 60"]);
        assert!(asked(200, "retry-after", "5").is_empty());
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
