//! Lists the files of `web` as Rust, so that the binary embeds exactly what is there.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=web");
    let mut rows = Vec::new();
    for entry in fs::read_dir("web")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let media_type = match name.rsplit('.').next() {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            Some("svg") => "image/svg+xml",
            _ => continue,
        };
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/web/", {name:?})"#);
        rows.push(format!(
            "({name:?}, \"{media_type}; charset=utf-8\", include_str!({path})),\n"
        ));
    }
    rows.sort();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(
        Path::new(&out).join("web.rs"),
        format!("&[\n{}]", rows.concat()),
    )
}
