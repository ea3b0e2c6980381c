//! OpenID Client-Initiated Backchannel Authentication in poll mode, as Auth0 speaks it.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use reqwest::blocking::Client;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::{
    Answer,
    channel::{Channel, News, Settings, Trouble},
    clock::Moment,
    http::{self, Reply},
};

const SETTINGS: [&str; 4] = [
    "AUTH0_DOMAIN",
    "AUTH0_CLIENT_ID",
    "AUTH0_CLIENT_SECRET",
    "AUTH0_APPROVER_USER_ID",
];
/// Auth0's longest for a push. Beyond it, it sends an e-mail instead.
const EXPIRY_SECONDS: u64 = 300;
const LONGEST_MESSAGE: usize = 64;
/// The standard's default interval, and what it adds for each `slow_down`.
const STEP: Duration = Duration::from_secs(5);
/// Auth0 says `access_denied` for a time-out too. This close to the end, it is taken for one.
const DOUBT: Duration = Duration::from_secs(10);

pub(crate) struct Ciba {
    http: Client,
    domain: Url,
    client_id: String,
    client_secret: String,
    approver: String,
    provider: Option<Provider>,
}

#[derive(Clone)]
struct Provider {
    issuer: String,
    authorise: Url,
    token: Url,
}

pub(crate) struct Ticket {
    provider: Provider,
    request_id: String,
    asked: Moment,
    lifetime: Duration,
    polled: Moment,
    interval: Duration,
}

#[derive(Deserialize)]
struct Accepted {
    auth_req_id: String,
    expires_in: u64,
    interval: Option<u64>,
}

impl Channel for Ciba {
    const NAME: &str = "Auth0";
    type Ticket = Ticket;

    fn configured(settings: Settings) -> Result<Option<Self>, Trouble> {
        match SETTINGS.map(settings) {
            [None, None, None, None] => Ok(None),
            [
                Some(domain),
                Some(client_id),
                Some(client_secret),
                Some(approver),
            ] => {
                let mut domain = http::address(SETTINGS[0], &domain)?;
                domain.set_path(&format!("{}/", domain.path().trim_end_matches('/')));
                Ok(Some(Self {
                    http: http::client(&domain)?,
                    domain,
                    client_id,
                    client_secret,
                    approver,
                    provider: None,
                }))
            }
            _ => {
                let unset = SETTINGS.into_iter().filter(|name| settings(name).is_none());
                Err(format!(
                    "it also needs {}",
                    Vec::from_iter(unset).join(", ")
                ))
            }
        }
    }

    fn push(&mut self, message: &str) -> Result<(Ticket, Duration), Trouble> {
        let provider = self.provider.take().map_or_else(|| self.discover(), Ok)?;
        let hint = json!({"format": "iss_sub", "iss": provider.issuer, "sub": self.approver});
        let asked = Moment::now();
        let reply = self.post(
            &provider.authorise,
            &[
                ("scope", "openid"),
                ("login_hint", &hint.to_string()),
                ("binding_message", &binding_message(message)),
                ("requested_expiry", &EXPIRY_SECONDS.to_string()),
            ],
        )?;
        if !reply.status.is_success() {
            return Err(explain(&reply));
        }
        let accepted: Accepted = reply.json()?;
        let lifetime = Duration::from_secs(accepted.expires_in.min(EXPIRY_SECONDS));
        let ticket = Ticket {
            provider: self.provider.insert(provider).clone(),
            request_id: accepted.auth_req_id,
            asked,
            lifetime,
            polled: Moment::now(),
            interval: (accepted.interval)
                .map_or(STEP, |seconds| Duration::from_secs(seconds.max(1))),
        };
        Ok((ticket, lifetime))
    }

    fn poll(&mut self, tickets: &mut [&mut Ticket]) -> Vec<News> {
        let mut news = Vec::new();
        for (at, ticket) in tickets.iter_mut().enumerate() {
            if ticket.polled.age() >= ticket.interval {
                news.extend(self.poll_one(at, ticket));
                ticket.polled = Moment::now();
            }
        }
        news
    }
}

impl Ciba {
    /// What the provider does not name, on its own server, is where Auth0 has it.
    fn discover(&self) -> Result<Provider, Trouble> {
        let below = |path| self.domain.join(path).expect("a fixed relative path");
        let reply = http::send(self.http.get(below(".well-known/openid-configuration")))?;
        let listed: Value = reply.json().unwrap_or_default();
        let endpoint = |key: &str, path| {
            let url = listed[key].as_str().and_then(|url| Url::parse(url).ok());
            url.filter(|url| url.origin() == self.domain.origin())
                .unwrap_or_else(|| below(path))
        };
        Ok(Provider {
            issuer: (listed["issuer"].as_str().unwrap_or(self.domain.as_str())).into(),
            authorise: endpoint("backchannel_authentication_endpoint", "bc-authorize"),
            token: endpoint("token_endpoint", "oauth/token"),
        })
    }

