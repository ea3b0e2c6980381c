//! Points and strips of text. As in pictures, y grows downwards.

use std::ops::{Add, Mul, Neg, Sub};

/// A position or a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub(super) const RIGHT: Self = Self::new(1.0, 0.0);

    pub(super) const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(super) fn at_angle(radians: f32) -> Self {
        Self::new(radians.cos(), radians.sin())
    }

    pub(super) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// Where the next row lies, for text that runs in this direction.
    pub(super) fn down(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// This point after turning the picture until `forward` points right.
    pub(super) fn seen_along(self, forward: Self) -> Self {
        Self::new(self.dot(forward), self.dot(forward.down()))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A run of text on one line, with a margin around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Strip {
    pub centre: Point,
    /// The direction of reading, of length 1.
    pub forward: Point,
    pub length: f32,
    pub height: f32,
    /// Curl: at a distance d from the centre, the line lies `bend` × d² lower.
    pub bend: f32,
}

impl Strip {
    /// The length in line heights, which is roughly half the number of Latin letters.
    pub(super) fn aspect(&self) -> f32 {
        self.length / self.height
    }

    /// The point `along` the line from its centre, and `below` it.
    pub(super) fn at(&self, along: f32, below: f32) -> Point {
        self.centre
            + self.forward * along
            + self.forward.down() * (below + self.bend * along * along)
    }

    /// Whether the strip is nearer to parallel with `direction` than to crossing it.
    pub(super) fn runs_along(&self, direction: Point) -> bool {
        self.forward.dot(direction).abs() > std::f32::consts::FRAC_1_SQRT_2
    }

    /// The same area, read from the other end.
    pub(super) fn turned(self) -> Self {
        Self {
            forward: -self.forward,
            bend: -self.bend,
            ..self
        }
    }

    /// The middle part, at most `aspect` line heights long.
    pub(super) fn middle(self, aspect: f32) -> Self {
        Self {
            length: self.length.min(aspect * self.height),
            ..self
        }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self {
            centre: self.centre * factor,
            forward: self.forward,
            length: self.length * factor,
            height: self.height * factor,
            bend: self.bend / factor,
        }
    }

    /// This strip after turning the picture until `forward` points right.
    pub(super) fn seen_along(self, forward: Point) -> Self {
        Self {
            centre: self.centre.seen_along(forward),
            forward: self.forward.seen_along(forward),
            ..self
        }
    }
}
