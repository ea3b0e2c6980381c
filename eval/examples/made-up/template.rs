//! The templates. Each starts with a line of
//! `== kind split language tags... | file name | vendor | currency`, and its text follows.
//!
//! The name and the text may hold placeholders:
//!
//! | Placeholder | Prints |
//! |---|---|
//! | `{date:%d.%m.%Y}`, `{due:...}` | The date and the due date, which become labels |
//! | `{day-30:...}`, `{day+0:...}` | A day counted from the date, which is no label |
//! | `{no:INV-####}`, `{ref:@@##}` | The document number, and any other; `#` is a digit, `@` a letter |
//! | `{vendor}`, `{total}` | Labels too |
//! | `{a}`, `{b}`, `{c}`, `{sum}` | Items, and the sum of those printed |
//! | `{tax:19}`, `{included:19}` | Tax on top of the sum, and tax within the total |
//! | `{cash}`, `{change}`, `{opening}`, `{closing}` | What was handed over and back; balances |
//! | `{time}`, `{pick:one/other}` | A time of day; one of some words |

use dz_types::Kind;

pub(crate) struct Template {
    pub(crate) kind: Kind,
    pub(crate) split: &'static str,
    /// The language comes first.
    pub(crate) tags: Vec<&'static str>,
    pub(crate) name: &'static str,
    pub(crate) vendor: Option<&'static str>,
    /// Set only where the text shows it.
    pub(crate) currency: Option<&'static str>,
    pub(crate) text: &'static str,
}

impl Template {
    pub(crate) fn parse_all(file: &'static str) -> impl Iterator<Item = Self> {
        file.split("== ").skip(1).map(Self::parse)
    }

    fn parse(block: &'static str) -> Self {
        let (head, text) = block.split_once('\n').expect("a head line");
        let mut cells = head.split('|').map(str::trim);
        let words: Vec<_> = cells.next().unwrap_or_default().split(' ').collect();
        Self {
            kind: words[0].parse().expect("a kind"),
            split: words[1],
            tags: words[2..].to_vec(),
            name: cells.next().expect("a file name"),
            vendor: cells.next(),
            currency: cells.next(),
            text: text.trim_end(),
        }
    }

    pub(crate) fn language(&self) -> &'static str {
        self.tags[0]
    }
}
