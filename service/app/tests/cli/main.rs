//! Runs the real binary, as a user or a script would.

mod bad_input;
mod classify;
mod demo;
mod eval;
mod explain;
mod find;
mod index;
mod ollama;
mod sandbox;
