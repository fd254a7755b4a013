//! From a symbolic reference to its target (JVMS 5.4), and class initialisation (5.5).
//!
//! As in [`loading`](crate::loading), a function that is given no thread runs no Java code. It then fails where it
//! would need to, and does not remember that failure.

pub mod access;
mod agreement;
mod attempt;
pub mod calls;
pub mod constants;
mod generated;
pub mod handles;
pub mod initialize;
pub mod packages;
mod questions;
pub mod resolve;
pub mod sites;
pub mod verify;
