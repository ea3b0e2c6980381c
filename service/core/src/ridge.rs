//! The linear algebra of a ridge regression.

use ndarray::{Array1, Array2, s};

/// Solves a positive definite system, of which `lower` holds the lower half, by Cholesky's method. Its
/// diagonal holds the `ridge`.
pub(crate) fn solve(mut lower: Array2<f32>, mut values: Array1<f32>, ridge: f32) -> Array1<f32> {
    for row in 0..values.len() {
        for column in 0..=row {
            let known = lower
                .slice(s![row, ..column])
                .dot(&lower.slice(s![column, ..column]));
            let rest = lower[[row, column]] - known;
            lower[[row, column]] = match column == row {
                true => rest.max(ridge).sqrt(),
                false => rest / lower[[column, column]],
            };
        }
        let known = lower.slice(s![row, ..row]).dot(&values.slice(s![..row]));
        values[row] = (values[row] - known) / lower[[row, row]];
    }
    for row in (0..values.len()).rev() {
        let known = lower
            .slice(s![row + 1.., row])
            .dot(&values.slice(s![row + 1..]));
        values[row] = (values[row] - known) / lower[[row, row]];
    }
    values
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_solution_gives_the_values_back() {
        let matrix = array![[1.2, 0.5, 0.1], [0.5, 1.2, 0.7], [0.1, 0.7, 1.2]];
        let values = array![0.9, 0.2, 0.4];
        let error = matrix.dot(&solve(matrix.clone(), values.clone(), 0.2)) - values;
        assert!(error.iter().all(|it: &f32| it.abs() < 1e-5), "{error}");
    }
}
