//! What differs between the systems' desktops.

#[cfg(target_os = "linux")]
pub(crate) use linux::*;
#[cfg(not(target_os = "linux"))]
pub(crate) use macos::*;

#[cfg(target_os = "linux")]
mod linux {
    use anyhow::{Result, anyhow};
    use gtk::{gdk, gio, prelude::*};
    use tao::{platform::unix::WindowExtUnix, window::Window};
    use webkit2gtk::{NetworkProxyMode, WebViewExt, WebsiteDataManagerExt};
    use wry::{WebView, WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

    pub(crate) fn open_display() -> Result<()> {
        gtk::init().map_err(|_| {
            anyhow!("there is no display to show Zee on; `dz ui` and `dz daemon` need none")
        })
    }

    /// Wayland lets no window place itself, and without a compositor none is transparent.
    pub(crate) fn can_float() -> bool {
        gdk::Screen::default()
            .is_some_and(|screen| screen.display().backend().is_x11() && screen.is_composited())
    }

    pub(crate) fn has_tray() -> bool {
        let ask = || {
            let bus = gio::bus_get_sync(gio::BusType::Session, gio::Cancellable::NONE).ok()?;
            let name = ("org.kde.StatusNotifierWatcher",).to_variant();
            let (own, path) = ("org.freedesktop.DBus", "/org/freedesktop/DBus");
            let reply = bus.call_sync(
                Some(own),
                path,
                own,
                "NameHasOwner",
                Some(&name),
                None,
                gio::DBusCallFlags::NONE,
                2000,
                gio::Cancellable::NONE,
            );
            reply.ok()?.get::<(bool,)>()
        };
        ask() == Some((true,))
    }

    pub(crate) fn embed(builder: WebViewBuilder, window: &Window) -> Result<WebView> {
        let view = builder.build_gtk(
            window
                .default_vbox()
                .ok_or_else(|| anyhow!("the window has no box"))?,
        )?;
        // Its acceleration stays on: without it, WebKit never clears a transparent window between frames.
        let own = view.webview();
        // A proxy of the desktop's would be sent the token.
        own.website_data_manager()
            .inspect(|data| data.set_network_proxy_settings(NetworkProxyMode::NoProxy, None));
        Ok(view)
    }

    /// GTK gives a window that cannot be resized the size that its content asks for.
    pub(crate) fn resize(window: &Window, width: i32, height: i32) {
        window.gtk_window().set_size_request(width, height);
        window.gtk_window().set_default_size(width, height);
        window.gtk_window().resize(width, height);
    }

    pub(crate) fn leave_the_task_bar(window: &Window) {
        let _ = window.set_skip_taskbar(true);
    }
}

#[cfg(not(target_os = "linux"))]
mod macos {
    use anyhow::Result;
    use tao::{dpi::LogicalSize, window::Window};
    use wry::{WebView, WebViewBuilder};

    pub(crate) fn open_display() -> Result<()> {
        Ok(())
    }

    pub(crate) fn can_float() -> bool {
        true
    }

    pub(crate) fn has_tray() -> bool {
        true
    }

    pub(crate) fn embed(builder: WebViewBuilder, window: &Window) -> Result<WebView> {
        Ok(builder.build(window)?)
    }

    pub(crate) fn resize(window: &Window, width: i32, height: i32) {
        window.set_inner_size(LogicalSize::new(width, height));
    }

    /// The app's `Info.plist` keeps it out of the Dock.
    pub(crate) fn leave_the_task_bar(_: &Window) {}
}
