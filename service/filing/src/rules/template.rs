//! Folder and file names with placeholders.

use jiff::civil::Date;

use crate::names::safe;

const PLACEHOLDERS: [&str; 7] = [
    "year", "month", "date", "title", "category", "original", "vendor",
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

    /// Its text, if it has no placeholders.
    pub(crate) fn fixed(&self) -> Option<&str> {
        if let [Piece::Text(text)] = &self.0[..] {
            Some(text)
        } else {
            None
        }
    }

    /// A safe name, which is empty if all its parts are.
    pub(crate) fn fill(&self, fields: &Fields) -> String {
        let date = fields.date.map(|date| date.to_string()).unwrap_or_default();
        let day = fields.date.unwrap_or(fields.modified);
        let repeats = |placeholder, value: &str| {
            self.0.contains(&Piece::Placeholder(placeholder)) && value.contains(&date)
        };
        let is_dated = repeats("original", fields.original) || repeats("title", fields.title);
        let value = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Placeholder("year") => format!("{:04}", day.year()),
            Piece::Placeholder("month") => format!("{:02}", day.month()),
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
