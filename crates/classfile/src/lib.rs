//! Reads and writes Java class files.
