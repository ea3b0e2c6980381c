//! Plans, runs and history.

use dz_filing::{Filed, Item, Report, RunSummary};
use dz_types::{Place, Root};
use serde::Serialize;
use utoipa::ToSchema;

use super::values::{confidence, text};

/// What a run will do.
#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// Its id, if there is a plan.
    plan: Option<String>,
    items: Vec<PlanItem>,
    /// The absolute path of the tree that it files into.
    into: Option<String>,
    /// How much of that was learnt, if the plan was made just now.
    tree: Option<Tree>,
    /// The gate that looked at it, if it was made just now.
    gate: Option<Gate>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PlanItem {
    name: String,
    /// Stands for the name in requests, even if that is not UTF-8.
    id: String,
    /// The `id` of the first file of its set, if it moves with others.
    set: Option<String>,
    /// `move`, `quarantine` or `skip`.
    action: String,
    /// `ALLOW`, `REVIEW` or `BLOCK`.
    verdict: String,
    category: Option<String>,
    #[serde(flatten)]
    whereto: Whereto,
    /// What the target rests on: `rules`, `examples` or `user`.
    chooser: String,
    confidence: Option<f64>,
    reason: String,
    undo_risk: Option<f64>,
    approved: bool,
    /// Whether it is held since the user unticked it.
    unticked: bool,
    date: Option<String>,
    engine: Option<String>,
    /// The calendar file that comes with the move.
    follow_up: Option<String>,
}

/// Where a file is to go.
#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Whereto {
    /// The absolute path of the tree that it goes into. Without one, it stays within the folder.
    into: Option<String>,
    /// Its new path, within that tree or else the folder.
    target: Option<String>,
    /// Up to three other folders that it may belong in, likewise.
    alternatives: Vec<String>,
    /// Where the rules would file it within the folder, if its target is elsewhere.
    usual_folder: Option<String>,
}