    fn post(&self, endpoint: &Url, fields: &[(&str, &str)]) -> Result<Reply, Trouble> {
        let client = [
            ("client_id", self.client_id.as_str()),
            ("client_secret", self.client_secret.as_str()),
        ];
        http::send((self.http.post(endpoint.clone())).form(&[fields, &client].concat()))
    }

    fn poll_one(&self, at: usize, ticket: &mut Ticket) -> Vec<News> {
        let fields = [
            ("grant_type", "urn:openid:params:grant-type:ciba"),
            ("auth_req_id", ticket.request_id.as_str()),
        ];
        let reply = match self.post(&ticket.provider.token, &fields) {
            Ok(reply) => reply,
            Err(trouble) => return ticket.slow_down(None, Some(trouble)),
        };
        let body: Value = reply.json().unwrap_or_default();
        let close = |answer| vec![News::Closed(at, answer)];
        let give_up = |trouble| vec![News::Closed(at, None), News::Trouble(trouble)];
        match body["error"].as_str() {
            Some("authorization_pending") => Vec::new(),
            Some("slow_down") => ticket.slow_down(body["interval"].as_u64(), None),
            _ if reply.status.is_server_error() || reply.status == 429 => {
                ticket.slow_down(None, Some(reply.refusal()))
            }
            Some("access_denied") if ticket.asked.age() + DOUBT < ticket.lifetime => {
                close(Some(Answer::Refuse))
            }
            Some("access_denied" | "expired_token") => close(None),
            None if reply.status.is_success() => match claims(&body) {
                Some(claims) if self.is_from_approver(&claims, &ticket.provider) => {
                    close(Some(Answer::Approve))
                }
                _ => give_up("an approval had no ID token of AUTH0_APPROVER_USER_ID".into()),
            },
            _ => give_up(explain(&reply)),
        }
    }

    /// The token came straight from the provider over TLS, which OpenID Connect Core (3.1.3.7)
    /// accepts in place of a check of its signature.
    fn is_from_approver(&self, claims: &Value, provider: &Provider) -> bool {
        let is_ours = |audience: &Value| *audience == self.client_id;
        let audience = &claims["aud"];
        claims["sub"] == self.approver
            && claims["iss"] == provider.issuer
            && (is_ours(audience)
                || audience
                    .as_array()
                    .is_some_and(|all| all.iter().any(is_ours)))
    }
}

impl Ticket {
    fn slow_down(&mut self, asked_seconds: Option<u64>, trouble: Option<Trouble>) -> Vec<News> {
        let asked = Duration::from_secs(asked_seconds.unwrap_or_default());
        self.interval = self.interval.saturating_add(STEP).max(asked);
        Vec::from_iter(trouble.map(News::Trouble))
    }
}

fn claims(tokens: &Value) -> Option<Value> {
    let payload = tokens["id_token"].as_str()?.split('.').nth(1)?;
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(payload).ok()?).ok()
}

/// A server's own words are never repeated, since they may echo the request.
fn explain(reply: &Reply) -> Trouble {
    let advice = match reply.json::<Value>().unwrap_or_default()["error"].as_str() {
        Some("invalid_client" | "access_denied") => {
            "; check AUTH0_CLIENT_ID and AUTH0_CLIENT_SECRET"
        }
        Some("unauthorized_client") => "; allow the application the CIBA grant",
        Some("unknown_user_id") => "; check AUTH0_APPROVER_USER_ID",
        Some("invalid_request") => "; check that AUTH0_APPROVER_USER_ID is enrolled for pushes",
        _ => "",
    };
    reply.refusal() + advice
}

/// Auth0 refuses other characters, and longer messages.
fn binding_message(message: &str) -> String {
    let is_allowed = |c: &char| c.is_ascii_alphanumeric() || " +-_.,:#".contains(*c);
    message
        .chars()
        .filter(is_allowed)
        .take(LONGEST_MESSAGE)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binding_message_keeps_to_auth0s_alphabet_and_length() {
        assert_eq!(
            binding_message("Zero: move 1 (é$)\nfile"),
            "Zero: move 1 file"
        );
        assert_eq!(binding_message(&"a".repeat(100)).len(), 64);
    }
}
