//! The web page, which holds no data and so needs no token.

use std::sync::Arc;

use axum::{
    Router,
    http::header,
    routing::{get, post},
};

use super::{access, app::Shared};

/// Each file's name, media type and text.
static FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/web.rs"));
/// Thumbnails are fetched with the token and shown as blobs. They are JPEGs that dz has made itself.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn router() -> Router<Arc<Shared>> {
    FILES.iter().fold(
        Router::new().route("/session", post(access::sign_in)),
        |router, &(name, media_type, text)| {
            let path = format!("/{}", if name == "index.html" { "" } else { name });
            router.route(
                &path,
                get(async move || {
                    (
                        [
                            (header::CONTENT_TYPE, media_type),
                            (header::CONTENT_SECURITY_POLICY, POLICY),
                        ],
                        text,
                    )
                }),
            )
        },
    )
}
