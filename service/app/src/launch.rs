//! What a daemon that starts at login takes over from this shell.

use std::{
    env,
    path::{Path, PathBuf},
};

use dz_os::autostart::{Launch, System};
use dz_types::{Cause, Error, Result};

/// The settings that a service would otherwise lack, beside those that start with `DZ_`.
const INHERITED: [&str; 7] = [
    "OLLAMA_HOST",
    "HF_ENDPOINT",
    "SENTRY_DSN",
    "AUTH0_DOMAIN",
    "AUTH0_CLIENT_ID",
    "AUTH0_CLIENT_SECRET",
    "AUTH0_APPROVER_USER_ID",
];

/// Of the `DZ_` settings, these are paths, which must not depend on the working folder.
const PATHS: [&str; 5] = [
    "DZ_HOME",
    "DZ_INBOX",
    "DZ_MODELS_DIR",
    "DZ_OCR_MODELS",
    "DZ_GATE_WEIGHTS",
];

const SECRET: [&str; 3] = ["AUTH0_", "NTFY_", "SENTRY_"];

/// This program, on `folder` or else those of `config.toml`, with the settings of this shell.
pub(crate) fn from_this_shell(folder: Option<&Path>) -> Result<Launch> {
    let plain = |path: &Path| match path.to_str() {
        Some(text) if !text.contains(char::is_control) => Ok(text.to_owned()),
        _ => Err(Cause::Invalid.error(format!("{path:?} cannot be written in a service file"))),
    };
    let mut variables = Vec::new();
    for (name, value) in env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, PathBuf::from(value))))
    {
        if (name.starts_with("DZ_") || INHERITED.contains(&name.as_str()))
            && !value.as_os_str().is_empty()
        {
            let value = if PATHS.contains(&name.as_str()) {
                std::path::absolute(&value).map_err(Error::folder(&value))?
            } else {
                value
            };
            variables.push((plain(name.as_ref())?, plain(&value)?));
        }
    }
    for (name, folder) in System::HERE.folder_variables() {
        variables.push((name.into(), plain(&folder)?));
    }
    variables.sort();
    let public = variables
        .iter()
        .filter(|(name, _)| !SECRET.iter().any(|part| name.contains(part)));
    let program = env::current_exe().map_err(|error| Cause::System.error(error))?;
    let on_the_path = Vec::from_iter(
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).map(|folder| folder.join("zee")),
    );
    let companion = std::iter::once(program.with_file_name("zee"))
        .chain(on_the_path)
        .find(|it| it.is_absolute() && it.is_file());
    Ok(Launch {
        program: plain(&program)?,
        companion: companion.as_deref().map(plain).transpose()?,
        has_desktop: ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| env::var_os(name).is_some()),
        folder: folder
            .map(|it| plain(&it.canonicalize().map_err(Error::folder(it))?))
            .transpose()?,
        public_variables: public.cloned().collect(),
        variables,
    })
}
