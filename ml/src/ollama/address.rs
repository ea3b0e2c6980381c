//! Reads `OLLAMA_HOST` the way Ollama does, so that both mean the same server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use reqwest::Url;

use super::Error;

const DEFAULT_PORT: u16 = 11434;

/// The server's base URL, which always ends in a slash.
pub(super) fn parse(setting: &str) -> Result<Url, Error> {
    let text = setting.trim().trim_matches(['"', '\'']).trim();
    to_url(text).ok_or_else(|| Error::BadAddress {
        host: setting.to_owned(),
    })
}

fn to_url(text: &str) -> Option<Url> {
    // In a URL these would make part of the text a user name or a query, and hide the real host.
    if text.contains(['@', '?', '#', '\\']) {
        return None;
    }
    let (scheme, default_port, rest) = match text.split_once("://") {
        None => ("http", DEFAULT_PORT, text),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => ("http", 80, rest),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => ("https", 443, rest),
        Some(_) => return None,
    };
    let (authority, prefix) = rest.split_once('/').unwrap_or((rest, ""));
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if ip_of(authority).is_none() => (host, port),
        _ => (authority, ""),
    };
    let port = if port.is_empty() {
        default_port
    } else {
        port.parse().ok()?
    };
    let host = match ip_of(host).map(reachable) {
        Some(IpAddr::V4(ip)) => ip.to_string(),
        Some(IpAddr::V6(ip)) => format!("[{ip}]"),
        None if host.is_empty() => Ipv4Addr::LOCALHOST.to_string(),
        None => host.to_owned(),
    };
    let mut url = Url::parse(&format!("{scheme}://{host}:{port}")).ok()?;
    url.set_path(&format!("{}/", prefix.trim_matches('/')));
    Some(url)
}

fn ip_of(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

/// A server told to listen on every interface is reached through loopback.
fn reachable(ip: IpAddr) -> IpAddr {
    match ip {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    }
}

/// Judged without DNS: a name that resolves to loopback now may not at the next request.
pub(super) fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(|host| {
        host == "localhost" || ip_of(host).is_some_and(|ip| ip.to_canonical().is_loopback())
    })
}

pub(super) fn display(url: &Url) -> &str {
    url.as_str().trim_end_matches('/')
}
