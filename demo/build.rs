//! Lists the files of `inbox` as Rust, so that the library embeds exactly what is there.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=inbox");
    let mut rows = Vec::new();
    for entry in fs::read_dir("inbox")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        // File managers leave hidden files of their own.
        if !name.starts_with('.') {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/inbox/", {name:?})"#);
            rows.push(format!("({name:?}, include_bytes!({path})),\n"));
        }
    }
    rows.sort();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(
        Path::new(&out).join("inbox.rs"),
        format!("&[\n{}]", rows.concat()),
    )
}
