//! Makes a file's text safe and small enough to stand in a prompt.

/// Ollama reads `[img` as the place of a picture, and tokenizers read the others as control
/// tokens, with which a file could end its turn and speak as the system.
const MARKERS: [&str; 7] = [
    "[img",
    "<|",
    "|>",
    "<start_of_",
    "<end_of_",
    "<bos>",
    "<eos>",
];
const GAP: &str = "\n…\n";

/// Puts a space into every marker, which leaves it readable and powerless.
pub(super) fn defuse(text: &str) -> String {
    MARKERS.iter().fold(text.to_owned(), |text, marker| {
        let (first, rest) = marker.split_at(1);
        text.replace(marker, &format!("{first} {rest}"))
    })
}

/// Keeps `length` characters, from both ends: a document names itself first and sums up last.
pub(super) fn shorten(text: &str, length: usize) -> String {
    let surplus = text.chars().count().saturating_sub(length);
    if surplus == 0 {
        return text.to_owned();
    }
    let head = length - length / 3;
    let start: String = text.chars().take(head).collect();
    let end: String = text.chars().skip(head + surplus).collect();
    format!("{start}{GAP}{end}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn marker_soup() -> impl Strategy<Value = String> {
        let pieces = [&MARKERS[..], &["<", "|", ">", "[", "img", "é", "한", " "]].concat();
        prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|parts| parts.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_marker_survives_and_nothing_else_is_lost(text in marker_soup(), length in 0..200usize) {
            let defused = defuse(&text);
            prop_assert_eq!(defused.replace(' ', ""), text.replace(' ', ""));
            let short = shorten(&defused, length);
            prop_assert!(MARKERS.iter().all(|marker| !short.contains(marker)));
            prop_assert!(short.replace(GAP, "").chars().count() <= length);
        }
    }
}
