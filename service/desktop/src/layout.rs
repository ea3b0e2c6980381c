//! Where the window lies, so that the robot stays put while its bubble opens and closes.

use serde::{Deserialize, Serialize};

/// The robot alone, and with its bubble. `companion.css` agrees with these.
pub(crate) const CLOSED: Point = Point { x: 128, y: 112 };
pub(crate) const OPEN: Point = Point { x: 372, y: 560 };
/// From the screen's corner, which clears most docks and task bars.
const MARGIN: Point = Point { x: 24, y: 72 };

/// A position or a size, in logical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub(crate) origin: Point,
    pub(crate) size: Point,
}

impl Screen {
    pub(crate) fn holds(self, robot: Point) -> bool {
        let Self { origin, size } = self;
        (origin.x..origin.x + size.x).contains(&(robot.x + CLOSED.x / 2))
            && (origin.y..origin.y + size.y).contains(&(robot.y + CLOSED.y / 2))
    }

    pub(crate) fn corner(self) -> Point {
        Point {
            x: self.origin.x + self.size.x - CLOSED.x - MARGIN.x,
            y: self.origin.y + self.size.y - CLOSED.y - MARGIN.y,
        }
    }
}

/// The page is given this as JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Layout {
    pub(crate) is_open: bool,
    /// Otherwise it is an ordinary window, which is always open.
    pub(crate) is_floating: bool,
    /// Where the bubble lies, seen from the robot.
    is_above: bool,
    is_to_the_left: bool,
}

impl Layout {
    pub(crate) fn ordinary() -> Self {
        Self {
            is_open: true,
            ..Self::default()
        }
    }

    /// The bubble opens towards the middle of the screen.
    pub(crate) fn floating(robot: Point, Screen { origin, size }: Screen, is_open: bool) -> Self {
        Self {
            is_open,
            is_floating: true,
            is_above: robot.y + CLOSED.y / 2 > origin.y + size.y / 2,
            is_to_the_left: robot.x + CLOSED.x / 2 > origin.x + size.x / 2,
        }
    }

    pub(crate) fn size(self) -> Point {
        if self.is_open { OPEN } else { CLOSED }
    }

    /// Where the robot is within the window.
    pub(crate) fn robot(self) -> Point {
        let size = self.size();
        Point {
            x: (size.x - CLOSED.x) * i32::from(self.is_to_the_left),
            y: (size.y - CLOSED.y) * i32::from(self.is_above),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bubble_opens_towards_the_middle_of_its_screen() {
        let screen = Screen {
            origin: Point { x: 1920, y: 0 },
            size: Point { x: 1280, y: 800 },
        };
        let within = |robot, is_open| Layout::floating(robot, screen, is_open).robot();
        assert_eq!(within(screen.corner(), true), Point { x: 244, y: 448 });
        assert_eq!(within(screen.corner(), false), Point::default());
        assert_eq!(within(screen.origin, true), Point::default());
        assert!(screen.holds(screen.corner()) && !screen.holds(Point::default()));
    }
}
