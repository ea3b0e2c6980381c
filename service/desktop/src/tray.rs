//! The icon in the tray.

use std::{io::Cursor, panic, sync::Arc};

use tao::event_loop::EventLoopProxy;
use tray_icon::{
    Icon, TrayIcon, TrayIconBuilder,
    menu::{Menu, MenuEvent, MenuItem, PredefinedMenuItem},
};

use crate::{system, wish::Wish};

pub(crate) struct Tray {
    icon: TrayIcon,
    toggle: MenuItem,
    questions: MenuItem,
}

/// Zee's face as RGBA, with the length of its side.
pub(crate) fn face() -> Option<(Vec<u8>, u32)> {
    let mut reader = png::Decoder::new(Cursor::new(include_bytes!("../icon.png")))
        .read_info()
        .ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let side = reader.next_frame(&mut pixels).ok()?.width;
    Some((pixels, side))
}

impl Tray {
    /// `None` where the desktop has none.
    pub(crate) fn new(wishes: EventLoopProxy<Wish>) -> Option<Self> {
        let (pixels, side) = face().filter(|_| system::has_tray())?;
        let item = |id, label| MenuItem::with_id(id, label, true, None);
        let (toggle, questions) = (item("toggle", "Hide Zee"), item("questions", ""));
        let items = [item("page", "Open the full page"), item("quit", "Quit")];
        let menu = Menu::with_items(&[
            &toggle,
            &questions,
            &items[0],
            &PredefinedMenuItem::separator(),
            &items[1],
        ])
        .ok()?;
        MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
            let _ = wishes.send_event(match event.id.as_ref() {
                "toggle" => Wish::Toggle,
                "questions" => Wish::Open,
                "page" => Wish::Page,
                _ => Wish::Quit,
            });
        })));
        let builder = TrayIconBuilder::new()
            .with_menu(Box::new(menu))
            .with_icon(Icon::from_rgba(pixels, side, side).ok()?);
        // It panics where the system lacks the library for tray icons.
        let icon = panic::catch_unwind(panic::AssertUnwindSafe(|| builder.build()))
            .ok()?
            .ok()?;
        let tray = Self {
            icon,
            toggle,
            questions,
        };
        tray.count(0);
        Some(tray)
    }

    pub(crate) fn count(&self, questions: usize) {
        let label = match questions {
            0 => "No open questions".into(),
            1 => "1 open question".into(),
            _ => format!("{questions} open questions"),
        };
        self.questions.set_text(&label);
        self.icon.set_title(Some(if questions == 0 {
            String::new()
        } else {
            questions.to_string()
        }));
        let _ = self.icon.set_tooltip(Some(format!("Zee: {label}")));
    }

    pub(crate) fn follow(&self, is_shown: bool) {
        self.toggle
            .set_text(if is_shown { "Hide Zee" } else { "Show Zee" });
    }
}
