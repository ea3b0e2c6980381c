//! Fills a template with random facts, and labels what it printed.

use dz_types::Kind;
use fastrand::Rng;
use jiff::{ToSpan, civil::Date};
use serde_json::{Value, json};

use crate::{spelling, template::Template};

/// One copy of a template. Amounts are in hundredths.
pub(crate) struct Paper<'a> {
    template: &'a Template,
    rng: &'a mut Rng,
    date: Date,
    /// The smallest amount that is printed.
    coin: i64,
    items: [i64; 3],
    sum: i64,
    total: i64,
    expected: Value,
}

impl<'a> Paper<'a> {
    pub(crate) fn draw(template: &'a Template, rng: &'a mut Rng) -> Self {
        let Template { kind, text, .. } = template;
        let (coin, steps) = match (template.currency, kind) {
            (Some("KRW"), Kind::Receipt) => (100, 10_000),
            (Some("KRW"), _) => (100, 100_000),
            (Some("JPY"), _) => (100, 100),
            _ => (1, 1),
        };
        let prices = match (template.currency, kind) {
            (Some("KRW"), _) => 20..300,
            (_, Kind::Receipt) => 150..2_500,
            (_, Kind::Invoice) => 9_000..140_000,
            _ => 4_000..30_000,
        };
        let items = [(); 3].map(|()| rng.i64(prices.clone()) * steps);
        let printed = [true, text.contains("{b}"), text.contains("{c}")];
        let sum: i64 = items
            .iter()
            .zip(printed)
            .map(|(item, printed)| item * i64::from(printed))
            .sum();
        let tax_rate = text
            .split_once("{tax:")
            .and_then(|(_, rest)| rest.split('}').next()?.parse().ok());
        let total = sum + share(sum, tax_rate.unwrap_or(0), 100, coin);

        let (month, day) = match template.tags.contains(&"ambiguous-date") {
            true => (rng.i8(7..=12), rng.i8(1..=6)),
            false => (rng.i8(1..=12), rng.i8(1..=28)),
        };
        let date = jiff::civil::date(rng.i16(2021..=2025), month, day);

        // What is not printed must come out blank.
        let mut expected = json!({"category": kind, "date": null});
        if matches!(
            kind,
            Kind::Receipt | Kind::Invoice | Kind::Booking | Kind::Statement
        ) {
            expected["total"] = Value::Null;
        }
        if *kind == Kind::Invoice {
            expected["dueDate"] = Value::Null;
        }
        Self {
            template,
            rng,
            date,
            coin,
            items,
            sum,
            total,
            expected,
        }
    }

    pub(crate) fn into_case(mut self, id: &str) -> Value {
        let template = self.template;
        let (name, text) = (self.fill(template.name), self.fill(template.text));
        let mut tags = template.tags.clone();
        if self.expected["date"].is_null() {
            tags.push("no-date");
        }
        if text.is_empty() {
            tags.push("name-only");
        }
        json!({"id": id, "name": name, "text": text, "expected": self.expected, "tags": tags, "split": template.split})
    }

    /// Replaces each placeholder. `<<` and `>>` stand for braces.
    fn fill(&mut self, pattern: &str) -> String {
        let mut parts = pattern.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (placeholder, rest) = part.split_once('}').expect("a closed placeholder");
            let (name, argument) = placeholder.split_once(':').unwrap_or((placeholder, ""));
            text += &self.value(name, argument);
            text += rest;
        }
        text.replace("<<", "{").replace(">>", "}")
    }

    fn value(&mut self, name: &str, argument: &str) -> String {
        let language = self.template.language();
        match name {
            "date" => {
                self.expected["date"] = json!(self.date);
                spelling::date(self.date, argument, language)
            }
            "due" => {
                let due = self.date + 21.days();
                self.expected["dueDate"] = json!(due);
                spelling::date(due, argument, language)
            }
            "no" => {
                let number = self.code(argument);
                self.expected["documentNumber"] = json!(number);
                number
            }
            "vendor" => {
                let vendor = self.template.vendor.expect("a vendor in the head line");
                self.expected["vendor"] = json!(vendor);
                vendor.into()
            }
            "ref" => self.code(argument),
            "time" => format!("{:02}:{:02}", self.rng.u8(7..21), self.rng.u8(..60)),
            "pick" => self
                .rng
                .choice(argument.split('/').collect::<Vec<_>>())
                .unwrap_or_default()
                .into(),
            _ => match name.strip_prefix("day") {
                Some(offset) => {
                    let offset: i32 = offset.parse().expect("a number of days");
                    spelling::date(self.date + offset.days(), argument, language)
                }
                None => spelling::amount(self.amount(name, argument), language, self.coin == 100),
            },
        }
    }

    fn amount(&mut self, name: &str, argument: &str) -> i64 {
        let note = 1_000 * self.coin;
        let cash = (self.total / note + 1) * note;
        let opening = self.sum + 7 * self.items[0];
        match name {
            "a" => self.items[0],
            "b" => self.items[1],
            "c" => self.items[2],
            "sum" => self.sum,
            "tax" => self.total - self.sum,
            "included" => {
                let rate = argument.parse().expect("a tax rate");
                share(self.total, rate, 100 + rate, self.coin)
            }
            "total" => {
                self.expected["total"] =
                    json!(format!("{}.{:02}", self.total / 100, self.total % 100));
                if let Some(currency) = self.template.currency {
                    self.expected["currency"] = json!(currency);
                }
                self.total
            }
            "cash" => cash,
            "change" => cash - self.total,
            "opening" => opening,
            "closing" => opening - self.sum,
            _ => panic!("unknown placeholder {name}"),
        }
    }

    fn code(&mut self, pattern: &str) -> String {
        let fill = |c| match c {
            '#' => self.rng.char('1'..='9'),
            '@' => self.rng.uppercase(),
            c => c,
        };
        pattern.chars().map(fill).collect()
    }
}

/// `parts` out of `whole` of `amount`, to the nearest `coin`.
fn share(amount: i64, parts: i64, whole: i64, coin: i64) -> i64 {
    (amount / coin * parts + whole / 2) / whole * coin
}
