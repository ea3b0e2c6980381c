//! Reads the rules file. Anything that it does not understand is an error that names the key.

use globset::{Glob, GlobSet, GlobSetBuilder};
use serde_json::{Map, Value};

use dz_types::{Kind, name::fold};

use super::{
    rule::{DEFAULT_FOLDERS, DEFAULT_NAME, Rule, plain},
    template::Template,
};

type Result<T> = std::result::Result<T, String>;

pub(super) fn parse(source: &str) -> Result<Vec<Rule>> {
    let kinds = match source.trim() {
        "" => Map::new(),
        _ => serde_json::from_str(source)
            .map_err(|error| format!("it is not a JSON object of kinds: {error}"))?,
    };
    let mut rules: Vec<Rule> = Vec::new();
    for (key, settings) in &kinds {
        let rule = rule(key, settings)?;
        if rules.iter().any(|earlier| earlier.kind == rule.kind) {
            return Err(format!("\"{key}\" is there twice"));
        }
        rules.push(rule);
    }
    for (kind, _) in DEFAULT_FOLDERS {
        if rules.iter().all(|rule| rule.kind != kind) {
            rules.push(rule(kind.as_str(), &Map::new().into())?);
        }
    }
    Ok(rules)
}

fn rule(key: &str, settings: &Value) -> Result<Rule> {
    let kind = key.trim().to_lowercase();
    let settings = settings.as_object().ok_or_else(|| {
        format!("\"{key}\" must be an object, such as {{\"folder\": \"Papers\"}}")
    })?;
    if kind.is_empty()
        || kind.chars().count() > 40
        || !kind
            .chars()
            .all(|c| c.is_alphanumeric() || "-_ ".contains(c))
    {
        return Err(format!(
            "\"{key}\" cannot name a kind; use up to 40 letters, digits and dashes"
        ));
    }
    let builtin = DEFAULT_FOLDERS
        .iter()
        .find(|(name, _)| name.as_str() == kind)
        .map(|(_, folder)| *folder);
    let mut rule = Rule {
        folder: folder(builtin.unwrap_or(key.trim()))?,
        name: Template::parse(DEFAULT_NAME)?,
        kind: kind.into(),
        sets_folder: builtin.is_none(),
        sets_name: false,
        leave: false,
        description: None,
        names: GlobSet::empty(),
        contains: Vec::new(),
    };
    for (setting, value) in settings {
        apply(&mut rule, builtin.is_some(), &setting.to_lowercase(), value)
            .map_err(|fault| format!("\"{key}.{setting}\" {fault}"))?;
    }
    if builtin.is_none()
        && rule.description.is_none()
        && rule.names.is_empty()
        && rule.contains.is_empty()
    {
        let kinds = DEFAULT_FOLDERS.map(|(kind, _)| kind.as_str()).join(", ");
        return Err(format!(
            "\"{key}\" is not a kind. Use one of {kinds}, or make it your own with a \"description\""
        ));
    }
    Ok(rule)
}

fn apply(rule: &mut Rule, is_builtin: bool, setting: &str, value: &Value) -> Result<()> {
    match setting {
        "folder" | "name" if rule.kind == Kind::Temp => {
            return Err("cannot be set: temporary files go to quarantine".into());
        }
        "description" if is_builtin => return Err("is only for kinds of your own".into()),
        "folder" => (rule.folder, rule.sets_folder) = (folder(text(value)?)?, true),
        "name" => (rule.name, rule.sets_name) = (name(text(value)?)?, true),
        "description" => rule.description = Some(text(value)?.into()),
        "leave" => rule.leave = value.as_bool().ok_or("must be true or false")?,
        "contains" => rule.contains = texts(value)?.into_iter().map(plain).collect(),
        "matches" => {
            let mut patterns = GlobSetBuilder::new();
            for pattern in texts(value)? {
                patterns.add(
                    Glob::new(&fold(pattern))
                        .map_err(|error| format!("has a bad pattern: {error}"))?,
                );
            }
            rule.names = patterns.build().map_err(|error| error.to_string())?;
        }
        _ => {
            return Err(
                "is not a setting; use folder, name, leave, description, matches or contains"
                    .into(),
            );
        }
    }
    Ok(())
}

