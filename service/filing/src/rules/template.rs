//! Folder and file names with placeholders.

use jiff::civil::Date;

use crate::safe_name::safe;
use dz_types::name::fold;

const PLACEHOLDERS: [&str; 10] = [
    "year", "month", "day", "date", "title", "category", "original", "vendor", "number", "total",
];

/// One component of a path.
#[derive(Clone, Debug)]
pub(crate) struct Template(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Placeholder(&'static str),
}

/// What the placeholders stand for.
pub(crate) struct Fields<'a> {
    pub(crate) date: Option<Date>,
    pub(crate) modified: Date,
    pub(crate) title: &'a str,
    pub(crate) category: &'a str,
    pub(crate) original: &'a str,
    pub(crate) vendor: &'a str,
    pub(crate) number: &'a str,
    pub(crate) total: &'a str,
    /// Whether each spells the date, in any way.
    pub(crate) is_title_dated: bool,
    pub(crate) is_original_dated: bool,
}

impl Template {
    pub(crate) fn parse(mut text: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once('{') {
            let (name, after) = rest.split_once('}').ok_or("has a { with no }")?;
            let Some(known) = PLACEHOLDERS
                .iter()
                .find(|known| name.trim().eq_ignore_ascii_case(known))
            else {
                return Err(format!(
                    "has the unknown placeholder {{{name}}}; use {{{}}}",
                    PLACEHOLDERS.join("}, {")
                ));
            };
            pieces.extend([Piece::Text(before.into()), Piece::Placeholder(known)]);
            text = after;
        }
        pieces.push(Piece::Text(text.into()));
        if pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Text(text) if text.contains('}')))
        {
            return Err("has a } with no {".into());
        }
        Ok(Self(pieces))
    }

    /// Whether it surely stands for the folded `name`, with some date. A free placeholder such as
    /// `{vendor}` could stand for any folder at all, and so for none here.
    pub(crate) fn may_give(&self, name: &str) -> bool {
        let pattern = |piece: &Piece| match piece {
            Piece::Text(text) => Some(fold(text)),
            Piece::Placeholder("year") => Some("0000".into()),
            Piece::Placeholder("month" | "day") => Some("00".into()),
            Piece::Placeholder("date") => Some("0000-00-00".into()),
            Piece::Placeholder(_) => None,
        };
        let zeroed = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
        let pattern: Option<String> = self.0.iter().map(pattern).collect();
        pattern.is_some_and(|pattern| zeroed(&pattern) == zeroed(name))
    }

    /// A safe name, which is empty if all its parts are.
    pub(crate) fn fill(&self, fields: &Fields) -> String {
        let date = fields.date.map(|date| date.to_string()).unwrap_or_default();
        let day = fields.date.unwrap_or(fields.modified);
        let has = |placeholder| self.0.contains(&Piece::Placeholder(placeholder));
        let is_dated =
            has("original") && fields.is_original_dated || has("title") && fields.is_title_dated;
        let value = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Placeholder("year") => format!("{:04}", day.year()),
            Piece::Placeholder("month") => format!("{:02}", day.month()),
            Piece::Placeholder("day") => format!("{:02}", day.day()),
            Piece::Placeholder("date") => {
                if is_dated {
                    String::new()
                } else {
                    date.clone()
                }
            }
            Piece::Placeholder("title") => fields.title.into(),
            Piece::Placeholder("category") => fields.category.into(),
            Piece::Placeholder("original") => fields.original.into(),
            Piece::Placeholder("number") => fields.number.into(),
            Piece::Placeholder("total") => fields.total.into(),
            Piece::Placeholder(_) => fields.vendor.into(),
        };
        let text: String = self.0.iter().map(value).collect();
        // `_Archive` is a way to sort a folder first, and not a separator that lost its value.
        let sorts_first = matches!(&self.0[0], Piece::Text(start) if start.starts_with('_'));
        let name = safe(&text);
        if sorts_first && !name.starts_with('_') {
            format!("_{name}")
        } else {
            name
        }
    }
}
