//! Fits the scorer's weights, and writes them with their card. `docs/eval.md` says how to run it.

mod card;
mod corpus;
mod figures;
mod fitting;
mod learner;
mod papers;
mod ranking;
mod sample;

use std::{env, fs, path::Path, process::ExitCode};

use anyhow::{Context, Result};
use dz_core::{Engine, Settings};

const USAGE: &str = "usage: fit CASES... [--reserve CASES...]\n       fit --search FOLDER QUERIES [FOLDER QUERIES]...";

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    // The engine starts this program again to read files.
    if arguments == ["read-worker"] {
        return Ok(dz_read::serve());
    }
    let engine = Engine::new(Settings::from_env()?, |_| {});
    if arguments.first().is_some_and(|first| first == "--search") {
        ranking::fit(&engine, &arguments[1..])?;
        return Ok(ExitCode::SUCCESS);
    }
    let (mut real, mut reserved, mut prototypes) = (Vec::new(), Vec::new(), None);
    for (part, paths) in arguments
        .split(|argument| argument == "--reserve")
        .enumerate()
    {
        for path in paths {
            let (mut samples, known) = corpus::read(&engine, Path::new(path))?;
            if part > 0 {
                reserved.extend(corpus::reserve(&mut samples));
            }
            real.extend(samples);
            prototypes = Some(known);
        }
    }
    let prototypes = prototypes.context(USAGE)?;
    let mut embed = |cell: &str| {
        engine
            .classifier()
            .name_vector(cell)
            .ok()
            .flatten()
            .expect("the built-in embedder is in use")
    };
    let fit = fitting::fit(&mut real, &mut reserved, &prototypes, &mut embed);
    for miss in figures::misses(&figures::trials(&real, &fit, &prototypes)) {
        println!("{miss}");
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../service/classify/data");
    fs::write(folder.join("weights.tsv"), fit.weights.to_string())?;
    fs::write(
        folder.join("weights.md"),
        card::card(&fit, &real, &reserved, &prototypes),
    )?;
    Ok(ExitCode::SUCCESS)
}