impl From<&Item> for Whereto {
    fn from(item: &Item) -> Self {
        Self {
            into: match &item.target {
                Some(Place {
                    root: Root::Tree(tree),
                    ..
                }) => Some(text(tree)),
                _ => None,
            },
            target: item.target.as_ref().map(|target| text(&target.path)),
            alternatives: item.alternatives.iter().map(|it| text(it)).collect(),
            usual_folder: item.usual_folder.as_deref().map(text),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct Tree {
    files: usize,
    /// Those that the models have yet to see, and that count by their text alone.
    waiting: usize,
}

#[derive(Serialize, ToSchema)]
struct Gate {
    /// `builtin`, `tabpfn` or `off`.
    engine: String,
    decisions: usize,
    rejected: usize,
}

impl From<&dz_filing::Plan> for Plan {
    fn from(plan: &dz_filing::Plan) -> Self {
        Self {
            plan: Some(plan.id.clone()),
            items: plan.items.iter().map(PlanItem::from).collect(),
            into: plan.tree.as_deref().map(text),
            tree: None,
            gate: None,
        }
    }
}

impl From<&dz_core::Preview> for Plan {
    fn from(
        dz_core::Preview {
            plan, gate, tree, ..
        }: &dz_core::Preview,
    ) -> Self {
        let gate = Gate {
            engine: gate.engine.to_string(),
            decisions: gate.decisions,
            rejected: gate.rejected,
        };
        Self {
            gate: Some(gate),
            tree: tree.as_ref().map(|tree| Tree {
                files: tree.files,
                waiting: tree.waiting,
            }),
            ..plan.into()
        }
    }
}

impl From<&Item> for PlanItem {
    fn from(item: &Item) -> Self {
        Self {
            name: text(&item.name),
            id: item.id(),
            set: item.is_in_set().then(|| dz_filing::name_id(item.leader())),
            unticked: item.is_unticked(),
            action: item.action.to_string(),
            verdict: item.verdict.to_string(),
            category: item.category.clone().map(String::from),
            whereto: item.into(),
            chooser: item.chooser.to_string(),
            confidence: item.confidence.map(confidence),
            reason: item.reason.clone(),
            // Rounded up, so that a held move never shows as 0.5.
            undo_risk: item
                .undo_risk
                .map(|risk| (f64::from(risk) * 1000.0).ceil() / 1000.0),
            approved: item.approved,
            date: item.date.map(|date| date.to_string()),
            engine: item.decider.clone().map(String::from),
            follow_up: item
                .follow_up
                .as_ref()
                .map(|follow_up| follow_up.target.to_string()),
        }
    }
}

/// What a run or an undo did.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Done {
    /// The run, unless there was nothing to do.
    run: Option<String>,
    moved: usize,
    restored: usize,
    failed: usize,
    /// Each file that was filed or put back, with its loose name and its filed path.
    moves: Vec<Move>,
    follow_ups: Vec<String>,
    #[serde(flatten)]
    pub(crate) rest: Rest,
}

/// What did not move, and what else happened.
#[derive(Serialize, ToSchema)]
pub(crate) struct Rest {
    /// The files that were to move, and could not.
    failures: Vec<Stay>,
    /// The other files of the plan, which were not to move.
    stayed: Vec<Stay>,
    /// Sentences about what else happened.
    remarks: Vec<String>,
    /// The run before, if all that is left of the one to undo is gone.
    earlier: Option<RunSize>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct RunSize {
    run: String,
    /// Its files that have not been put back.
    moved: usize,
}

impl From<&RunSummary> for RunSize {
    fn from(run: &RunSummary) -> Self {
        Self {
            run: run.run.clone(),
            moved: run.moved,
        }
    }
}

#[derive(Serialize, ToSchema)]
struct Move {
    from: String,
    to: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Stay {
    file: String,
    reason: String,
    /// Whether an undo with `edited` would take it.
    edited: bool,
}

impl From<&dz_filing::Stay> for Stay {
    fn from(stay: &dz_filing::Stay) -> Self {
        Self {
            file: text(&stay.file),
            reason: stay.reason.clone(),
            edited: stay.is_edited(),
        }
    }
}

impl From<&Report> for Done {
    fn from(report: &Report) -> Self {
        Self::of(std::slice::from_ref(report))
    }
}

impl Done {
    /// All of `reports` together.
    pub fn of(reports: &[Report]) -> Self {
        let count = |is_undo| {
            reports
                .iter()
                .filter(|report| report.is_undo == is_undo)
                .map(|report| report.moves.len())
                .sum()
        };
        let failures = reports.iter().flat_map(|report| &report.failures);
        let failures: Vec<_> = failures.map(Stay::from).collect();
        Self {
            run: reports.last().and_then(|report| report.run.clone()),
            moved: count(false),
            restored: count(true),
            failed: failures.len(),
            moves: reports
                .iter()
                .flat_map(|report| &report.moves)
                .map(|(from, to)| Move {
                    from: text(from),
                    to: text(to),
                })
                .collect(),
            rest: Rest {
                failures,
                stayed: reports
                    .iter()
                    .flat_map(|report| &report.stayed)
                    .map(Stay::from)
                    .collect(),
                remarks: reports
                    .iter()
                    .flat_map(|report| report.remarks.clone())
                    .collect(),
                earlier: reports
                    .last()
                    .and_then(|report| Some(report.earlier.as_ref()?.into())),
            },
            follow_ups: reports
                .iter()
                .flat_map(|report| &report.follow_ups)
                .map(|file| text(file))
                .collect(),
        }
    }
}

/// A move that has not been undone.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recent {
    /// Names the move in an undo.
    id: i64,
    at: String,
    run: String,
    from: String,
    to: String,
    /// Where the file is now, which differs from `to` once it has been refiled or renamed.
    current: String,
    /// Whether it is still there.
    present: bool,
    category: Option<String>,
    /// The `from` of the first file of its set, if it moved with others.
    set: Option<String>,
    /// Whether undoing it withdraws a correction.
    is_correction: bool,
    /// Whether an earlier move, which still stands, filed it first.
    is_refiling: bool,
}

impl From<&Filed> for Recent {
    fn from(filed: &Filed) -> Self {
        Self {
            id: filed.id,
            set: filed.set.as_deref().map(text),
            is_correction: filed.is_correction,
            is_refiling: filed.is_refiling,
            at: filed.at.to_string(),
            run: filed.run.clone(),
            from: text(&filed.from),
            to: text(&filed.to),
            current: text(&filed.current),
            present: filed.present,
            category: filed.category.clone().map(String::from),
        }
    }
}

/// The corrections that are in force.
#[derive(Serialize, ToSchema)]
pub struct Corrections {
    /// Oldest first.
    corrections: Vec<Correction>,
}

#[derive(Serialize, ToSchema)]
struct Correction {
    id: i64,
    at: String,
    /// What the file was called.
    name: String,
    /// The kind that it gives, unless it is about something else.
    kind: Option<String>,
    /// `kind`, the key of a fact, `pair` or `leftOut`.
    aspect: &'static str,
    /// What the user said of that; empty for "none".
    value: String,
}

impl From<&[dz_filing::Correction]> for Corrections {
    fn from(corrections: &[dz_filing::Correction]) -> Self {
        let corrections = corrections.iter().map(|it| Correction {
            id: it.id,
            at: it.at.to_string(),
            name: text(&it.name),
            kind: (it.aspect == dz_filing::Aspect::Kind).then(|| it.value.clone()),
            aspect: it.aspect.into(),
            value: it.value.clone(),
        });
        Self {
            corrections: corrections.collect(),
        }
    }
}
