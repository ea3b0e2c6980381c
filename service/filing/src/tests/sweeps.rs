//! Fails, kills and disturbs every step of run, undo and recovery in turn.

use std::{
    cell::Cell,
    env, fs, io,
    io::Write,
    os::unix::{fs::symlink, process::ExitStatusExt},
    process::{Command, Stdio},
    rc::Rc,
};

use rustix::{
    io::Errno,
    process::{Signal, getpid, kill_process},
};

use super::world::{self, Tree, World};
use dz_types::{Result, Root};

use crate::{Origin, Undo, probe::Step};

const FILES: &[(&str, &str)] = &[
    ("a.pdf", "invoice a due"),
    ("b.txt", "note b"),
    ("b (1).txt", "note b"),
    ("Notes/mine.txt", "bystander"),
];
const VICTIM: &str = "DZ_SWEEP_VICTIM";

#[derive(Clone, Copy, Debug)]
enum Phase {
    Run,
    Undo,
    RecoverRun,
    RecoverUndo,
}

#[derive(Clone, Copy, Debug)]
struct Scene {
    phase: Phase,
    /// Whether the file system lacks a rename that does not replace.
    by_link: bool,
    /// Whether files go into another root.
    into_tree: bool,
    /// Whether each target is on another disk.
    by_copy: bool,
}

fn scenes() -> Vec<Scene> {
    let phases = [
        Phase::Run,
        Phase::Undo,
        Phase::RecoverRun,
        Phase::RecoverUndo,
    ];
    phases
        .into_iter()
        .flat_map(|phase| {
            [false, true].map(|by_link| Scene {
                phase,
                by_link,
                into_tree: false,
                by_copy: false,
            })
        })
        .chain(
            [(Phase::Run, true), (Phase::Undo, false)].map(|(phase, by_link)| Scene {
                phase,
                by_link,
                into_tree: true,
                by_copy: false,
            }),
        )
        .chain(
            phases
                .into_iter()
                .zip([false, true, true, false])
                .map(|(phase, by_link)| Scene {
                    phase,
                    by_link,
                    into_tree: true,
                    by_copy: true,
                }),
        )
        .collect()
}

impl Scene {
    /// A world just before the phase, and its tree before anything moved.
    fn set(self) -> (World, Tree) {
        let world = World::with(FILES);
        let before = world.tree();
        // The tree lies inside the folder only so that one listing shows both.
        let tree = self
            .into_tree
            .then(|| Root::Tree(world.path("Notes").into()));
        world.plan(Origin::User, tree.unwrap_or_default());
        if matches!(self.phase, Phase::Undo | Phase::RecoverUndo) {
            let run = Self {
                phase: Phase::Run,
                ..self
            };
            run.play(&world, |_, _| Ok(())).0.unwrap();
        }
        let interrupted = match self.phase {
            Phase::RecoverRun => Phase::Run,
            Phase::RecoverUndo => Phase::Undo,
            _ => return (world, before),
        };
        // Everything fails from the middle of the second file's move.
        let (moves, middle) = (
            Cell::new(0),
            if self.by_copy {
                Step::Publish
            } else if self.by_link {
                Step::Unlink
            } else {
                Step::Rename
            },
        );
        let crash = move |_, step| {
            moves.set(moves.get() + usize::from(step == middle));
            if moves.get() >= 2 {
                Err(Errno::IO.into())
            } else {
                Ok(())
            }
        };
        assert!(
            Self {
                phase: interrupted,
                ..self
            }
            .play(&world, crash)
            .0
            .is_err()
        );
        (world, before)
    }

    /// Plays the phase, calling `hook` with each step and its number. Gives the number of steps too.
    fn play(
        self,
        world: &World,
        hook: impl Fn(usize, Step) -> io::Result<()> + 'static,
    ) -> (Result<()>, usize) {
        let steps = Rc::new(Cell::new(0));
        let counter = steps.clone();
        let inbox = world.open_with(move |step| {
            hook(counter.replace(counter.get() + 1), step)?;
            match step {
                Step::Rename if self.by_copy => Err(Errno::XDEV.into()),
                Step::Rename | Step::Publish if self.by_link => Err(Errno::INVAL.into()),
                _ => Ok(()),
            }
        });
        let outcome = inbox.and_then(|inbox| match self.phase {
            Phase::Run => world::run(&inbox).map(drop),
            Phase::Undo => inbox.undoer().undo(&Undo::default()).map(drop),
            Phase::RecoverRun | Phase::RecoverUndo => inbox.runner().finish().map(drop),
        });
        (outcome, steps.get())
    }
}

/// Calls `strike` with each scene and step, and reports how many there were.
fn sweep(name: &str, strike: impl Fn(usize, Scene, usize)) {
    let mut points = 0;
    for (number, scene) in scenes().into_iter().enumerate() {
        let (outcome, steps) = scene.play(&scene.set().0, |_, _| Ok(()));
        outcome.unwrap();
        (0..steps).for_each(|at| strike(number, scene, at));
        points += steps;
    }
    assert!(points > 500, "only {points} steps were seen");
    // Written directly, since the test harness hides what the print macros write.
    io::stderr()
        .write_all(format!("{name}: {points} points swept\n").as_bytes())
        .unwrap();
}

