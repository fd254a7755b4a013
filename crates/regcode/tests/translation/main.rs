//! Tests of the translator, of the analyses of its result, and of the types that the verifier reports.

#[path = "../../../../tests/bytecode/assembly/mod.rs"]
mod assembly;
mod equivalence;
mod golden;
mod machines;
mod method;
