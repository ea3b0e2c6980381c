//! `dz autostart`.

use anyhow::Result;
use serde_json::{Value, json};

use super::Context;
use crate::{Outcome, cli::AutostartAction, launch, terminal};
use dz_daemon::{Record, wire};
use dz_os::autostart::{Launch, System};

pub(super) fn autostart(context: &Context, action: AutostartAction) -> Result<Outcome> {
    match action {
        AutostartAction::Show { folder, system } => {
            return show(
                context,
                &launch::from_this_shell(folder.folder.as_deref())?,
                system.unwrap_or(System::HERE),
            );
        }
        AutostartAction::Enable(folder) => {
            let (settings, folder) = (context.engine.settings(), folder.folder);
            if folder.is_some() || settings.config.folders.is_empty() {
                let folder = folder.clone().map_or_else(|| settings.inbox(), Ok)?;
                context.engine.filer(&folder).check()?;
            }
            if let Err(cause) = System::HERE.enable(&launch::from_this_shell(folder.as_deref())?)? {
                terminal::note(&format!(
                    "The daemon starts at your next login, but could not be started now: {cause:#}"
                ));
            }
        }
        AutostartAction::Disable => System::HERE.disable()?,
        AutostartAction::Status => {}
    }

    let entries = System::HERE.entries()?;
    let is_enabled = entries[0].path.exists();
    let files: Vec<_> = entries
        .iter()
        .filter(|entry| entry.path.exists())
        .map(|entry| wire::text(&entry.path))
        .collect();
    let daemon = Record::of_live_daemon();
    if context.json {
        terminal::json(
            &json!({ "enabled": is_enabled, "running": daemon.is_some(), "files": files }),
        )?;
    } else {
        terminal::line(if is_enabled {
            "Autostart is enabled."
        } else {
            "Autostart is disabled."
        })?;
        files
            .iter()
            .try_for_each(|file| terminal::line(&format!("  {file}")))?;
        daemon.map_or(Ok(()), |daemon| {
            terminal::line(&format!(
                "A daemon (pid {}) is watching {}.",
                daemon.pid, daemon.folder
            ))
        })?;
    }
    Ok(Outcome::Done)
}

fn show(context: &Context, launch: &Launch, system: System) -> Result<Outcome> {
    let files: Vec<_> = system
        .entries()?
        .into_iter()
        .map(|entry| (wire::text(&entry.path), (entry.text)(launch)))
        .collect();
    if context.json {
        terminal::json(
            &json!({ "files": Value::from_iter(files.iter().map(|(path, text)| json!({ "path": path, "text": text }))) }),
        )?;
    } else {
        files.iter().try_for_each(|(path, text)| {
            format!("# {path}\n{text}")
                .split('\n')
                .try_for_each(terminal::line)
        })?;
    }
    Ok(Outcome::Done)
}
