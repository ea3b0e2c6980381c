//! The card that says what the weights were fitted on, and how they do.

use dz_classify::Prototypes;
use dz_eval::Field;
use fastrand::Rng;

use crate::figures::{head, row, trials};
use crate::fitting::{CELLS, FOLDS, Fit, PAPERS, SEED};
use crate::{papers, sample::Sample};

const MAIN: [Field; 4] = [Field::Category, Field::Date, Field::Total, Field::Vendor];
const OTHERS: [Field; 5] = [
    Field::Tax,
    Field::Paid,
    Field::DueDate,
    Field::DocumentNumber,
    Field::ValidUntil,
];

pub(crate) fn card(
    fit: &Fit,
    real: &[Sample],
    reserved: &[Sample],
    prototypes: &Prototypes,
) -> String {
    let table = |real: &[Sample], reserved: &[Sample]| {
        let (real, reserved) = (
            trials(real, fit, prototypes),
            trials(reserved, fit, prototypes),
        );
        let mut rows = vec![head(&MAIN)];
        for set in real.chunk_by(|a, b| a.0.set == b.0.set) {
            rows.push(row(
                &format!("`{}`, cross-validated", set[0].0.set),
                &Vec::from_iter(set),
                &MAIN,
            ));
        }
        rows.push(row("All of those", &Vec::from_iter(&real), &MAIN));
        rows.push(row("Reserved", &Vec::from_iter(&reserved), &MAIN));
        rows.join("\n")
    };
    let bare = |samples: &[Sample]| {
        samples
            .iter()
            .map(Sample::without_vectors)
            .collect::<Vec<_>>()
    };
    let fresh = papers::papers(PAPERS / 6, &mut Rng::with_seed(SEED + 1));
    let made_up = row(
        "Made up, from another seed",
        &Vec::from_iter(&trials(&fresh, fit, prototypes)),
        &OTHERS,
    );
    format!(
        "# The scorer's weights

The `fit` command writes this card and `weights.tsv`. [Measuring and explaining](../../../docs/eval.md#fitting) says how to run it.

## Data

| Part | Size | Use |
|---|---|---|
| Real files and texts | {} | Fitted on. [Measurements](../../../docs/measurements.md#data) has their sources and who labelled them |
| Reserved real files | {} | Whole sources that are never fitted on, and are seen only through their totals |
| Made-up papers | {PAPERS} | Composed from `eval/examples/fit/papers`, with seed {SEED} |
| Made-up cells | {CELLS} drawn | The only data for whether a cell's embedding reads like a name |
| `eval/data/kind-priors.tsv` | | Estimates that the kinds' weights are pulled towards, since few real files of most kinds are at hand. All other weights start from zero |

## Figures

Each cell has the right answers, the wrong ones and all cases; the rest are blank. Cross-validation has {FOLDS} folds, by source.
The features were written with the cross-validated files in view, so the reserved row is the fairer one. Sure facts are dates, totals and vendors.

{}

Without the embedder:

{}

No real file has labels for the other facts. These figures show only that the fit works on made-up papers:

{}
{made_up}
",
        real.len(),
        reserved.len(),
        table(real, reserved),
        table(&bare(real), &bare(reserved)),
        head(&OTHERS),
    )
}
