//! Runs the real binary, as a user or a script would.

mod agreement;
mod api;
mod bad_input;
mod classify;
mod corrections;
mod daemon;
mod demo;
mod eval;
mod explain;
mod filing;
mod find;
mod folders;
mod gate;
mod half_memory;
mod healing;
mod index;
mod manual;
#[path = "../outside/mock.rs"]
#[allow(dead_code, reason = "the tests of the outside use the rest")]
mod mock;
mod names;
mod ollama;
mod peers;
mod reading;
mod receipts;
mod rules;
mod sandbox;
mod simulation;
mod snapshots;
mod trees;
#[cfg(target_os = "linux")]
mod upgrade;
mod watching;
