//! `java.lang`.

pub mod object;
