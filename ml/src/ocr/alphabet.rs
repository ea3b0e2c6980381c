//! The characters that the recogniser's outputs stand for.

use yaml_rust2::{Yaml, YamlLoader};

/// Lists the text of each output, from the recogniser's settings: the blank, the makers'
/// characters, then the space.
pub(super) fn parse(settings: &str) -> Result<Vec<String>, String> {
    let documents = YamlLoader::load_from_str(settings).map_err(|error| error.to_string())?;
    let listed = documents
        .first()
        .and_then(|document| document["PostProcess"]["character_dict"].as_vec())
        .ok_or("it has no list at PostProcess.character_dict")?;

    let mut alphabet = vec![String::new()];
    for item in listed {
        alphabet.push(match item {
            Yaml::String(text) => text.clone(),
            Yaml::Integer(digit) => digit.to_string(),
            // The only single character that YAML reads as null.
            Yaml::Null => "~".into(),
            _ => return Err(format!("character {} is not text", alphabet.len())),
        });
    }
    alphabet.push(" ".into());
    Ok(alphabet)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_quoting_is_read() {
        let settings = "Global:\r\n  model_name: small\r\nPostProcess:\r\n  name: CTC\r\n  \
            character_dict:\r\n  - a\r\n  - ''''\r\n  - \"\\u00e9\"\r\n  - 7\r\n  - ~\r\n  - \u{3000}\r\n";
        assert_eq!(
            parse(settings).unwrap(),
            ["", "a", "'", "é", "7", "~", "\u{3000}", " "]
        );
    }

    #[test]
    fn other_documents_are_refused() {
        for settings in [
            "",
            "[",
            "PostProcess: 1",
            "PostProcess: {character_dict: [[a]]}",
        ] {
            assert!(parse(settings).is_err(), "{settings}");
        }
    }
}
