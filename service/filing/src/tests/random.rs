//! Random runs, edits, clashes and undos.

use std::path::PathBuf;

use proptest::prelude::*;

use super::{seeded, world::World};
use crate::Undo;

const NAMES: [&str; 6] = ["a.txt", "A.txt", "a (1).txt", "b.pdf", "c.tar.gz", "d"];
const CONTENTS: [&str; 5] = [
    "note x",
    "note X",
    "invoice y due",
    "image z unsure",
    "temp t",
];

#[derive(Clone, Debug)]
enum Act {
    Download(usize, usize),
    Edit(prop::sample::Index),
    /// Takes a place that the plan wants.
    Clash(prop::sample::Index),
    Preview,
    Approve,
    Run,
    Undo,
    UndoFile(usize),
}

fn act() -> impl Strategy<Value = Act> {
    prop_oneof![
        5 => (0..NAMES.len(), 0..CONTENTS.len()).prop_map(|(name, content)| Act::Download(name, content)),
        1 => any::<prop::sample::Index>().prop_map(Act::Edit),
        1 => any::<prop::sample::Index>().prop_map(Act::Clash),
        3 => Just(Act::Preview),
        1 => Just(Act::Approve),
        4 => Just(Act::Run),
        1 => Just(Act::Undo),
        1 => (0..NAMES.len()).prop_map(Act::UndoFile),
    ]
}

/// The user's contents, counting copies, wherever they are.
fn contents(world: &World) -> Vec<Vec<u8>> {
    let files = world.whole_tree().into_iter().filter(|(path, _)| {
        path.extension().is_none_or(|ending| ending != "ics") && !path.ends_with("id")
    });
    let mut contents: Vec<_> = files.filter_map(|(_, file)| Some(file?.0)).collect();
    contents.sort();
    contents
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn dz_never_adds_or_loses_a_content_and_a_fresh_run_can_be_undone(acts in prop::collection::vec(act(), 1..40)) {
        let world = World::with(&[]);
        let mut plan = world.preview();
        for (turn, act) in acts.into_iter().enumerate() {
            let before = contents(&world);
            let is_free = |path: &PathBuf| !world.path(path).exists();
            match &act {
                Act::Download(name, content) if is_free(&NAMES[*name].into()) => world.write(NAMES[*name], CONTENTS[*content]),
                Act::Edit(which) if !before.is_empty() => {
                    let files: Vec<_> = world.tree().into_iter().filter_map(|(path, file)| file.map(|_| path)).collect();
                    files.get(which.index(files.len().max(1))).into_iter().for_each(|file| world.write(file, &format!("note edit {turn}")));
                }
                Act::Clash(which) if !plan.items.is_empty() => {
                    which.get(&plan.items).target.iter().map(|target| &target.path).filter(|target| is_free(target)).for_each(|target| world.write(target, &format!("theirs {turn}")));
                }
                Act::Preview => plan = world.preview(),
                Act::Approve => drop(world.open().plans().approve(&mut plan, None).unwrap()),
                Act::Run => drop(world.run()),
                Act::Undo => drop(world.undo()),
                // Two files may fit the name, which is refused.
                Act::UndoFile(name) => drop(world.open().undoer().undo(&Undo { files: vec![NAMES[*name].into()], ..Undo::default() })),
                _ => {}
            }
            if !matches!(act, Act::Download(..) | Act::Edit(_) | Act::Clash(_)) {
                prop_assert_eq!(contents(&world), before);
            }
        }

        let files = || world.tree().into_iter().filter(|(_, file)| file.is_some()).collect::<Vec<_>>();
        let before = files();
        if world.tidy().run.is_some() {
            prop_assert!(world.undo().failures.is_empty());
        }
        prop_assert_eq!(files(), before);
    }
}
