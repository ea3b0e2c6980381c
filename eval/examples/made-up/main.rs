//! Writes the made-up cases to stdout:
//! `cargo run --release -p dz-eval --example made-up > eval/data/cases.jsonl`.

mod paper;
mod spelling;
mod template;

use std::io::{self, Write};

use fastrand::Rng;

use paper::Paper;
use template::Template;

const SEED: u64 = 1;
const TEMPLATES: [&str; 6] = [
    include_str!("templates/receipts.txt"),
    include_str!("templates/invoices.txt"),
    include_str!("templates/statements.txt"),
    include_str!("templates/bookings.txt"),
    include_str!("templates/writing.txt"),
    include_str!("templates/other.txt"),
];

fn cases() -> String {
    let mut rng = Rng::with_seed(SEED);
    let mut lines = String::new();
    for (number, template) in (1..).zip(TEMPLATES.into_iter().flat_map(Template::parse_all)) {
        // Copies differ in their facts, so those with amounts are worth more of them.
        let copies = if template.text.contains("{total}") {
            "abc"
        } else {
            "ab"
        };
        for copy in copies.chars() {
            let id = format!("{}-{number:03}{copy}", template.kind);
            lines += &format!("{}\n", Paper::draw(&template, &mut rng).into_case(&id));
        }
    }
    lines
}

fn main() -> io::Result<()> {
    io::stdout().write_all(cases().as_bytes())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_shipped_set_is_what_the_generator_writes() {
        assert!(
            cases()
                .lines()
                .eq(include_str!("../../data/cases.jsonl").lines()),
            "run the generator again"
        );
    }

    #[test]
    fn both_splits_have_every_kind_and_share_no_template() {
        let templates: Vec<_> = TEMPLATES
            .into_iter()
            .flat_map(Template::parse_all)
            .collect();
        let kinds: HashSet<_> = templates
            .iter()
            .map(|template| (template.kind, template.split))
            .collect();
        assert_eq!(kinds.len(), 2 * dz_types::Kind::ALL.len());
        let distinct: HashSet<_> = templates
            .iter()
            .map(|template| {
                if template.text.is_empty() {
                    template.name
                } else {
                    template.text
                }
            })
            .collect();
        assert_eq!(distinct.len(), templates.len());
    }
}
