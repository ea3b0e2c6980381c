//! Mail: the main headers, the body, and the names of the attachments, which are its members.

pub(crate) mod mime;
pub(crate) mod outlook;

use jiff::civil::Date;

use crate::Content;
use crate::text::Lines;

/// What every way of saving a mail has in common.
#[derive(Default)]
struct Mail {
    from: Vec<Party>,
    to: Vec<Party>,
    subject: Option<String>,
    /// The day where the sender was, which is the day that the text speaks of.
    date: Option<Date>,
    bodies: Vec<String>,
    attachments: Vec<String>,
}

struct Party {
    name: Option<String>,
    address: Option<String>,
}

impl Party {
    fn spelt(&self) -> String {
        match (&self.name, &self.address) {
            (Some(name), Some(address)) if name != address => format!("{name} <{address}>"),
            _ => self.shortest().unwrap_or_default(),
        }
    }

    fn shortest(&self) -> Option<String> {
        self.name.clone().or(self.address.clone())
    }
}

impl Mail {
    fn into_content(self) -> Content {
        let list = |parties: &[Party]| {
            parties
                .iter()
                .map(Party::spelt)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut headers = Lines::default();
        headers.push_field("From", &list(&self.from));
        headers.push_field("To", &list(&self.to));
        headers.push_field("Subject", self.subject.as_deref().unwrap_or_default());
        headers.push_field(
            "Date",
            &self.date.map(|date| date.to_string()).unwrap_or_default(),
        );
        let mut attachments = Lines::default();
        for name in &self.attachments {
            attachments.push_field("Attachment", name);
        }
        let mut sections = [
            vec![headers.finish()],
            self.bodies,
            vec![attachments.finish()],
        ]
        .concat();
        sections.retain(|section| !section.is_empty());

        let mut content = super::only_text(sections.join("\n\n"));
        content.metadata.sender = self.from.first().and_then(Party::shortest);
        (content.metadata.title, content.metadata.date) = (self.subject, self.date);
        content
    }
}
