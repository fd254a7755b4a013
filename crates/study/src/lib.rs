//! The study tools: `inspect`, `trace`, `explain`, `profile` and `bench`.
//!
//! None has a translator, an interpreter or a compiler of its own. Each watches the real ones, gathers what it saw
//! into a report of plain data, and then prints that as text, as JSON or as a page.
#![forbid(unsafe_code)]

mod bench;
mod bytecode;
mod error;
mod explain;
mod inspect;
mod jar;
mod lookup;
mod names;
mod output;
mod page;
mod profile;
mod session;
mod terminal;
mod trace;

pub use bench::{PROBE_COMMAND, is_markdown_report, probe};
pub use error::Error;
pub use explain::explain_installed;
pub use session::Subject;
pub use terminal::printable;

type Result<T> = std::result::Result<T, Error>;

const VM_OPTIONS: &str = "The options of a normal run, such as -cp, -Xmx or --java-home, work here too.";

#[derive(clap::Parser)]
#[command(name = "stacklift", bin_name = "stacklift")]
pub enum Tool {
    /// Show a class file: its constants, and each method's frame and bytecode
    #[command(after_help = VM_OPTIONS)]
    #[command(override_usage = "stacklift inspect [options] [<file>.java|.j|.class|.jar] [<class>[.<method>]]...")]
    Inspect(inspect::Arguments),
    /// Run a program, and show each bytecode with the operand stack and the locals
    #[command(after_help = VM_OPTIONS, override_usage = "stacklift trace [options] <program> [args]")]
    Trace(trace::Arguments),
    /// Show a method at every stage from source to machine code
    #[command(after_help = VM_OPTIONS)]
    #[command(override_usage = "stacklift explain [options] [<file>.java|.j|.class|.jar] <class>.<method>\n       \
                                stacklift explain [options] [<class>.<method>] --run <program> [args]")]
    Explain(explain::Arguments),
    /// Run a program, and show where its time or its memory goes
    #[command(after_help = VM_OPTIONS, override_usage = "stacklift profile [options] <program> [args]")]
    Profile(profile::Arguments),
    /// Time a program in the interpreter, with the JIT and on HotSpot
    #[command(after_help = VM_OPTIONS)]
    #[command(override_usage = "stacklift bench [options] <program> [args]\n       stacklift bench [options] <folder>")]
    Bench(bench::Arguments),
}

impl Tool {
    pub const NAMES: [&str; 5] = ["inspect", "trace", "explain", "profile", "bench"];

    /// Returns the exit code.
    pub fn run(self, subject: Subject) -> Result<i32> {
        match self {
            Tool::Inspect(arguments) => inspect::run(arguments, subject),
            Tool::Trace(arguments) => trace::run(arguments, subject),
            Tool::Explain(arguments) => explain::run(arguments, subject),
            Tool::Profile(arguments) => profile::run(arguments, subject),
            Tool::Bench(arguments) => bench::run(arguments, subject),
        }
    }
}
