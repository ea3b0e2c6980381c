//! Turns Hebrew and Arabic from the order on the page into the order of reading.

use super::layout::Row;

pub(crate) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !c.is_numeric()
}

pub(super) fn put_in_reading_order(row: &mut Row) {
    if !row.iter().any(|cell| cell.text.contains(is_right_to_left)) {
        return;
    }
    if runs_left(row.iter().flat_map(|cell| cell.text.chars())) {
        row.reverse();
    }
    for cell in row {
        cell.text = in_reading_order(&cell.text);
    }
}

/// A stray letter, as a scanner's text has many, must not turn a line's numbers round.
fn runs_left(text: impl Iterator<Item = char>) -> bool {
    let letters: Vec<char> = text.filter(|c| c.is_alphabetic()).collect();
    let turned = letters.iter().filter(|c| is_right_to_left(**c)).count();
    turned >= 2 && turned * 2 >= letters.len()
}

/// Numbers and Latin words keep their own order within either direction.
fn in_reading_order(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let is_turned = |word: &str| word.contains(is_right_to_left);
    let spell = |stretch: &[&str]| {
        if is_turned(stretch[0]) {
            stretch
                .iter()
                .rev()
                .map(|word| turned(word))
                .collect::<Vec<_>>()
                .join(" ")
        } else {
            stretch.join(" ")
        }
    };
    let mut stretches: Vec<String> = words
        .chunk_by(|a, b| is_turned(a) == is_turned(b))
        .map(spell)
        .collect();
    if runs_left(text.chars()) {
        stretches.reverse();
    }
    stretches.join(" ")
}

/// A word backwards, but for a number or a Latin word that is joined to it.
fn turned(word: &str) -> String {
    let letters: Vec<char> = word.chars().collect();
    let is_forward = |at: usize| {
        letters
            .get(at)
            .is_some_and(|c| c.is_alphanumeric() && !is_right_to_left(*c))
    };
    // The marks inside 1,250.00 and 14/03 go with their digits.
    let keeps_order = |at: usize| {
        is_forward(at)
            || at > 0 && is_forward(at - 1) && is_forward(at + 1) && letters[at].is_ascii()
    };
    let positions: Vec<usize> = (0..letters.len()).collect();
    let runs = positions.chunk_by(|a, b| keeps_order(*a) && keeps_order(*b));
    runs.rev().flatten().map(|at| letters[*at]).collect()
}

#[cfg(test)]
mod tests {
    use super::in_reading_order;

    #[test]
    fn words_are_turned_and_numbers_are_not() {
        let backwards = |word: &str| word.chars().rev().collect::<String>();
        let printed = format!("1,250.00 {} {}", backwards("الكلي"), backwards("المبلغ"));
        assert_eq!(in_reading_order(&printed), "المبلغ الكلي 1,250.00");
        let printed = format!("Say {} to them", backwards("שלום"));
        assert_eq!(in_reading_order(&printed), "Say שלום to them");
    }
}
