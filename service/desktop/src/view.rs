//! The web view, which goes nowhere but to Zee's page on the daemon.

use std::{cell::RefCell, rc::Rc};

use anyhow::Result;
use tao::{event_loop::EventLoopProxy, window::Window};
use wry::{NewWindowResponse, WebView, WebViewBuilder};

use crate::{dz::Session, layout::Layout, system, wish::Wish};

pub(crate) struct View {
    view: WebView,
    /// The one address that it may be at, less any fragment.
    page: Rc<RefCell<String>>,
}

const BLANK: &str = "about:blank";

impl View {
    pub(crate) fn new(
        window: &Window,
        is_transparent: bool,
        wishes: EventLoopProxy<Wish>,
    ) -> Result<Self> {
        let page = Rc::new(RefCell::new(String::from(BLANK)));
        let allowed = page.clone();
        let builder = WebViewBuilder::new()
            // So that the token is never written to the disk.
            .with_incognito(true)
            .with_transparent(is_transparent)
            .with_accept_first_mouse(true)
            .with_clipboard(true)
            .with_focused(false)
            .with_navigation_handler(move |address| {
                let page = allowed.borrow();
                address.split('#').next() == Some(&page) || is_a_download(&address, &page)
            })
            .with_new_window_req_handler(|_, _| NewWindowResponse::Deny)
            // A file that is dropped on it would be opened in the page's place.
            .with_drag_drop_handler(|_| true)
            .with_ipc_handler(move |message| {
                drop(serde_json::from_str(message.body()).map(|wish| wishes.send_event(wish)))
            });
        Ok(Self {
            view: system::embed(builder, window)?,
            page,
        })
    }

    pub(crate) fn sign_in(&self, session: &Session) -> Result<()> {
        let (page, fragment) = session.page();
        let address = format!("{page}#{fragment}");
        self.page.replace(page);
        Ok(self.view.load_url(&address)?)
    }

    /// For when there is no daemon to serve the page.
    pub(crate) fn show_failure(&self, cause: &str) -> Result<()> {
        self.page.replace(BLANK.into());
        let cause = cause.replace('&', "&amp;").replace('<', "&lt;");
        Ok(self
            .view
            .load_html(&include_str!("failure.html").replace("{cause}", &cause))?)
    }

    pub(crate) fn arrange(&self, layout: Layout) -> Result<()> {
        Ok(self.view.evaluate_script(&format!(
            "window.arrange?.({})",
            serde_json::to_string(&layout)?
        ))?)
    }

    pub(crate) fn focus(&self) -> Result<()> {
        Ok(self.view.focus()?)
    }
}

/// Whether `address` is that of bytes which the `page` has fetched, and offers to save.
fn is_a_download(address: &str, page: &str) -> bool {
    let origin = page.strip_suffix("zee.html");
    address
        .strip_prefix("blob:")
        .zip(origin)
        .is_some_and(|(blob, origin)| blob.starts_with(origin))
}
