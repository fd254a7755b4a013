//! Golden graphs of the methods in `tests/java`, checked after every pass. `INSTA_UPDATE=always` rewrites them.

mod assumptions;
mod basics;
mod checker;
mod fake_vm;
mod fixture;
mod loops;
mod objects;
mod vectors;
