//! A printed number.

use dz_types::Money;

/// A printed number, in thousandths. It is money only once a currency has been looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Figure(pub(crate) i64);

/// One whole, and one hundredth, in a [`Figure`].
pub(crate) const UNIT: i64 = 1000;
pub(crate) const CENT: i64 = 10;

impl Figure {
    /// Reads `1,234.50`, `1.234,50`, `1 234,50`, `1'234.50`, `1,23,456` and `12,000`.
    pub(crate) fn parse(text: &str) -> Option<Figure> {
        Self::parse_with(text, &[])
    }

    /// The same where three digits after one of `points` are decimals, as dinars have.
    pub(crate) fn parse_with(text: &str, points: &[char]) -> Option<Figure> {
        if let Some(rest) = text.strip_prefix('-') {
            return Figure::parse_unsigned(rest, points).map(Figure::negated);
        }
        Figure::parse_unsigned(text, points)
    }

    fn parse_unsigned(text: &str, points: &[char]) -> Option<Figure> {
        let text = text.replace(' ', "");
        let (whole, fraction) = match text.rsplit_once(['.', ',']) {
            Some((whole, fraction)) if fraction.len() <= 2 => (whole, fraction),
            Some((whole, fraction))
                if fraction.len() == 3 && text[whole.len()..].starts_with(points) =>
            {
                (whole, fraction)
            }
            _ => (text.as_str(), ""),
        };
        let groups: Vec<_> = whole.split(['.', ',', '\'', '’']).collect();
        let well_grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && last.len() == 3
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
            }
            _ => !whole.is_empty(),
        };
        let digits = format!("{}{fraction:0<3}", groups.concat());
        (well_grouped && digits.len() <= 15 && digits.bytes().all(|b| b.is_ascii_digit()))
            .then(|| digits.parse().ok().map(Figure))?
    }

    pub(crate) fn abs(self) -> Figure {
        Figure(self.0.abs())
    }

    pub(crate) fn negated(self) -> Figure {
        Figure(-self.0)
    }

    /// Whether the two differ by no more than rounding.
    pub(crate) fn is_about(self, other: Figure) -> bool {
        (self.0 - other.0).abs() <= CENT
    }
}

impl From<Figure> for Money {
    fn from(figure: Figure) -> Self {
        Self::from_thousandths(figure.0)
    }
}

impl From<&Money> for Figure {
    fn from(money: &Money) -> Self {
        Self(money.amount() / 10)
    }
}
