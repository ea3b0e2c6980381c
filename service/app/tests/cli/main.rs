//! Runs the real binary, as a user or a script would.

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
mod gate;
mod healing;
mod index;
mod manual;
mod names;
mod ollama;
mod peers;
mod receipts;
mod rules;
mod sandbox;
mod simulation;
mod watching;
