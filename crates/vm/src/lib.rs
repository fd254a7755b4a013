//! Boots the JDK, runs programs and decides what to compile.
