//! Reports where a panic happened. Its message may quote anything, and is never read.

use std::panic;

use crate::batch::{self, Fault};

pub(crate) fn report_from_now_on() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if let Some(place) = panic.location() {
            let (file, line) = (public_part(place.file()).into(), place.line());
            batch::record(|batch| batch.add_fault(Fault::Panic { file, line }));
        }
        print(panic);
    }));
}

/// The path of a dependency's source begins with the home folder of whoever built dz.
fn public_part(file: &str) -> &str {
    if !file.starts_with('/') {
        return file;
    }
    let below_one_folder = |prefix| Some(file.rsplit_once(prefix)?.1.split_once('/')?.1);
    below_one_folder("/registry/src/index.")
        .or_else(|| file.strip_prefix("/rustc/"))
        .or_else(|| file.rsplit('/').next())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_path_loses_the_builders_folders() {
        for (file, public) in [
            ("service/core/src/find.rs", "service/core/src/find.rs"),
            (
                "/home/user/.cargo/registry/src/index.crates.io-1949cf/zip-9.0.0/src/read.rs",
                "zip-9.0.0/src/read.rs",
            ),
            (
                "/rustc/5980/library/std/src/io.rs",
                "5980/library/std/src/io.rs",
            ),
            ("/Users/user/src/dz/target/out/web.rs", "web.rs"),
        ] {
            assert_eq!(public_part(file), public);
        }
    }
}
