//! Names a newcomer like the files that it is to lie beside.

use std::collections::BTreeMap;

use dz_classify::{Field, squeezed, without_legal_form};

use super::{
    example::Example,
    stems::{Case, Slot, Stem, Words},
};

/// A folder's habit is that of its latest files.
const VOTERS: usize = 24;
/// The share of them that makes a habit.
const MAJORITY: f32 = 0.6;

/// The stem that the pattern of `neighbours` gives, if they have one and the newcomer has its facts.
/// They come with the latest first. `kin` are its sender's files anywhere in the tree.
pub(super) fn stem_for(
    newcomer: &Example,
    neighbours: &[&Example],
    kin: &[&Example],
) -> Option<String> {
    let of_sender: Vec<_> = (neighbours.iter().copied())
        .filter(|it| it.has_sender_of(newcomer))
        .collect();
    let voters = match of_sender.len() {
        count if count >= 2 || count == neighbours.len() => agreeing(&of_sender),
        _ => None,
    };
    fill(
        newcomer,
        &voters.or_else(|| agreeing(neighbours).filter(|it| it.len() >= 2))?,
        kin,
    )
}

/// The stem that the name of one file gives, which the user chose.
pub(super) fn stem_after(newcomer: &Example, model: &Example) -> Option<String> {
    fill(newcomer, &agreeing(&[model])?, &[])
}

/// The names of the majority, if they have one shape that tells files apart.
fn agreeing<'a>(files: &[&'a Example]) -> Option<Vec<Stem<'a>>> {
    let files = &files[..files.len().min(VOTERS)];
    let mut stems: Vec<_> = files.iter().filter_map(|file| Stem::of(file)).collect();
    let shape = majority(stems.iter().map(|stem| stem.slots.clone()), files.len())?;
    stems.retain(|stem| stem.slots == shape);
    let varies = |slot: &Slot| matches!(slot, Slot::Date(_) | Slot::Number);
    shape.iter().any(varies).then_some(stems)
}

fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}

fn majority<T: Ord>(values: impl Iterator<Item = T>, voters: usize) -> Option<T> {
    let (value, count) = commonest(values)?;
    (count as f32 >= MAJORITY * voters as f32).then_some(value)
}

fn fill(newcomer: &Example, voters: &[Stem], kin: &[&Example]) -> Option<String> {
    let sure = |field| newcomer.is_sure_of(field).then_some(newcomer);
    let mut positions = 0..;
    let parts = voters[0].slots.iter().map(|slot| match slot {
        Slot::Separator(text) => Some(text.clone()),
        Slot::Date(format) => Some(sure(Field::Date)?.date?.strftime(format).to_string()),
        Slot::Number => sure(Field::DocumentNumber)?.number.clone(),
        Slot::Total(mark) => {
            let total = sure(Field::Total)?.total.as_ref()?;
            Some(total.to_string().replace('.', &mark.to_string()))
        }
        Slot::Words => {
            let at = positions.next()?;
            let votes: Vec<_> = voters
                .iter()
                .map(|it| (it.example, &it.words[at]))
                .collect();
            words_for(newcomer, &votes, kin)
        }
    });
    parts.collect()
}

type Vote<'a> = (&'a Example, &'a Words);

fn words_for(newcomer: &Example, votes: &[Vote], kin: &[&Example]) -> Option<String> {
    let own: Vec<_> = votes
        .iter()
        .filter(|(it, _)| it.has_sender_of(newcomer))
        .collect();
    if let Some(words) = majority(own.iter().map(|(_, words)| words.whole()), own.len()) {
        return Some(words);
    }
    let naming: Vec<_> = votes
        .iter()
        .filter(|(_, words)| words.sender.is_some())
        .copied()
        .collect();
    if naming.len() * 2 < votes.len() {
        return majority(votes.iter().map(|(_, words)| words.whole()), votes.len()).or_else(|| {
            let texts: Vec<_> = votes.iter().map(|(_, words)| words.whole()).collect();
            let words = newcomer.arrival.as_ref()?.title.split('-');
            Some(styled(words, &texts, "-"))
        });
    }
    let frames = naming
        .iter()
        .map(|(_, words)| (words.before.as_str(), words.after.as_str()));
    let (before, after) = majority(frames, naming.len()).unwrap_or_default();
    Some([before, &short_name(newcomer, &naming, kin)?, after].concat())
}

/// What the user calls the sender elsewhere, or else its name as they shorten those of others.
fn short_name(newcomer: &Example, votes: &[Vote], kin: &[&Example]) -> Option<String> {
    let models: Vec<_> = votes
        .iter()
        .filter_map(|(_, words)| words.sender.clone())
        .collect();
    let stems = kin.iter().take(VOTERS).filter_map(|file| Stem::of(file));
    if let Some((known, _)) =
        commonest(stems.flat_map(|stem| stem.words).filter_map(|it| it.sender))
    {
        let is_alike = models
            .iter()
            .any(|model| Case::of(model) == Case::of(&known));
        return Some(if is_alike {
            known
        } else {
            styled(words_in(&known).iter(), &models, "")
        });
    }
    let vendor = newcomer
        .vendor
        .as_ref()
        .filter(|_| newcomer.is_sure_of(Field::Vendor))?;
    let is_cut_to_a_word = votes.iter().filter_map(|(example, words)| {
        let all = words_in(&without_legal_form(example.vendor.as_ref()?));
        let short = squeezed(words.sender.as_ref()?);
        (all.len() > 1).then(|| all.iter().any(|word| squeezed(word) == short))
    });
    let mut words = words_in(&without_legal_form(vendor));
    if commonest(is_cut_to_a_word).is_some_and(|(is_cut, _)| is_cut) {
        // An article or an initial is no name by itself.
        let first = words.iter().position(|word| word.chars().count() > 3);
        words.truncate(first.map_or(words.len(), |at| at + 1));
    }
    Some(styled(words.iter(), &models, ""))
}

