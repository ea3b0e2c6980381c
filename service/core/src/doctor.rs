//! Tries each part of dz, and says how to mend what does not work.

use std::fs;

use dz_index::Index;
use dz_ml::{
    KernelSet,
    ocr::{self, Ocr},
};
use dz_models::Model;
use dz_types::count;
use serde::Serialize;

use crate::{
    context::Context,
    models::DEFAULT_GEMMA,
    settings::{Choice, OcrSource},
};

/// How one part is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Health {
    /// It works.
    Ok,
    /// dz works without it, or will get it when it is needed.
    Absent,
    /// Commands will fail or mislead until it is mended.
    Broken,
}

/// The state of one part.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Check {
    /// The part.
    pub name: &'static str,
    /// How it is doing.
    pub health: Health,
    /// What was found, and what to do about it.
    pub detail: String,
}

type Finding = (Health, String);

fn works_or_broken(outcome: Result<String, impl ToString>) -> Finding {
    outcome.map_or_else(
        |error| (Health::Broken, error.to_string()),
        |detail| (Health::Ok, detail),
    )
}

pub(crate) fn check(context: &Context) -> Vec<Check> {
    let parts = [
        ("folder", check_inbox(context)),
        ("index", check_index(context)),
        ("journal", check_journal(context)),
        ("reader", check_reader(context)),
    ];
    let models = dz_models::ALL
        .iter()
        .map(|model| (model.name, check_model(context, model)));
    let engines = [
        ("kernels", check_kernels()),
        ("embedder", check_embedder(context)),
        ("ocr", check_ocr(context)),
        ("scripts", check_scripts()),
        ("classifier", check_classifier(context)),
        ("gate", check_gate(context)),
    ];
    let all = parts.into_iter().chain(models).chain(engines);
    all.map(|(name, (health, detail))| Check {
        name,
        health,
        detail,
    })
    .collect()
}

fn check_inbox(context: &Context) -> Finding {
    let inbox = match context.settings.inbox() {
        Ok(inbox) => inbox,
        Err(error) => return (Health::Absent, error.to_string()),
    };
    match fs::read_dir(&inbox) {
        Ok(_) => (Health::Ok, inbox.display().to_string()),
        Err(error) => (
            Health::Absent,
            format!(
                "cannot read {}: {error}. Name a folder in each command, or set DZ_INBOX",
                inbox.display()
            ),
        ),
    }
}

fn check_index(context: &Context) -> Finding {
    let root = context.settings.index_folder();
    match Index::open(&root).and_then(|index| index.folders()) {
        Ok(folders) => (
            Health::Ok,
            format!("{} in {}", count(folders.len(), "folder"), root.display()),
        ),
        Err(error @ dz_index::Error::Damaged(_)) => {
            (Health::Absent, format!("{error}; `dz index` rebuilds it"))
        }
        Err(error) => (
            Health::Broken,
            format!("{error}. Make {} writable, or set DZ_HOME", root.display()),
        ),
    }
}

fn check_journal(context: &Context) -> Finding {
    let home = &context.settings.home;
    let advice = "No file is lost. Restore it from a backup, or move it aside to start one that cannot undo past runs";
    let checked = dz_filing::check_journal(home).map_err(|error| format!("{error}. {advice}"));
    works_or_broken(checked.map(|()| format!("kept in {}", home.display())))
}

fn check_gate(context: &Context) -> Finding {
    let tabpfn = &context.models.tabpfn;
    match tabpfn
        .checkpoint()
        .map(|checkpoint| tabpfn.open(&checkpoint))
    {
        _ if !context.settings.gate => (Health::Absent, "off by DZ_REVIEW_GATE".into()),
        None => (
            Health::Ok,
            "the built-in gate; TabPFN is fetched once there are 20 decisions".into(),
        ),
        Some(Ok(_)) => (
            Health::Ok,
            "TabPFN v2 loads (Built with PriorLabs-TabPFN)".into(),
        ),
        Some(Err(cause)) => (
            Health::Absent,
            format!("the built-in gate stands in for TabPFN: {cause}"),
        ),
    }
}

fn check_reader(context: &Context) -> Finding {
    let read = context.reader().read(b"A line of text.", "check.txt");
    works_or_broken(read.map(|_| "reads files in a limited child process".into()))
}

