//! Puts strips of text back into printed rows.

use super::geometry::{Point, Strip};

/// Two strips may share a row if their levels differ by less than this many line heights.
const TOLERANCE: f32 = 0.5;
/// Between equally level strips the nearer pair wins: this is the cost of a line height of distance.
const DISTANCE_COST: f32 = 0.005;

/// The parts of one row, from the left.
pub(super) type Row = Vec<(Strip, String)>;

/// Lays out the parts of an upright page. Text that crosses the rows comes last.
pub(super) fn arrange(parts: Vec<(Strip, String)>) -> Vec<Row> {
    let (level, crossing): (Vec<_>, Vec<_>) =
        (parts.into_iter()).partition(|(strip, _)| strip.runs_along(Point::RIGHT));
    let strips: Vec<_> = level.iter().map(|(strip, _)| *strip).collect();
    let rows = rows(&strips)
        .into_iter()
        .map(|row| row.into_iter().map(|index| level[index].clone()).collect());
    rows.chain(crossing.into_iter().map(|part| vec![part]))
        .collect()
}

/// A row to a line, with two spaces between its parts.
pub(super) fn text(rows: &[Row]) -> String {
    let line = |row: &Row| {
        row.iter()
            .map(|(_, text)| text.as_str())
            .collect::<Vec<_>>()
            .join("  ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The indices of the strips in each row, from the top and from the left.
fn rows(strips: &[Strip]) -> Vec<Vec<usize>> {
    let slopes: Vec<_> = strips
        .iter()
        .map(|strip| slope_near(strip, strips))
        .collect();
    let mut rows: Vec<_> = (0..strips.len()).map(|index| vec![index]).collect();
    let mut row_of: Vec<_> = (0..strips.len()).collect();
    for (a, b) in pairs(strips, &slopes) {
        let (into, from) = (row_of[a], row_of[b]);
        let clashes = |&a: &usize| rows[from].iter().any(|&b| stacked(&strips[a], &strips[b]));
        if into != from && !rows[into].iter().any(clashes) {
            for index in std::mem::take(&mut rows[from]) {
                row_of[index] = into;
                rows[into].push(index);
            }
        }
    }

    rows.retain(|row| !row.is_empty());
    for row in &mut rows {
        row.sort_by(|&a, &b| strips[a].centre.x.total_cmp(&strips[b].centre.x));
    }
    let middle = strips.iter().map(|strip| strip.centre.x).sum::<f32>() / strips.len() as f32;
    let level = |row: &[usize]| {
        let at_middle = |&i: &usize| strips[i].centre.y + slopes[i] * (middle - strips[i].centre.x);
        row.iter().map(at_middle).sum::<f32>() / row.len() as f32
    };
    rows.sort_by(|a, b| level(a).total_cmp(&level(b)));
    rows
}

/// The pairs of strips that could share a row, likeliest first.
fn pairs(strips: &[Strip], slopes: &[f32]) -> impl Iterator<Item = (usize, usize)> {
    let mut pairs = Vec::new();
    for (a, first) in strips.iter().enumerate() {
        for (b, second) in strips.iter().enumerate().skip(a + 1) {
            let apart = second.centre - first.centre;
            let height = (first.height + second.height) / 2.0;
            let offset = (apart.y - apart.x * (slopes[a] + slopes[b]) / 2.0).abs() / height;
            if offset < TOLERANCE {
                pairs.push((offset + DISTANCE_COST * apart.x.abs() / height, a, b));
            }
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, a, b)| (a, b))
}

/// How the paper slopes around `strip`. Long strips nearby are the best witnesses.
fn slope_near(strip: &Strip, strips: &[Strip]) -> f32 {
    let (mut sum, mut weights) = (0.0, f32::EPSILON);
    for other in strips {
        let apart = (other.centre - strip.centre) * (1.0 / strip.height);
        let distance = (apart.x / 8.0).powi(2) + (apart.y / 3.0).powi(2);
        let weight = (other.aspect() - 2.0).clamp(0.0, 15.0).powi(2) / (1.0 + distance).powi(2);
        sum += weight * other.forward.y / other.forward.x;
        weights += weight;
    }
    sum / weights
}

/// Whether the strips overlap sideways by more than their margins, so that one is above the other.
fn stacked(a: &Strip, b: &Strip) -> bool {
    let overlap = (a.length + b.length) / 2.0 - (a.centre.x - b.centre.x).abs();
    overlap > a.height.max(b.height).min(0.7 * a.length.min(b.length))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn strip(x: f32, y: f32, angle: f32, length: f32) -> Strip {
        Strip {
            centre: Point::new(x, y),
            forward: Point::at_angle(angle),
            length,
            height: 20.0,
            bend: 0.0,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn labels_stay_with_their_amounts_on_tilted_and_fanned_paper(
            order in Just((0..24).collect::<Vec<usize>>()).prop_shuffle(),
            lengths in prop::collection::vec(80.0..300.0_f32, 12),
            tilt in -0.15..0.15_f32,
            fan in -0.005..0.005_f32,
        ) {
            let parts = order.into_iter().map(|index| {
                let row = index / 2;
                let slope = tilt + fan * row as f32;
                let (x, length) = if index % 2 == 0 { (lengths[row] / 2.0, lengths[row]) } else { (450.0, 40.0) };
                (strip(x, 22.0 * row as f32 + slope * x, slope.atan(), length), index.to_string())
            });
            let expected: Vec<_> = (0..12).map(|row| format!("{}  {}", 2 * row, 2 * row + 1)).collect();
            prop_assert_eq!(text(&arrange(parts.collect())), expected.join("\n"));
        }

        #[test]
        fn every_part_appears_once_wherever_it_lies(
            places in prop::collection::vec((0.0..500.0_f32, 0.0..200.0_f32, -1.6..1.6_f32, 5.0..400.0_f32), 0..40),
        ) {
            let parts = places.iter().enumerate().map(|(index, &(x, y, angle, length))| (strip(x, y, angle, length), index.to_string()));
            let text = text(&arrange(parts.collect()));
            let mut seen: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            seen.sort_unstable();
            prop_assert!(seen.into_iter().eq(0..places.len()));
        }
    }
}
