//! The window, and what it does on each wish.

use std::{
    mem, thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR2},
    iterator::Signals,
};
use tao::{
    dpi::{LogicalPosition, LogicalSize},
    event::{Event, StartCause, WindowEvent},
    event_loop::{ControlFlow, EventLoopBuilder, EventLoopProxy},
    monitor::MonitorHandle,
    window::{Icon, Window, WindowBuilder},
};

use crate::{
    dz::{Dz, Session},
    layout::{Layout, Point, Screen},
    seat::Seat,
    system,
    tray::{self, Tray},
    view::View,
    wish::Wish,
};

/// A window that has not moved for this long has been put down.
const SETTLED: Duration = Duration::from_millis(400);

struct App {
    window: Window,
    view: View,
    tray: Option<Tray>,
    dz: Dz,
    seat: Seat,
    wishes: EventLoopProxy<Wish>,
    layout: Layout,
    /// The robot's top left corner on the screen.
    robot: Point,
    is_dragged: bool,
    /// Whether a question opened the bubble, which then closes when none is left.
    is_peeking: bool,
    is_connecting: bool,
    /// The daemon that Zee has started, and so is to stop.
    own_daemon: Option<u32>,
}

pub(crate) fn run(is_at_login: bool) -> Result<()> {
    system::open_display()?;
    let dz = Dz::find()?;
    let mut signals = Signals::new([SIGUSR2, SIGTERM, SIGINT, SIGHUP])?;
    let Some(seat) = Seat::take()? else {
        return Ok(());
    };
    if is_at_login {
        dz.wait_for_a_daemon();
    }
    let events = EventLoopBuilder::with_user_event().build();
    let (wishes, signalled) = (events.create_proxy(), events.create_proxy());
    thread::spawn(move || {
        for signal in &mut signals {
            let _ = signalled.send_event(if signal == SIGUSR2 {
                Wish::Show
            } else {
                Wish::Quit
            });
        }
    });

    let is_floating = system::can_float();
    let layout = Layout::ordinary();
    let window = WindowBuilder::new()
        .with_title("Zee")
        .with_window_icon(
            tray::face().and_then(|(pixels, side)| Icon::from_rgba(pixels, side, side).ok()),
        )
        .with_inner_size(LogicalSize::new(layout.size().x, layout.size().y))
        .with_decorations(!is_floating)
        .with_transparent(is_floating)
        .with_always_on_top(is_floating)
        .with_visible_on_all_workspaces(is_floating)
        .with_resizable(!is_floating)
        .with_focused(false)
        .with_visible(false)
        .build(&events)?;
    let view = View::new(&window, is_floating, wishes.clone())?;
    let mut app = App {
        robot: Point::default(),
        tray: None,
        is_dragged: false,
        is_peeking: false,
        is_connecting: false,
        own_daemon: None,
        window,
        view,
        dz,
        seat,
        wishes,
        layout,
    };
    events.run(move |event, _, flow| {
        let outcome = match event {
            Event::NewEvents(StartCause::Init) => {
                *flow = ControlFlow::Wait;
                app.start(is_floating)
            }
            Event::NewEvents(StartCause::ResumeTimeReached { .. }) => {
                *flow = ControlFlow::Wait;
                app.settle()
            }
            Event::WindowEvent {
                event: WindowEvent::Moved(_),
                ..
            } => {
                *flow = ControlFlow::WaitUntil(Instant::now() + SETTLED);
                Ok(())
            }
            Event::UserEvent(Wish::Quit)
            | Event::WindowEvent {
                event: WindowEvent::CloseRequested,
                ..
            } => {
                *flow = ControlFlow::Exit;
                app.quit()
            }
            Event::UserEvent(wish) => app.grant(wish),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            eprintln!("zee: {error:#}");
        }
    })
}

fn screen_of(monitor: &MonitorHandle) -> Screen {
    let (origin, size) = (
        monitor.position().to_logical(monitor.scale_factor()),
        monitor.size().to_logical(monitor.scale_factor()),
    );
    Screen {
        origin: Point {
            x: origin.x,
            y: origin.y,
        },
        size: Point {
            x: size.width,
            y: size.height,
        },
    }
}