fn text(value: &Value) -> Result<&str> {
    value
        .as_str()
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .ok_or_else(|| "must be text, and not empty".into())
}

fn texts(value: &Value) -> Result<Vec<&str>> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .map(text)
        .collect()
}

fn folder(path: &str) -> Result<Vec<Template>> {
    let parts: Vec<_> = path
        .split(['/', '\\'])
        .map(str::trim)
        .filter(|part| !["", "."].contains(part))
        .collect();
    if path.starts_with(['/', '\\', '~']) || parts.contains(&"..") || path.get(1..2) == Some(":") {
        Err("points outside the folder".into())
    } else if parts.iter().any(|part| part.starts_with('.')) {
        Err("points into a hidden folder".into())
    } else if parts.is_empty() {
        Err("must name a subfolder; \"leave\": true keeps files where they are".into())
    } else {
        parts.into_iter().map(Template::parse).collect()
    }
}

fn name(name: &str) -> Result<Template> {
    if name.contains(['/', '\\']) || name.starts_with('.') {
        return Err("must be a visible name, with no folder in it".into());
    }
    Template::parse(name)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::Rules;

    #[test]
    fn a_mistake_names_its_key() {
        for (source, expected) in [
            (
                r#"{"reciept": {"folder": "A"}}"#,
                r#""reciept" is not a kind"#,
            ),
            (
                r#"{"receipt": {"fodler": "A"}}"#,
                r#""receipt.fodler" is not a setting"#,
            ),
            (
                r#"{"receipt": {"folder": "A/../../B"}}"#,
                r#""receipt.folder" points outside"#,
            ),
            (
                r#"{"receipt": {"folder": "C:\\Users"}}"#,
                r#""receipt.folder" points outside"#,
            ),
            (
                r#"{"receipt": {"folder": "~/B"}}"#,
                r#""receipt.folder" points outside"#,
            ),
            (r#"{"receipt": {"folder": ".git"}}"#, "hidden"),
            (
                r#"{"receipt": {"name": "{titel}"}}"#,
                r#""receipt.name" has the unknown placeholder {titel}"#,
            ),
            (r#"{"receipt": {"name": "../{title}"}}"#, "no folder in it"),
            (r#"{"receipt": {"leave": "yes"}}"#, "true or false"),
            (r#"{"note": {}, "Note": {}}"#, "twice"),
            ("{\n\"note\": {},\n}", "line 3"),
        ] {
            let error = Rules::parse(source).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn the_first_rule_that_matches_decides() {
        let rules = Rules::parse(
            r#"{"Lab": {"matches": "run_*.CSV"}, "invoice": {"contains": ["Acme  GmbH", "x1"]}}"#,
        )
        .unwrap();
        let kind = |name, text| rules.decide(name, text).map(|(kind, _)| kind.as_str());
        assert_eq!(kind("RUN_7.csv", "acme gmbh"), Some("lab"));
        assert_eq!(kind("a.pdf", "From ACME\nGmbH"), Some("invoice"));
        assert_eq!(kind("a.pdf", "Acme"), None);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn an_accepted_folder_never_leads_out(folder in r"([a./\\~ ]|\{title\}|\{date\}){1,8}", title in r"[./a ]{0,4}") {
            if let Ok(rules) = Rules::parse(&serde_json::json!({"note": {"folder": folder}}).to_string()) {
                let fields = crate::rules::Fields { date: None, modified: Default::default(), title: &title, is_title_dated: false, category: "", original: "", is_original_dated: false, vendor: "", number: "", total: "" };
                for part in &rules.rule(&dz_types::Kind::Note.into()).folder {
                    let name = part.fill(&fields);
                    prop_assert!(!name.starts_with('.') && !name.contains('/'));
                }
            }
        }
    }
}
