//! Who may ask what. Any web page and any local user can reach a loopback port.

use std::{sync::Arc, time::Instant};

use axum::{
    Json,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use dz_types::Cause;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use utoipa::ToSchema;

use super::{
    app::Shared,
    fault::{Body, Fault, Nothing, Reply},
};
use crate::{folder::SEARCH_ONLY, record::secret};

/// The routes that are posted to, but change nothing.
const READING: [&str; 2] = ["/search", "/classify"];
const MOVING: [&str; 10] = [
    "/run",
    "/undo",
    "/correct",
    "/decide",
    "/tick",
    "/edit",
    "/folders/add",
    "/folders/remove",
    "/quarantine/restore",
    "/quarantine/empty",
];
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "sandbox; default-src 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

/// A header that is not text counts as present and wrong.
fn header_in<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request
        .headers()
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}

/// Turns away other sites' pages, also those that have pointed their own name at 127.0.0.1.
pub(super) async fn require_own_origin(
    State(app): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let host =
        header_in(&request, "host").filter(|host| app.keys.hosts.iter().any(|own| own == host));
    let is_own_origin =
        header_in(&request, "origin").is_none_or(|origin| origin.strip_prefix("http://") == host);
    let is_own_site = request.method() == Method::GET
        || matches!(
            header_in(&request, "sec-fetch-site"),
            None | Some("same-origin" | "none")
        );
    let mut response = if host.is_some() && is_own_origin && is_own_site {
        next.run(request).await
    } else {
        Fault::new(
            Cause::Access,
            "dz answers only at 127.0.0.1 or localhost, and not to other sites",
        )
        .into_response()
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

pub(super) async fn require_token(
    State(app): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Result<Response, Fault> {
    let bearer = header_in(&request, "authorization")
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let given = bearer
        .map(|(_, token)| token)
        .or(header_in(&request, "x-dz-token"))
        .unwrap_or_default()
        .trim();
    let (keys, path) = (&app.keys, request.uri().path());
    let may_change = is_same(given, &keys.token) | is_same(given, &keys.page_token);
    if !may_change && !is_same(given, &keys.read_token) {
        Err(Fault::new(
            Cause::Token,
            "the request has no valid token in Authorization: Bearer or x-dz-token",
        ))
    } else if !may_change && !request.method().is_safe() && !READING.contains(&path) {
        Err(Fault::new(
            Cause::Access,
            "readToken searches and classifies, and changes nothing",
        ))
    } else if MOVING.contains(&path) && request.method() == Method::POST && !app.roster.may_change()
    {
        Err(Fault::new(Cause::Access, SEARCH_ONLY))
    } else {
        Ok(next.run(request).await)
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Code {
    code: String,
}

/// Make a code that signs the page in
///
/// It works once, within ten minutes. Open the page at `/#code=CODE`.
#[utoipa::path(post, path = "/session-code", responses((status = OK, description = "The code", body = Code)))]
pub(super) async fn make_code(State(app): State<Arc<Shared>>, _: Body<Nothing>) -> Json<Code> {
    let code = secret();
    app.keys
        .with_codes(|codes| codes.push((code.clone(), Instant::now())));
    Json(Code { code })
}

#[derive(Serialize)]
pub(super) struct Session {
    token: String,
}

pub(super) async fn sign_in(
    State(app): State<Arc<Shared>>,
    Body(Code { code }): Body<Code>,
) -> Reply<Session> {
    let used = app.keys.with_codes(|codes| {
        codes
            .extract_if(.., |(known, _)| is_same(&code, known))
            .next()
    });
    used.ok_or_else(|| {
        Fault::new(
            Cause::Token,
            "this address has been used, or is too old; `dz ui` makes another",
        )
    })?;
    Ok(Json(Session {
        token: app.keys.page_token.clone(),
    }))
}