fn check_model(context: &Context, model: &Model) -> Finding {
    let shelf = context.models.downloads.shelf();
    if shelf.is_intact(model) {
        (
            Health::Ok,
            format!("checksums match in {}", shelf.folder(model).display()),
        )
    } else if shelf.has(model) {
        (
            Health::Broken,
            "its files are damaged; `dz models fetch` replaces them".into(),
        )
    } else if shelf.is_out_of_reach(model) {
        (Health::Absent, "its download failed; run `dz models fetch`, or copy another machine's models to DZ_MODELS_DIR".into())
    } else {
        (
            Health::Absent,
            format!(
                "{} MB are downloaded on first use, or by `dz models fetch`",
                model.bytes() / 1_000_000
            ),
        )
    }
}

fn check_embedder(context: &Context) -> Finding {
    match &context.settings.embedder {
        None => (
            Health::Absent,
            "off by DZ_EMBED_MODEL, so search goes by keywords".into(),
        ),
        Some(Choice::Builtin)
            if !context
                .models
                .downloads
                .shelf()
                .has(&dz_models::EMBEDDER_TEXT) =>
        {
            (Health::Absent, "waits for its model".into())
        }
        Some(_) => works_or_broken(
            context
                .models
                .embedder()
                .map_err(|error| error.to_string())
                .and_then(|embedder| {
                    let embedder = embedder.ok_or("it cannot be loaded")?;
                    Ok(format!(
                        "{} gives {} dimensions",
                        embedder.id(),
                        embedder.query("a receipt")?.len()
                    ))
                }),
        ),
    }
}

fn check_kernels() -> Finding {
    works_or_broken(KernelSet::asked_for().map(|set| set.name().into()))
}

fn check_ocr(context: &Context) -> Finding {
    let folder = match &context.settings.ocr {
        OcrSource::Off => return (Health::Absent, "off by DZ_OCR".into()),
        OcrSource::Hub if !context.models.downloads.shelf().has(&dz_models::OCR) => {
            return (
                Health::Absent,
                "waits for its model, or for DZ_OCR_MODELS".into(),
            );
        }
        OcrSource::Hub => context.models.downloads.shelf().folder(&dz_models::OCR),
        OcrSource::Folder(folder) => folder.clone(),
    };
    works_or_broken(
        Ocr::open(&folder).map(|_| format!("the networks in {} load", folder.display())),
    )
}

fn check_scripts() -> Finding {
    let installed = ocr::installed_scripts();
    let is_installed =
        |script: &&ocr::Script| installed.iter().flatten().any(|it| it.name == script.name);
    let (present, missing): (Vec<_>, Vec<_>) = ocr::SCRIPTS.iter().partition(is_installed);
    let names: Vec<_> = present.iter().map(|script| script.name).collect();
    let mut detail = match (&installed, names.is_empty()) {
        (_, false) => format!("Tesseract reads scans in {}", names.join(", ")),
        (Some(_), true) => {
            "OCR reads Latin, Chinese and Japanese; Tesseract has no language to add".into()
        }
        (None, true) => "OCR reads Latin, Chinese and Japanese; Tesseract is not installed".into(),
    };
    if !missing.is_empty() {
        let choices: Vec<_> = missing
            .iter()
            .map(|it| format!("{} ({})", it.languages[0], it.name))
            .collect();
        detail += &format!(
            ". For more, run `apt install tesseract-ocr-LANGUAGE` with {}, or `brew install tesseract-lang`; then `dz index`",
            choices.join(", ")
        );
    }
    (
        if present.is_empty() {
            Health::Absent
        } else {
            Health::Ok
        },
        detail,
    )
}

fn check_classifier(context: &Context) -> Finding {
    let name = match &context.settings.classifier {
        Some(Choice::Builtin) => {
            return (Health::Ok, "the built-in engine, by DZ_MODEL".into());
        }
        Some(Choice::Ollama(name)) => name,
        None => DEFAULT_GEMMA,
    };
    match context
        .models
        .gemma
        .client()
        .and_then(|ollama| ollama.chat_model(name)?.sees())
    {
        Ok(true) => (
            Health::Ok,
            format!("{name} through Ollama; it sees pictures"),
        ),
        Ok(false) => (
            Health::Ok,
            format!("{name} through Ollama; it cannot see pictures, so it gets their text only"),
        ),
        Err(error) if context.settings.classifier.is_none() => (
            Health::Ok,
            format!("the built-in engine. Gemma is optional: {error}"),
        ),
        Err(error) => (Health::Broken, error.to_string()),
    }
}
