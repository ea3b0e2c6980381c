//! Tests on real folders. They live in the crate to reach its [`Probe`](crate::probe::Probe).

mod faults;
mod habits;
mod history;
mod planning;
mod random;
mod residents;
mod running;
mod staying;
mod sweeps;
mod trees;
mod undoing;
mod world;

use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
