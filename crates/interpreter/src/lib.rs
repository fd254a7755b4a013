//! Runs the register form, and counts and profiles it.
