//! Errors as JSON, and the extractors that give them in that form.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use dz_types::{Cause, Code, Error};
use futures_util::StreamExt;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::wire::Failure;

pub(super) type Reply<T> = Result<Json<T>, Fault>;

const MOST_JSON_BYTES: usize = 1 << 20;

pub(super) struct Fault(Error);

impl Fault {
    pub(super) fn new(cause: Cause, message: impl ToString) -> Self {
        Self(cause.error(message))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let status = match self.0.cause().code() {
            Code::BadRequest => StatusCode::BAD_REQUEST,
            Code::Unauthorized => StatusCode::UNAUTHORIZED,
            Code::Forbidden => StatusCode::FORBIDDEN,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Code::Conflict => StatusCode::CONFLICT,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Code::Unavailable => StatusCode::FAILED_DEPENDENCY,
            Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(Failure::from(&self.0))).into_response()
    }
}

/// The length that the body of `request` may reach. One that says that it is over `limit` is refused unread.
pub(super) fn greatest_length(request: &Request, limit: usize) -> Result<usize, Fault> {
    let stated = request
        .headers()
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    Some(stated.unwrap_or(limit))
        .filter(|length| *length <= limit)
        .ok_or_else(|| too_large(limit))
}

fn too_large(limit: usize) -> Fault {
    let error = format!("the body is larger than the limit of {} MB", limit >> 20);
    Fault::new(Cause::Size, error)
}

/// A body of at most `limit` bytes, gathered in one place and never copied.
pub(super) async fn bytes(request: Request, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::with_capacity(greatest_length(&request, limit)?);
    let mut chunks = request.into_body().into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk
            .map_err(|error| Fault::new(Cause::Invalid, format!("the body broke off: {error}")))?;
        if bytes.len() + chunk.len() > limit {
            return Err(too_large(limit));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// A JSON object. No body at all counts as `{}`.
pub(super) struct Body<T>(pub(super) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Fault;

    async fn from_request(request: Request, _: &S) -> Result<Self, Fault> {
        if let Some(query) = request.uri().query().filter(|query| !query.is_empty()) {
            let error = format!("this route takes its fields in the body, and not as ?{query}");
            return Err(Fault::new(Cause::Invalid, error));
        }
        let media_type = request
            .headers()
            .get(header::CONTENT_TYPE)
            .and_then(|value| value.to_str().ok()?.split(';').next());
        let is_json = media_type
            .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"));
        let object = match &bytes(request, MOST_JSON_BYTES).await?[..] {
            [] => Ok(Map::new()),
            bytes if is_json => serde_json::from_slice(bytes),
            _ => {
                return Err(Fault::new(
                    Cause::MediaType,
                    "the body is not declared as application/json",
                ));
            }
        };
        let value = object.and_then(|object| serde_json::from_value(Value::Object(object)));
        value
            .map(Self)
            .map_err(|error| Fault::new(Cause::Invalid, format!("the body does not fit: {error}")))
    }
}

/// The parameters after the `?`.
pub(super) struct Parameters<T>(pub(super) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Fault> {
        let parsed = Query::try_from_uri(&parts.uri)
            .map_err(|rejection| Fault::new(Cause::Invalid, rejection.body_text()));
        Ok(Self(parsed?.0))
    }
}

/// The `{id}` in a route.
pub(super) struct Id(pub(super) String);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Fault> {
        let id = Path::from_request_parts(parts, state)
            .await
            .map_err(|_| Fault::new(Cause::Missing, "that is no file's id"));
        Ok(Self(id?.0))
    }
}

/// The body of a route that takes no field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}
