//! The HTTP API and the page, on loopback. Requests are parsed here; the service does the work,
//! on other threads.

mod access;
mod control;
mod fault;
mod files;
mod filing;
mod page;
mod quarantine;

use std::{sync::Arc, time::Duration};

use axum::{Json, Router, http::StatusCode, middleware, routing::get};
use dz_core::Service;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::TcpListener,
    sync::{Semaphore, watch},
};
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa::openapi::{
    Content, InfoBuilder, OpenApi, Ref, ResponseBuilder,
    security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

pub(crate) use access::Keys;
use fault::{Fault, Reply};

const MOST_JSON_BYTES: usize = 1 << 20;
/// How long a client may stall before its connection is closed.
const PATIENCE: Duration = Duration::from_secs(10);
/// Requests that hold a whole file in memory at one time.
const MOST_HEAVY: usize = 3;
/// The uploads in memory at one time. Each is there twice, since its reader gets a copy.
const UPLOAD_MEGABYTES: usize = 320;

/// What every request has at hand.
pub(crate) struct App {
    service: Service,
    keys: Keys,
    changes: watch::Receiver<()>,
    heavy: Semaphore,
    upload_room: Arc<Semaphore>,
}

type Shared = axum::extract::State<Arc<App>>;

impl App {
    /// Runs `work` off the request thread.
    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Result<T, dz_core::Error> + Send + 'static,
    ) -> Result<T, Fault> {
        let service = self.service.clone();
        let outcome = tokio::task::spawn_blocking(move || work(&service)).await;
        Ok(outcome.map_err(|_| {
            Fault::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "dz failed on this request",
            )
        })??)
    }

    fn state(&self) -> Reply<crate::wire::State> {
        Ok(Json(self.service.state().into()))
    }
}

/// Answers on `listener` until it is dropped. `changes` fires whenever the state may have changed.
pub(crate) async fn serve(
    listener: TcpListener,
    service: Service,
    keys: Keys,
    changes: watch::Receiver<()>,
) {
    let router = router(Arc::new(App {
        service,
        keys,
        changes,
        heavy: Semaphore::new(MOST_HEAVY),
        upload_room: Arc::new(Semaphore::new(UPLOAD_MEGABYTES)),
    }));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, until stalled clients have been dropped.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        // `axum::serve` would wait for a request's headers for ever.
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        tokio::spawn(http.serve_connection(
            TokioIo::new(stream),
            TowerToHyperService::new(router.clone()),
        ));
    }
}

fn router(app: Arc<App>) -> Router {
    let (api, spec) = OpenApiRouter::new()
        .routes(routes!(control::state))
        .routes(routes!(control::events))
        .routes(routes!(control::decide))
        .routes(routes!(control::pause))
        .routes(routes!(control::resume))
        .routes(routes!(control::reveal))
        .routes(routes!(control::reveal_found))
        .routes(routes!(control::calendar))
        .routes(routes!(control::dismiss))
        .routes(routes!(files::search))
        .routes(routes!(files::classify))
        .routes(routes!(files::content))
        .routes(routes!(files::facts))
        .routes(routes!(files::thumbnail))
        .routes(routes!(files::receipts))
        .routes(routes!(files::receipts_csv))
        .routes(routes!(filing::saved_plan, filing::make_plan))
        .routes(routes!(filing::tick))
        .routes(routes!(filing::run))
        .routes(routes!(filing::undo))
        .routes(routes!(filing::correct))
        .routes(routes!(filing::corrections))
        .routes(routes!(filing::withdraw))
        .routes(routes!(filing::history))
        .routes(routes!(quarantine::list))
        .routes(routes!(quarantine::restore))
        .routes(routes!(quarantine::empty))
        .routes(routes!(access::make_code))
        .split_for_parts();
    let spec = Json(complete(spec));
    let not_allowed = async || {
        Fault::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route does not take that method",
        )
    };
    api.route("/openapi.json", get(async move || spec))
        .method_not_allowed_fallback(not_allowed)
        .fallback(async || {
            Fault::new(
                StatusCode::NOT_FOUND,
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
    let about = "Send the `token` or `readToken` of `daemon.json`. `readToken` changes nothing. Paths are relative to the folder.";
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
    components.schemas.insert("Fault".into(), Fault::schema());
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
