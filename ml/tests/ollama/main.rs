//! The Ollama client against a real server, and against a mock for what a real one rarely does.

mod addresses;
mod chat_faults;
mod embed_faults;
mod mock;
mod real;
mod server_faults;
