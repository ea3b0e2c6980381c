//! A table as the network takes it: its columns in groups of two.

use super::{Cell, column::Column};

/// The graph holds the positions of 16 groups.
const MAX_COLUMNS: usize = 32;
/// Attention's memory grows with the square of this.
const MAX_TRAIN_ROWS: usize = 1_000;
const GROUP: usize = 2;
const MISSING_MARK: f32 = -2.0;

/// One row of one group: two scores, then their two marks.
pub(super) type Token = [f32; 2 * GROUP];

pub(super) struct Table {
    /// For each group, the training rows and then the test rows.
    pub(super) groups: Vec<Vec<Token>>,
    pub(super) rows: usize,
}

impl Table {
    pub(super) fn encode(
        train: &[Vec<Cell>],
        labels: &[bool],
        test: &[Vec<Cell>],
    ) -> Result<Self, String> {
        let known = train.len();
        if !(1..=MAX_TRAIN_ROWS).contains(&known) {
            return Err(format!(
                "it has {known} training rows, not 1 to {MAX_TRAIN_ROWS}"
            ));
        }
        if labels.len() != known {
            return Err(format!("it has {} labels for {known} rows", labels.len()));
        }
        let width = train[0].len();
        if !(1..=MAX_COLUMNS).contains(&width) {
            return Err(format!("it has {width} columns, not 1 to {MAX_COLUMNS}"));
        }
        let all = train.iter().chain(test);
        if all.clone().any(|row| row.len() != width) {
            return Err("its rows differ in length".into());
        }

        // As in the `tabpfn` package, the columns of categories come first.
        let (mut columns, mut numeric) = (Vec::new(), Vec::new());
        for index in 0..width {
            let cells: Vec<_> = all.clone().map(|row| &row[index]).collect();
            let has_numbers = cells.iter().any(|cell| matches!(cell, Cell::Number(_)));
            let has_names = cells.iter().any(|cell| matches!(cell, Cell::Category(_)));
            match (has_numbers, has_names) {
                (true, true) => return Err(format!("column {index} mixes numbers and categories")),
                (true, false) => numeric.extend(Column::encode(&cells, known)),
                (false, _) => columns.extend(Column::encode(&cells, known)),
            }
        }
        columns.append(&mut numeric);

        let rows = known + test.len();
        let mut groups: Vec<_> = columns
            .chunks(GROUP)
            .map(|pair| group(pair, rows))
            .collect();
        if groups.is_empty() {
            // The network then goes by the labels alone.
            groups.push(group(&[], rows));
        }
        Ok(Self { groups, rows })
    }
}

/// A lone column is scaled up, so that every group has the same variance.
fn group(columns: &[Column], rows: usize) -> Vec<Token> {
    let used = columns.iter().filter(|column| column.varies()).count();
    let scale = (GROUP as f32 / used.max(1) as f32).sqrt();
    let mut tokens = vec![Token::default(); rows];
    for (place, column) in columns.iter().enumerate() {
        for (row, token) in tokens.iter_mut().enumerate() {
            token[place] = column.scores[row] * scale;
            if column.missing[row] {
                token[GROUP + place] = MISSING_MARK;
            }
        }
    }
    tokens
}
