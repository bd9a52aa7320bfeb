//! The window. A frame takes one way: events become actions, actions change the state, the state is drawn.
//!
//! Start at `frame.rs`, which takes those steps.

mod action;
mod application;
mod backup;
mod bench;
mod builder;
mod checker;
mod clock;
mod compare;
mod damage;
mod document;
mod drawing;
mod dump;
mod events;
mod frame;
mod inspecting;
mod job;
mod layers;
mod log;
mod marks;
mod memory;
mod offscreen;
mod pace;
mod painter;
mod question;
mod recovery;
mod stage;
mod state;
mod tuning;
mod ui;
mod verdict;
mod watch;
mod window;
mod workbench;

pub(crate) use application::Launch;
pub(crate) use bench::bench;
pub(crate) use dump::Dump;
pub(crate) use log::{log, printable};
pub(crate) use memory::Memory;
pub(crate) use recovery::Recovery;
pub(crate) use state::{Command, Input, State};
pub(crate) use ui::Tab;
pub(crate) use window::run;

#[cfg(test)]
mod tests;
