//! Errors as `{error, code}`, and the extractors that give them in that form.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use utoipa::ToSchema;

pub(super) type Reply<T> = Result<Json<T>, Fault>;

#[derive(Serialize, ToSchema)]
pub(super) struct Fault {
    #[serde(skip)]
    status: StatusCode,
    /// A sentence for a person.
    error: String,
    /// A stable word for a program, such as `not_found`.
    code: &'static str,
}

impl Fault {
    pub(super) fn new(status: StatusCode, error: impl ToString) -> Self {
        let code = match status.as_u16() {
            401 => "unauthorized",
            403 => "forbidden",
            404 => "not_found",
            405 => "method_not_allowed",
            409 => "conflict",
            413 => "too_large",
            415 => "not_json",
            424 => "unavailable",
            500.. => "internal",
            _ => "bad_request",
        };
        Self {
            status,
            error: error.to_string(),
            code,
        }
    }
}

impl From<dz_core::Error> for Fault {
    fn from(error: dz_core::Error) -> Self {
        use {dz_core::Error, dz_filing::Error as Filing};
        let status = match &error {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::Missing(_) => StatusCode::NOT_FOUND,
            Error::Refused(_)
            | Error::IgnoreFile { .. }
            | Error::Filing(Filing::Refused(_) | Filing::Plan(_) | Filing::Rules(_)) => {
                StatusCode::CONFLICT
            }
            Error::Model(_) | Error::Folder { .. } | Error::Filing(Filing::Disk { .. }) => {
                StatusCode::FAILED_DEPENDENCY
            }
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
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
    Fault::new(StatusCode::PAYLOAD_TOO_LARGE, error)
}

/// A body of at most `limit` bytes, gathered in one place and never copied.
pub(super) async fn bytes(request: Request, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::with_capacity(greatest_length(&request, limit)?);
    let mut chunks = request.into_body().into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| {
            Fault::new(
                StatusCode::BAD_REQUEST,
                format!("the body broke off: {error}"),
            )
        })?;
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
            return Err(Fault::new(StatusCode::BAD_REQUEST, error));
        }
        let media_type = request
            .headers()
            .get(header::CONTENT_TYPE)
            .and_then(|value| value.to_str().ok()?.split(';').next());
        let is_json = media_type
            .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"));
        let object = match &bytes(request, super::MOST_JSON_BYTES).await?[..] {
            [] => Ok(Map::new()),
            bytes if is_json => serde_json::from_slice(bytes),
            _ => {
                return Err(Fault::new(
                    StatusCode::UNSUPPORTED_MEDIA_TYPE,
                    "send the body with Content-Type: application/json",
                ));
            }
        };
        let value = object.and_then(|object| serde_json::from_value(Value::Object(object)));
        value.map(Self).map_err(|error| {
            Fault::new(
                StatusCode::BAD_REQUEST,
                format!("the body does not fit: {error}"),
            )
        })
    }
}

/// The parameters after the `?`.
pub(super) struct Parameters<T>(pub(super) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Fault> {
        let parsed = Query::try_from_uri(&parts.uri)
            .map_err(|rejection| Fault::new(StatusCode::BAD_REQUEST, rejection.body_text()));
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
            .map_err(|_| Fault::new(StatusCode::NOT_FOUND, "that is no file's id"));
        Ok(Self(id?.0))
    }
}