/// Nothing is lost, a second recovery changes nothing, and undo restores the tree.
fn assert_recoverable(world: &World, before: &Tree, finish_first: bool, context: &str) {
    assert!(
        FILES
            .iter()
            .all(|(_, content)| world.holds(content.as_bytes())),
        "{context}"
    );
    drop(world.open());
    let settled = world.tree();
    drop(world.open());
    assert_eq!(world.tree(), settled, "{context}");
    if finish_first {
        let reports = world.open().runner().finish().unwrap();
        assert!(
            reports.iter().all(|report| report.failures.is_empty()),
            "{context}: {reports:?}"
        );
    }
    let report = world.undo();
    assert!(report.failures.is_empty(), "{context}: {report:?}");
    assert_eq!(&world.tree(), before, "{context}");
}

fn sweep_failures(name: &str, fails: fn(usize, usize) -> bool) {
    sweep(name, |_, scene, at| {
        let (world, before) = scene.set();
        let _ = scene.play(&world, move |now, _| {
            if fails(now, at) {
                Err(Errno::IO.into())
            } else {
                Ok(())
            }
        });
        assert_recoverable(&world, &before, at % 2 == 0, &format!("{scene:?} at {at}"));
    });
}

#[test]
fn any_one_step_may_fail() {
    sweep_failures("one failure", |now, at| now == at);
}

#[test]
fn all_steps_from_any_one_on_may_fail() {
    sweep_failures("lasting failure", |now, at| now >= at);
}

#[test]
fn the_process_may_be_killed_at_any_step() {
    if let Ok(order) = env::var(VICTIM) {
        let [scene, at, place] = order.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{order}")
        };
        let at: usize = at.parse().unwrap();
        let kill = move |now, _| {
            if now == at {
                Ok(kill_process(getpid(), Signal::KILL)?)
            } else {
                Ok(())
            }
        };
        return scenes()[scene.parse::<usize>().unwrap()]
            .play(&World::at(place.as_ref()), kill)
            .0
            .unwrap();
    }
    sweep("kill", |number, scene, at| {
        let (world, before) = scene.set();
        let order = format!("{number} {at} {}", world.root.parent().unwrap().display());
        let mut victim = Command::new(env::current_exe().unwrap());
        victim
            .arg("the_process_may_be_killed_at_any_step")
            .env(VICTIM, order)
            .stdout(Stdio::null());
        assert_eq!(
            victim.status().unwrap().signal(),
            Some(9),
            "{scene:?} at {at}"
        );
        assert_recoverable(&world, &before, at % 2 == 1, &format!("{scene:?} at {at}"));
    });
}

/// What another program may do at any moment, to either end of a move. Each gives the contents
/// that it brought, and those that it destroyed itself.
fn disturb(world: &World, scene: Scene, how: usize) -> (Vec<String>, Vec<String>) {
    let (top, target) = match scene.into_tree {
        true => ("Notes/invoice", "Notes/invoice/2026-10-01-a.pdf"),
        false => ("Finance", "Finance/Invoices/2026-10/2026-10-01-a.pdf"),
    };
    let (mut brought, mut destroyed) = (Vec::new(), Vec::new());
    for (number, name) in ["a.pdf", target].into_iter().enumerate() {
        let (content, old) = (format!("theirs {number}"), world.read(name));
        match (how, &old) {
            (0, None) | (1, Some(_)) => world.write(name, &content),
            (2, Some(_)) => {
                world.write("saved", &content);
                fs::rename(world.path("saved"), world.path(name)).unwrap();
            }
            _ => continue,
        }
        brought.retain(|earlier| Some(earlier) != old.as_ref());
        brought.push(content);
        destroyed.extend(old);
    }
    if how == 3 {
        let outside = world.root.with_file_name("outside");
        fs::create_dir(&outside).unwrap();
        let _ = fs::rename(world.path(top), world.path("Money"));
        symlink(outside, world.path(top)).unwrap();
    }
    (brought, destroyed)
}

#[test]
fn another_program_may_plant_edit_replace_or_link_at_any_step() {
    sweep("disturbance, each in four ways", |_, scene, at| {
        for how in 0..4 {
            let world = Rc::new(scene.set().0);
            let (shared, changes) = (world.clone(), Rc::new(Cell::new(Default::default())));
            let noted = changes.clone();
            let strike = move |now, _| {
                if now == at {
                    noted.set(disturb(&shared, scene, how));
                }
                Ok(())
            };
            scene.play(&world, strike).0.unwrap();
            world.undo();

            let (brought, destroyed): (Vec<String>, Vec<String>) = changes.take();
            let kept = FILES
                .iter()
                .map(|(_, content)| content.to_string())
                .filter(|content| !destroyed.contains(content));
            for content in kept.chain(brought) {
                assert!(
                    world.holds(content.as_bytes()),
                    "{content} is lost: {scene:?} at {at}, way {how}"
                );
            }
            assert!(
                fs::read_dir(world.root.with_file_name("outside"))
                    .map_or(true, |mut outside| outside.next().is_none())
            );
            assert_eq!(world.read("Notes/mine.txt").unwrap(), "bystander");
        }
    });
}
