//! What banks export for programs. Each becomes the same plain statement, a transaction to a row.

pub(crate) mod camt;
pub(crate) mod mt940;
pub(crate) mod ofx;
pub(crate) mod qif;

use jiff::civil::Date;

use crate::Content;
use crate::text::Lines;

#[derive(Default)]
struct Statement {
    bank: Option<String>,
    accounts: Vec<String>,
    currency: Option<String>,
    /// The last day that it covers, if it says so.
    end: Option<Date>,
    balance: Option<String>,
    transactions: Vec<Transaction>,
}

#[derive(Default)]
struct Transaction {
    date: Option<Date>,
    /// The other party, the purpose and so on.
    words: Vec<String>,
    amount: String,
}

impl Statement {
    /// For a field of a transaction that comes before any has begun, this begins one.
    fn transaction(&mut self) -> &mut Transaction {
        if self.transactions.is_empty() {
            self.begin_transaction();
        }
        let last = self.transactions.len() - 1;
        &mut self.transactions[last]
    }

    fn begin_transaction(&mut self) {
        self.transactions.push(Transaction::default());
    }

    fn into_content(mut self) -> Content {
        let spelt = |date: Option<Date>| date.map(|date| date.to_string()).unwrap_or_default();
        let date = self
            .end
            .or(self.transactions.iter().filter_map(|it| it.date).max());
        let mut lines = Lines::default();
        lines.push_field("", "Account statement");
        lines.push_field("Bank", self.bank.as_deref().unwrap_or_default());
        self.accounts.dedup();
        lines.push_field("Account", &self.accounts.join(", "));
        lines.push_field("Statement date", &spelt(date));
        let currency = self.currency.unwrap_or_default();
        match self.balance {
            Some(balance) => lines.push_field("Closing balance", &format!("{balance} {currency}")),
            None => lines.push_field("Currency", &currency),
        }
        for mut transaction in self.transactions {
            transaction.words.dedup();
            lines.break_row();
            for cell in [
                vec![spelt(transaction.date)],
                transaction.words,
                vec![transaction.amount],
            ]
            .concat()
            {
                lines.push(&cell);
                lines.end_cell();
            }
        }
        let mut content = super::only_text(lines.finish());
        (content.metadata.date, content.metadata.sender) = (date, self.bank);
        content
    }
}
