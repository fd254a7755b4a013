//! What options such as `-XX:+ExitOnOutOfMemoryError` ask for.

use std::process::{self, Command};
use std::sync::Once;

use crate::{OnOutOfMemory, log, vm};

/// HotSpot's exit code under `-XX:+ExitOnOutOfMemoryError`.
const OUT_OF_MEMORY: i32 = 3;

/// Does what the options ask for, once, and in HotSpot's words. No shutdown hook runs.
#[cold]
pub(crate) fn report_out_of_memory(what: &str) {
    static FIRST: Once = Once::new();
    let OnOutOfMemory { commands, aborts, exits } = &vm().config.on_out_of_memory;
    FIRST.call_once(|| {
        if !commands.is_empty() {
            log!("#\n# java.lang.OutOfMemoryError: {what}\n# -XX:OnOutOfMemoryError=\"{}\"", commands.join("\n"));
        }
        for command in commands.iter().flat_map(|line| line.split(';')).filter(|command| !command.trim().is_empty()) {
            let command = command.trim_start().replace("%p", &process::id().to_string());
            log!("#   Executing /bin/sh -c \"{command}\"...");
            if let Err(cause) = Command::new("/bin/sh").args(["-c", &command]).status() {
                log!("# It could not be started: {cause}");
            }
        }
        if *aborts {
            log!("Aborting due to java.lang.OutOfMemoryError: {what}");
            process::abort();
        }
        if *exits {
            log!("Terminating due to java.lang.OutOfMemoryError: {what}");
            process::exit(OUT_OF_MEMORY);
        }
    });
}
