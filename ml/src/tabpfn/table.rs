//! A table as the network takes it: its columns in groups of two.

use std::ops::Range;

use ndarray::{Array3, ArrayView2, Axis, concatenate, s};

use super::{Cell, column::Column};

/// The graph holds the positions of 16 groups.
const MAX_COLUMNS: usize = 32;
/// Attention's memory grows with the square of this.
const MAX_TRAIN_ROWS: usize = 1_000;
const GROUP: usize = 2;
const MISSING_MARK: f32 = -2.0;

pub(super) struct Table {
    /// By group, then by row, training rows first: two scores, and then their two marks.
    tokens: Array3<f32>,
}

impl Table {
    pub(super) fn encode(
        train: ArrayView2<Cell>,
        labels: &[bool],
        test: ArrayView2<Cell>,
    ) -> Result<Self, String> {
        let (known, width) = train.dim();
        if !(1..=MAX_TRAIN_ROWS).contains(&known) {
            return Err(format!(
                "it has {known} training rows, not 1 to {MAX_TRAIN_ROWS}"
            ));
        } else if labels.len() != known {
            return Err(format!("it has {} labels for {known} rows", labels.len()));
        } else if !(1..=MAX_COLUMNS).contains(&width) {
            return Err(format!("it has {width} columns, not 1 to {MAX_COLUMNS}"));
        }
        let all = concatenate(Axis(0), &[train.view(), test.view()])
            .map_err(|_| "its rows differ in length")?;

        // As in the `tabpfn` package, the columns of categories come first.
        let (mut columns, mut numeric) = (Vec::new(), Vec::new());
        for (index, cells) in all.columns().into_iter().enumerate() {
            let has_numbers = cells.iter().any(|cell| matches!(cell, Cell::Number(_)));
            let has_names = cells.iter().any(|cell| matches!(cell, Cell::Category(_)));
            match (has_numbers, has_names) {
                (true, true) => return Err(format!("column {index} mixes numbers and categories")),
                (true, false) => numeric.extend(Column::encode(cells, known)),
                (false, _) => columns.extend(Column::encode(cells, known)),
            }
        }
        columns.append(&mut numeric);

        // With no column, the network goes by the labels alone.
        let mut tokens =
            Array3::zeros((columns.len().div_ceil(GROUP).max(1), all.nrows(), 2 * GROUP));
        for (mut group, columns) in tokens.outer_iter_mut().zip(columns.chunks(GROUP)) {
            // A lone column is scaled up, so that every group has the same variance.
            let used = columns.iter().filter(|column| column.varies()).count();
            let scale = (GROUP as f32 / used.max(1) as f32).sqrt();
            for (place, column) in columns.iter().enumerate() {
                group.column_mut(place).assign(&(&column.scores * scale));
                group.column_mut(GROUP + place).assign(
                    &column
                        .missing
                        .mapv(|is_missing| if is_missing { MISSING_MARK } else { 0.0 }),
                );
            }
        }
        Ok(Self { tokens })
    }

    pub(super) fn groups(&self) -> usize {
        self.tokens.dim().0
    }

    pub(super) fn rows(&self) -> usize {
        self.tokens.dim().1
    }

    /// The tokens of `rows`. Those past the table's end are zeros.
    pub(super) fn window(&self, rows: Range<usize>) -> Array3<f32> {
        let there = self.tokens.slice(s![
            ..,
            rows.start.min(self.rows())..rows.end.min(self.rows()),
            ..
        ]);
        let mut window = Array3::zeros((self.groups(), rows.len(), 2 * GROUP));
        window.slice_mut(s![.., ..there.dim().1, ..]).assign(&there);
        window
    }
}
