//! Prints what is read from each file, as a line of JSON: `read [--pictures FOLDER] FILE...`.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use dz_read::{Detail, Reader, Spot};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut args = env::args_os().skip(1).map(PathBuf::from).peekable();
    if args.next_if(|arg| arg.as_os_str() == "--worker").is_some() {
        return Ok(dz_read::serve());
    }
    let folder = args
        .next_if(|arg| arg.as_os_str() == "--pictures")
        .and_then(|_| args.next());
    let mut reader = Reader::new(env::current_exe()?, vec!["--worker".into()]);
    for path in args {
        let (bytes, name) = (
            fs::read(&path)?,
            path.file_name().unwrap_or_default().to_string_lossy(),
        );
        let result = reader.read(&bytes, &name);
        if let (Some(folder), Ok(content)) = (&folder, &result) {
            for &page in &content.picture_pages {
                let spot = Spot {
                    page,
                    ..Spot::default()
                };
                match reader.draw(&bytes, &name, &spot, Detail::Print) {
                    Ok(picture) => picture
                        .pixels
                        .save(folder.join(format!("{name}.{page}.jpg")))?,
                    Err(error) => eprintln!("{name}, page {page}: {error}"),
                }
            }
        }
        let result = result.map_err(|error| error.to_string());
        println!("{}", serde_json::json!({ "file": name, "result": result }));
    }
    Ok(ExitCode::SUCCESS)
}
