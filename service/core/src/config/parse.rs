//! Reads `config.toml`. Anything that it does not understand is an error that names the line.

use std::{ops::Range, path::PathBuf};

use toml_edit::{Document, Item, TableLike, Value};

use super::{Config, Setting, VERSION, Watching, expanded, variables};

/// What is wrong, and where.
struct Mistake(Option<Range<usize>>, String);

pub(super) fn parse(text: &str) -> Result<Config, String> {
    let line = |span: Option<Range<usize>>| {
        let before = text
            .get(..span.map_or(0, |span| span.start))
            .unwrap_or(text);
        before.matches('\n').count() + 1
    };
    let read = || {
        let document =
            Document::parse(text).map_err(|error| Mistake(error.span(), error.message().into()))?;
        let mut config = Config::default();
        for (key, span, item) in entries(document.as_table()) {
            let mistake = |what: &str| Mistake(span.clone(), format!("{key} {what}"));
            match key.as_str() {
                "version" if item.as_integer() == Some(VERSION) => {}
                "version" => return Err(mistake("is not 1, so a newer dz may have written this")),
                "folder" => {
                    let tables = item
                        .as_array_of_tables()
                        .ok_or_else(|| mistake("must be written [[folder]]"))?;
                    for table in tables {
                        let folder = watching(table, table.span())?;
                        if config.folders.iter().any(|other| other.path == folder.path) {
                            return Err(Mistake(table.span(), "this folder is there twice".into()));
                        }
                        config.folders.push(folder);
                    }
                }
                "settings" => {
                    let table = item
                        .as_table_like()
                        .ok_or_else(|| mistake("must be written [settings]"))?;
                    for (key, span, item) in entries(table) {
                        let (name, value) = setting(&key, item)
                            .map_err(|what| Mistake(span.clone(), format!("{key} {what}")))?;
                        config.settings.insert(
                            name,
                            Setting {
                                value,
                                line: line(span),
                            },
                        );
                    }
                }
                _ if variables::named(&key).is_some() => {
                    return Err(mistake("belongs under [settings]"));
                }
                _ => return Err(mistake("is unknown; use [[folder]] or [settings]")),
            }
        }
        Ok(config)
    };
    read().map_err(|Mistake(span, what)| format!("line {}: {what}", line(span)))
}

/// Each key in lower case, with its place and its value.
fn entries(table: &dyn TableLike) -> impl Iterator<Item = (String, Option<Range<usize>>, &Item)> {
    table.iter().map(|(key, item)| {
        let span = table.key(key).and_then(|key| key.span());
        (key.to_lowercase().replace('-', "_"), span, item)
    })
}

fn watching(table: &dyn TableLike, span: Option<Range<usize>>) -> Result<Watching, Mistake> {
    let mut folder = Watching::default();
    for (key, span, item) in entries(table) {
        let mistake = |what: &str| Mistake(span.clone(), format!("{key} {what}"));
        let path = || {
            let path = item.as_str().map(|text| expanded(text.trim().as_ref()));
            let path = path
                .filter(|path| path.is_absolute())
                .map(|path| path.components().collect());
            path.ok_or_else(|| mistake("must be a path in quotes that starts with / or ~"))
        };
        match key.as_str() {
            "path" => folder.path = path()?,
            "into" => folder.into = Some(path()?),
            "search_only" => {
                folder.search_only = item
                    .as_bool()
                    .ok_or_else(|| mistake("must be true or false"))?
            }
            _ => {
                return Err(mistake(
                    "is unknown; a folder has path, into and search_only",
                ));
            }
        }
    }
    if folder.path == PathBuf::new() {
        Err(Mistake(span, "this folder has no path".into()))
    } else if folder.search_only && folder.into.is_some() {
        Err(Mistake(
            span,
            "a folder that is only searched files into nothing".into(),
        ))
    } else {
        Ok(folder)
    }
}

fn setting(key: &str, item: &Item) -> Result<(&'static str, String), &'static str> {
    let name = variables::named(key).ok_or("is no setting; `dz --help` lists them")?;
    let value = match item.as_value() {
        Some(Value::String(text)) => text.value().clone(),
        Some(Value::Integer(number)) => number.value().to_string(),
        Some(Value::Float(number)) => number.value().to_string(),
        Some(Value::Boolean(is_on)) => if *is_on.value() { "1" } else { "off" }.into(),
        _ => return Err("must be text, a number, true or false"),
    };
    Ok((name, value))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_first_format_opens_whole() {
        let config = parse(include_str!("format-1.toml")).unwrap();
        let folders: Vec<_> = (config.folders.iter())
            .map(|it| {
                (
                    it.path.to_str().unwrap(),
                    it.into.as_ref().and_then(|it| it.to_str()),
                    it.search_only,
                )
            })
            .collect();
        assert_eq!(
            folders,
            [
                ("/data/Downloads", Some("/data/Documents"), false),
                ("/data/Books", None, true)
            ]
        );
        let values: Vec<_> = config
            .settings
            .iter()
            .map(|(name, it)| (*name, it.value.as_str()))
            .collect();
        assert_eq!(
            values,
            [
                ("DZ_BULK_LIMIT", "50"),
                ("DZ_NOTIFY", "off"),
                ("OLLAMA_HOST", "127.0.0.1:11500")
            ]
        );
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (text, expected) in [
            ("version = 1\n\n[[folder]\n", "line 3"),
            (
                "[[folder]]\npath = \"/a\"\nintoo = \"/b\"",
                "line 3: intoo is unknown",
            ),
            ("[[folder]]\r\npath = \"Downloads\"", "line 2: path must be"),
            (
                "\n[[folder]]\ninto = \"/b\"",
                "line 2: this folder has no path",
            ),
            (
                "[[folder]]\npath = \"/a\"\n[[folder]]\npath = \"/a/\"",
                "line 3: this folder is there twice",
            ),
            (
                "[folder]\npath = \"/a\"",
                "line 1: folder must be written [[folder]]",
            ),
            (
                "[settings]\n# Mine\nhome = \"/a\"",
                "line 3: home is no setting",
            ),
            (
                "model = \"builtin\"",
                "line 1: model belongs under [settings]",
            ),
            ("version = 2", "newer dz"),
        ] {
            let error = parse(text).err().unwrap();
            assert!(error.contains(expected), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn any_text_gives_absolute_folders_or_a_line(text in r#"(\[\[folder\]\]\n|\[settings\]\n|(path|into|ocr|é) = ("[/~a.é]{0,4}"|1|true)?\n){0,6}"#) {
            match parse(&text) {
                Ok(config) => prop_assert!(config.folders.iter().all(|it| it.path.is_absolute())),
                Err(error) => prop_assert!(error.starts_with("line ")),
            }
        }
    }
}