fn words_in(name: &str) -> Vec<String> {
    let name = name.replace(['\'', '’', '&'], "");
    let words = name.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// `words` in the letter case of `models`, and parted as theirs are, or else by `joiner`.
fn styled(words: impl Iterator<Item = impl AsRef<str>>, models: &[String], joiner: &str) -> String {
    let case = commonest(models.iter().map(|model| Case::of(model)));
    let case = case.map_or(Case::Lower, |(case, _)| case);
    let joiners = models
        .iter()
        .flat_map(|model| model.matches([' ', '_', '-', '.']));
    let words: Vec<_> = words.map(|word| case.apply(word.as_ref())).collect();
    words.join(commonest(joiners).map_or(joiner, |(joiner, _)| joiner))
}

#[cfg(test)]
mod tests {
    use dz_types::Money;
    use proptest::prelude::*;

    use super::{
        super::example::{Arrival, sender_of},
        *,
    };

    /// From `name | vendor | date | number | total`, of which the first three are needed.
    fn file(line: &str) -> Example {
        let parts: Vec<_> = line.split(" | ").collect();
        Example {
            path: format!("{}.pdf", parts[0]).into(),
            vendor: Some(parts[1].into()),
            sender: Some(sender_of(parts[1])),
            date: parts[2].parse().ok(),
            number: parts.get(3).map(|it| it.to_string()),
            total: parts.get(4).and_then(|it| Money::from_decimal(it)),
            ..Example::default()
        }
    }

    fn named(vendor: &str, unsure: &[Field], neighbours: &[&str]) -> Option<String> {
        let mut newcomer = file(&format!("scan | {vendor} | 2026-01-03 | R-77120 | 61.20"));
        newcomer.arrival = Some(Box::new(Arrival {
            words: Vec::new(),
            title: "meter-reading".into(),
            unsure: unsure.into(),
        }));
        let neighbours: Vec<_> = neighbours.iter().map(|line| file(line)).collect();
        stem_for(&newcomer, &Vec::from_iter(&neighbours), &[])
    }

    #[test]
    fn a_sender_s_next_file_is_named_like_its_last() {
        for (first, second, next) in [
            ("volta_20251104", "volta_20251205_2", "volta_20260103"),
            (
                "2025-11-04 Power bill",
                "2025-12-05 Power bill (1)",
                "2026-01-03 Power bill",
            ),
            ("VE 04.11.2025", "VE 05.12.2025", "VE 03.01.2026"),
            ("11-04-2025_Volta", "12-05-2025_Volta", "01-03-2026_Volta"),
            (
                "Volta November 2025",
                "Volta December 2025",
                "Volta January 2026",
            ),
            ("2511 x", "2512 y", ""),
            ("2025-11 volta", "2025-12 volta", "2026-01 volta"),
            ("volta-R-501", "volta-R-502", "volta-R-77120"),
            (
                "251104 Volta 40,10",
                "251205 Volta 52,00",
                "260103 Volta 61,20",
            ),
            // Named for the day of the scan.
            ("volta_20251130_001", "volta_20251231_004", "volta_20260103"),
            ("EPSON089", "EPSON090", ""),
            ("volta-254352354", "volta-99120455", ""),
            ("volta_20251104", "Volta 2025-12", ""),
        ] {
            let first = format!("{first} | Volta Energy Ltd | 2025-11-04 | R-501 | 40.10");
            let second = format!("{second} | Volta Energy Ltd | 2025-12-05 | R-502 | 52.00");
            let stem = named("Volta Energy", &[], &[&second, &first]);
            assert_eq!(stem.unwrap_or_default(), next, "{first}");
        }
    }

    #[test]
    fn a_new_sender_is_shortened_like_the_others() {
        for (first, second, next) in [
            (
                "wholefoods_20251104",
                "redrobin_20251205",
                "junipermarket_20260103",
            ),
            (
                "2025-11-04 Whole Foods receipt",
                "2025-12-05 Red Robin receipt",
                "2026-01-03 Juniper Market receipt",
            ),
            ("WHOLE-20251104", "ROBIN-20251205", "JUNIPER-20260103"),
            (
                "2025-11-04_weekly_shop",
                "2025-12-05_team_lunch",
                "2026-01-03_meter_reading",
            ),
        ] {
            let first = format!("{first} | Whole Foods Inc | 2025-11-04");
            let second = format!("{second} | Red Robin | 2025-12-05");
            assert_eq!(
                named("JUNIPER MARKET LTD", &[], &[&second, &first]).unwrap(),
                next
            );
        }
    }

    #[test]
    fn an_unsure_fact_gives_no_name() {
        let neighbours = [
            "fern_20251104 | Fern | 2025-11-04",
            "moss_20251205 | Moss | 2025-12-05",
        ];
        assert_eq!(named("Volta", &[], &neighbours).unwrap(), "volta_20260103");
        for field in [Field::Date, Field::Vendor] {
            assert_eq!(named("Volta", &[field], &neighbours), None);
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn a_file_s_own_name_comes_back_or_none(stem in "([a-zA-Zé漢İ]{1,6}|20251104|R-501|[-_ .,()]){1,6}") {
            let model = file(&format!("{stem} | Volta Énergie | 2025-11-04 | R-501"));
            if let Some(again) = stem_after(&model, &model) {
                prop_assert!(dz_types::name::split(&model.path).0.starts_with(&again), "{again}");
            }
        }
    }
}
