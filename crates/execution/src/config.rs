//! The settings that the runtime and the native methods read.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::GcLog;

#[cfg_attr(test, derive(Default))]
pub struct Config {
    pub java_home: PathBuf,
    /// 17, 21 or 25. Where the class library itself can be asked, ask it instead.
    pub java_release: u16,
    /// The system properties that the VM supplies. The last value of a key wins.
    pub properties: Vec<(OsString, OsString)>,
    pub vm_arguments: Vec<OsString>,
    pub assertions: Assertions,
    pub verify: Verify,
    pub enable_preview: bool,
    /// Whether `finalize` methods are called.
    pub finalization: bool,
    pub explain_null_pointers: bool,
    /// `-Xss`, in bytes of a HotSpot stack.
    pub stack_size: usize,
    /// Overrides the number of processors that the system reports.
    pub processors: Option<usize>,
    /// Limits [`Config::vector_bytes`].
    pub max_vector_bytes: u32,
    pub container_support: bool,
    pub on_out_of_memory: OnOutOfMemory,
    /// Whether `System.gc` collects.
    pub explicit_gc: bool,
    /// The most bytes that the files of the classes which can be unloaded may have together.
    pub max_metaspace: Option<usize>,
    /// The most frames that a `Throwable` records.
    pub max_trace_depth: usize,
    /// Whether the VM handles the signals that ask a process to end, and that for a thread dump.
    pub handles_signals: bool,
    pub reports_to_stderr: bool,
    pub verbose_gc: bool,
    pub gc_logs: Vec<GcLog>,
    pub verbose_class: bool,
    /// Collect at safepoints of every kind, although there is room.
    pub stress_gc: bool,
}

impl Config {
    /// For [`log!`](crate::log).
    pub fn print_report(&self, text: &str) {
        let stream: &mut dyn Write = if self.reports_to_stderr { &mut io::stderr() } else { &mut io::stdout() };
        _ = stream.write_all(text.as_bytes());
    }

    /// Asking the system reads several files, and the class library asks often.
    pub fn available_processors(&self) -> usize {
        static COUNT: OnceLock<usize> = OnceLock::new();
        self.processors.unwrap_or_else(|| *COUNT.get_or_init(|| os::limits::processors(self.container_support)))
    }
}

/// What happens when the VM first runs out of heap or of room for classes, before the error is thrown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OnOutOfMemory {
    /// For the shell, with `%p` for the id of the process.
    pub commands: Vec<String>,
    pub dumps_heap: bool,
    /// The dump's file, or its folder. `%p` stands for the id of the process.
    pub dump_path: OsString,
    pub aborts: bool,
    pub exits: bool,
}

/// Which classes the bytecode verifier checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verify {
    None,
    /// All but the JDK's own.
    #[default]
    Remote,
    All,
}

/// The switches `-ea`, `-da`, `-esa` and `-dsa`. Names are dotted, and the lists are in the order given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assertions {
    pub user_default: bool,
    /// The default for the boot loader's classes.
    pub system_default: bool,
    pub classes: Vec<(String, bool)>,
    /// Each covers its subpackages too. The empty name is the unnamed package.
    pub packages: Vec<(String, bool)>,
}

impl Config {
    /// The bytes of the widest vectors that compiled code may use.
    /// Asking the processor takes time, so a run that needs no answer does not.
    pub fn vector_bytes(&self) -> u32 {
        os::processor::vector_bytes().min(self.max_vector_bytes)
    }
}

impl Assertions {
    pub fn may_affect_boot_classes(&self) -> bool {
        self.system_default || self.classes.iter().chain(&self.packages).any(|&(_, enabled)| enabled)
    }

    /// Whether assertions are on in a class, named with dots or slashes. The most specific switch decides.
    pub fn is_enabled(&self, class: &str, in_boot_loader: bool) -> bool {
        let last_switch = |switches: &[(String, bool)], name: &str| {
            switches.iter().rev().find(|(switch, _)| dotted(name).eq(switch.bytes())).map(|&(_, enabled)| enabled)
        };
        let mut enclosing_packages = class.rmatch_indices(['.', '/']).map(|(end, _)| &class[..end]).peekable();
        last_switch(&self.classes, class)
            .or_else(|| match enclosing_packages.peek() {
                Some(_) => enclosing_packages.find_map(|package| last_switch(&self.packages, package)),
                None => last_switch(&self.packages, ""),
            })
            .unwrap_or(if in_boot_loader { self.system_default } else { self.user_default })
    }
}

fn dotted(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| if byte == b'/' { b'.' } else { byte })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_and_then_the_last_assertion_switch_wins() {
        let assertions = Assertions {
            user_default: true,
            system_default: false,
            classes: vec![("a.b.On".into(), false), ("a.b.On".into(), true)],
            packages: vec![("a.b.c".into(), true), ("a".into(), false), (String::new(), false)],
        };
        assert!(assertions.is_enabled("a/b/On", false));
        assert!(assertions.is_enabled("a.b.c.d.Deep", false));
        assert!(!assertions.is_enabled("a.b.Other", false));
        assert!(!assertions.is_enabled("Unnamed", false));
        assert!(assertions.is_enabled("ab.Main", false));
        assert!(!assertions.is_enabled("java/lang/String", true));
    }
}