impl App {
    fn start(&mut self, is_floating: bool) -> Result<()> {
        self.tray = Tray::new(self.wishes.clone());
        let remembered = self
            .seat
            .recall()
            .filter(|robot| self.screen_with(*robot).is_some());
        let monitor = self
            .window
            .primary_monitor()
            .or(self.window.available_monitors().next());
        if is_floating {
            self.robot = remembered
                .or(monitor.map(|it| screen_of(&it).corner()))
                .unwrap_or_default();
            self.layout.is_floating = true;
            self.set_open(false)?;
        } else if let Some(Point { x, y }) = remembered {
            self.window.set_outer_position(LogicalPosition::new(x, y));
        }
        if is_floating && self.tray.is_some() {
            system::leave_the_task_bar(&self.window);
        }
        self.window.set_visible(true);
        self.connect();
        Ok(())
    }

    fn screen_with(&self, robot: Point) -> Option<Screen> {
        self.window
            .available_monitors()
            .map(|it| screen_of(&it))
            .find(|screen| screen.holds(robot))
    }

    fn grant(&mut self, wish: Wish) -> Result<()> {
        match wish {
            Wish::Arrange => self.view.arrange(self.layout)?,
            Wish::Open => {
                self.set_shown(true);
                self.set_open(true)?;
                self.window.set_focus();
                self.view.focus()?;
            }
            Wish::Peek if self.layout.is_open => {}
            Wish::Peek => {
                self.set_open(true)?;
                self.is_peeking = true;
            }
            Wish::Close => self.set_open(false)?,
            Wish::Drag => {
                self.is_dragged = true;
                self.window.drag_window()?;
            }
            Wish::Show => self.set_shown(true),
            Wish::Hide => self.set_shown(false),
            Wish::Toggle => self.set_shown(!self.window.is_visible()),
            Wish::Page => self.dz.open_page(),
            Wish::Count { count } => {
                self.tray.iter().for_each(|tray| tray.count(count));
                if count == 0 && self.is_peeking {
                    self.set_open(false)?;
                }
            }
            Wish::Connect => self.connect(),
            Wish::Connected(outcome) => self.enter(outcome)?,
            Wish::Quit => {}
        }
        Ok(())
    }

    fn connect(&mut self) {
        if !mem::replace(&mut self.is_connecting, true) {
            let (dz, wishes) = (self.dz.clone(), self.wishes.clone());
            thread::spawn(move || {
                wishes.send_event(Wish::Connected(
                    dz.connect().map_err(|error| format!("{error:#}")),
                ))
            });
        }
    }

    fn enter(&mut self, outcome: Result<Session, String>) -> Result<()> {
        self.is_connecting = false;
        let session = match outcome {
            Ok(session) => session,
            Err(cause) => {
                return self
                    .view
                    .show_failure(&cause)
                    .and_then(|()| self.set_open(true));
            }
        };
        if session.started {
            self.own_daemon = Some(session.pid);
        }
        if session.started && session.first_run {
            self.dz.open_page();
        }
        self.view.sign_in(&session)
    }

    fn set_open(&mut self, is_open: bool) -> Result<()> {
        (self.is_peeking, self.is_dragged) = (false, false);
        if !self.layout.is_floating {
            return Ok(());
        }
        let screen = self
            .screen_with(self.robot)
            .or(self.window.current_monitor().map(|it| screen_of(&it)));
        self.layout = screen.map_or(self.layout, |screen| {
            Layout::floating(self.robot, screen, is_open)
        });
        let (size, within) = (self.layout.size(), self.layout.robot());
        system::resize(&self.window, size.x, size.y);
        self.window.set_outer_position(LogicalPosition::new(
            self.robot.x - within.x,
            self.robot.y - within.y,
        ));
        self.view.arrange(self.layout)
    }

    /// With no tray to bring it back from, it goes to the task bar.
    fn set_shown(&mut self, is_shown: bool) {
        match &self.tray {
            Some(tray) => {
                self.window.set_visible(is_shown);
                tray.follow(is_shown);
            }
            None => self.window.set_minimized(!is_shown),
        }
        if is_shown {
            // A window manager may place a window anew each time that it is shown.
            let _ = self.set_open(self.layout.is_open);
            self.window.set_focus();
        }
    }

    /// Notes where the user has put the window.
    fn settle(&mut self) -> Result<()> {
        if self.is_dragged || !self.layout.is_floating {
            let (corner, within) = (
                self.window
                    .outer_position()?
                    .to_logical::<i32>(self.window.scale_factor()),
                self.layout.robot(),
            );
            self.robot = Point {
                x: corner.x + within.x,
                y: corner.y + within.y,
            };
            self.seat.remember(self.robot);
        }
        Ok(())
    }

    fn quit(&mut self) -> Result<()> {
        self.window.set_visible(false);
        self.own_daemon
            .take()
            .map_or(Ok(()), |pid| self.dz.stop(pid))
    }
}
