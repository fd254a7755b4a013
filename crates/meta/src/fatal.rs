//! The way out when the VM cannot go on.

use std::fmt::Display;
use std::process;
use std::sync::OnceLock;

static LAST_WORD: OnceLock<fn()> = OnceLock::new();

/// Sets what [`fatal`] does before it exits. Only the first call has an effect.
pub fn before_fatal_error(last_word: fn()) {
    LAST_WORD.get_or_init(|| last_word);
}

/// Ends the process over something that no Java exception can express.
#[cold]
pub fn fatal(cause: impl Display) -> ! {
    eprintln!("Error: {cause}");
    LAST_WORD.get().inspect(|last_word| last_word());
    process::exit(1)
}
