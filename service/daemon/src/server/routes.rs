//! Every route, and the description that `/openapi.json` gives of them.

use std::sync::Arc;

use axum::{Json, Router, middleware, routing::get};
use dz_types::Cause;
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa::openapi::{
    Content, InfoBuilder, OpenApi, Ref, ResponseBuilder,
    security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    access,
    app::{PATIENCE, Shared},
    books, control, corrections,
    fault::Fault,
    files, filing, first_run, folders, page, quarantine,
};

pub(super) fn router(app: Arc<Shared>) -> Router {
    let (api, spec) = OpenApiRouter::new()
        .routes(routes!(control::state))
        .routes(routes!(control::events))
        .routes(routes!(control::decide))
        .routes(routes!(control::pause))
        .routes(routes!(control::resume))
        .routes(routes!(control::reveal))
        .routes(routes!(control::reveal_found))
        .routes(routes!(control::open))
        .routes(routes!(control::calendar))
        .routes(routes!(control::dismiss))
        .routes(routes!(files::search))
        .routes(routes!(files::classify))
        .routes(routes!(files::content))
        .routes(routes!(files::facts))
        .routes(routes!(files::thumbnail))
        .routes(routes!(files::page))
        .routes(routes!(books::rows))
        .routes(routes!(books::csv))
        .routes(routes!(books::bundle))
        .routes(routes!(filing::saved_plan, filing::make_plan))
        .routes(routes!(filing::tick))
        .routes(routes!(filing::edit))
        .routes(routes!(filing::places))
        .routes(routes!(filing::run))
        .routes(routes!(filing::undo))
        .routes(routes!(corrections::correct))
        .routes(routes!(corrections::corrections))
        .routes(routes!(corrections::withdraw))
        .routes(routes!(filing::history))
        .routes(routes!(quarantine::list))
        .routes(routes!(quarantine::restore))
        .routes(routes!(quarantine::empty))
        .routes(routes!(folders::list))
        .routes(routes!(folders::add))
        .routes(routes!(folders::remove))
        .routes(routes!(folders::complete))
        .routes(routes!(folders::stop))
        .routes(routes!(first_run::usual))
        .routes(routes!(first_run::try_out))
        .routes(routes!(first_run::agree))
        .routes(routes!(access::make_code))
        .split_for_parts();
    let spec = Json(complete(spec));
    let not_allowed = async || Fault::new(Cause::Method, "this route does not take that method");
    api.route("/openapi.json", get(async move || spec))
        .method_not_allowed_fallback(not_allowed)
        .fallback(async || {
            Fault::new(
                Cause::Missing,
                "there is no such route; /openapi.json lists them",
            )
        })
        .layer(middleware::from_fn_with_state(
            app.clone(),
            access::require_token,
        ))
        .merge(page::router())
        .layer(RequestBodyTimeoutLayer::new(PATIENCE))
        .layer(middleware::from_fn_with_state(
            app.clone(),
            access::require_own_origin,
        ))
        .with_state(app)
}

/// Adds what all routes share: the token, and the form of an error.
fn complete(mut spec: OpenApi) -> OpenApi {
    use utoipa::PartialSchema;
    let about = "Send the `token` or `readToken` of `daemon.json`. `readToken` changes nothing. Paths are relative to the folder, which is the first unless the header `x-dz-folder` has the id of another.";
    spec.info = InfoBuilder::new()
        .title("Dropzone Zero")
        .version(env!("CARGO_PKG_VERSION"))
        .description(Some(about))
        .build();
    spec.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    let components = spec.components.get_or_insert_default();
    components.add_security_scheme(
        "token",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
    );
    components
        .schemas
        .insert("Fault".into(), crate::wire::Failure::schema());
    let fault = ResponseBuilder::new()
        .description("An error")
        .content(
            "application/json",
            Content::new(Some(Ref::from_schema_name("Fault"))),
        )
        .build();
    for operation in spec
        .paths
        .paths
        .values_mut()
        .flat_map(|path| path.get.iter_mut().chain(&mut path.post))
    {
        operation
            .responses
            .responses
            .insert("default".into(), fault.clone().into());
    }
    spec
}
