//! The way out when the VM cannot go on.

use std::fmt::Display;

/// Ends the process over something that no Java exception can express.
#[cold]
pub fn fatal(cause: impl Display) -> ! {
    eprintln!("Error: {cause}");
    std::process::exit(1)
}
