//! A year, a month or a day, as the user writes it.

use std::str::FromStr;

use jiff::civil::Date;

use dz_types::{Cause, Error};

/// A run of days, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// Its first day.
    pub first: Date,
    /// Its last day.
    pub last: Date,
}

impl Period {
    pub(crate) fn days(first: Date, last: Date) -> Self {
        Self { first, last }
    }

    pub(crate) fn year_of(day: Date) -> Self {
        Self::days(day.first_of_year(), day.last_of_year())
    }

    pub(crate) fn month_of(day: Date) -> Self {
        Self::days(day.first_of_month(), day.last_of_month())
    }
}

impl FromStr for Period {
    type Err = Error;

    /// Reads `2025`, `2025-03` or `2025-03-09`, with `/` or `.` for `-` too.
    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let mut parts = text.trim().split(['-', '/', '.']);
            let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
            match parts
                .map(|part| part.parse().ok())
                .collect::<Option<Vec<i8>>>()?[..]
            {
                [] => Date::new(year, 1, 1).ok().map(Self::year_of),
                [month] => Date::new(year, month, 1).ok().map(Self::month_of),
                [month, day] => Date::new(year, month, day)
                    .ok()
                    .map(|day| Self::days(day, day)),
                _ => None,
            }
        };
        parse().ok_or_else(|| {
            Cause::Invalid
                .error("expected a year, a month or a day, such as 2025, 2025-03 or 2025-03-09")
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_period_covers_all_of_its_days() {
        let days = |text: &str| {
            text.parse::<Period>()
                .map(|period| (period.first, period.last))
                .ok()
        };
        assert_eq!(days("2024"), Some((date(2024, 1, 1), date(2024, 12, 31))));
        assert_eq!(days("2024/2"), Some((date(2024, 2, 1), date(2024, 2, 29))));
        assert_eq!(
            days("2024-02-09"),
            Some((date(2024, 2, 9), date(2024, 2, 9)))
        );
        for bad in ["", "24", "2023-02-29", "03/04/2024", "2024-1-1-1", "soon"] {
            assert_eq!(days(bad), None, "{bad}");
        }
    }
}
