//! The VM's whole configuration, and the program that it runs, as plain data.
//!
//! Text that comes from the operating system stays an `OsString`: the class library decodes it.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub use jit::{ExecutionMode, JitKind};
use runtime::{Assertions, GcLog, OnOutOfMemory, Verify};

use crate::jdk::{Jdk, JdkError};
use crate::{CompileCommands, HeapShare};

/// Everything that can be set before the VM starts. Sizes are in bytes, and `None` leaves the choice to the VM.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The JDK whose class library runs. `None` takes the one that [`Jdk::discover`] finds.
    pub jdk: Option<Jdk>,
    /// The value of `java.class.path`, wildcards already expanded. Empty stands for the working folder.
    pub class_path: OsString,
    /// Folders and jars in which the boot loader looks for what no module has.
    pub boot_class_path: Vec<PathBuf>,
    /// The Java agents that start before the program, in order.
    pub agents: Vec<Agent>,
    /// System properties in the order given, `jdk.module.*` among them. The last value of a key wins.
    pub properties: Vec<(OsString, OsString)>,
    pub assertions: Assertions,
    pub enable_preview: bool,
    /// Whether `finalize` methods are called.
    pub finalization: bool,
    pub verify: Verify,
    /// Whether a `NullPointerException` says what was null.
    pub show_code_details_in_exception_messages: bool,
    /// Whether a `Throwable` records a stack trace, and of how many frames at most.
    pub stack_traces: bool,
    pub max_stack_trace_depth: usize,
    /// The largest `Integer` that `valueOf` shares. It wins over the JDK's own property.
    pub auto_box_cache_max: Option<i64>,
    /// Whether `SIGINT`, `SIGTERM` and `SIGHUP` run the shutdown hooks, and `SIGQUIT` prints the threads.
    pub handles_signals: bool,

    pub max_heap_size: Option<usize>,
    pub initial_heap_size: Option<usize>,
    pub heap_share: HeapShare,
    /// A fixed size for the space of new objects, in place of one that adapts.
    pub eden_size: Option<usize>,
    /// Whether the heap's pages are touched before they are needed.
    pub pre_touch: bool,
    /// How many threads share a large collection. The default is one for each processor.
    pub gc_threads: Option<usize>,
    /// Whether a container's limits on memory and processors count.
    pub container_support: bool,
    pub on_out_of_memory: OnOutOfMemory,
    /// Whether `System.gc` collects.
    pub explicit_gc: bool,
    /// Whether classes are unloaded once nothing can use them.
    pub unload_classes: bool,
    /// The most bytes that the files of the classes which can be unloaded may have together.
    pub max_metaspace: Option<usize>,
    /// The stack of the main thread, and of each thread that asks for no size of its own.
    pub stack_size: Option<usize>,
    pub max_direct_memory_size: Option<usize>,
    /// What `Runtime.availableProcessors` reports.
    pub active_processor_count: Option<usize>,

    pub mode: ExecutionMode,
    pub jit: JitKind,
    /// A thread that makes a method hot waits for its compiled code.
    pub batch: bool,
    pub compile_threshold: Option<u32>,
    /// The widest vectors to use, where the processor has them: 3 for AVX-512, 2 for AVX2, less for 128 bits.
    pub use_avx: Option<u32>,
    pub compile_commands: CompileCommands,
    /// Names of optimizer passes to leave out.
    pub disabled_passes: Vec<String>,

    pub share: Share,
    /// Whether compiled code is kept between runs.
    pub code_cache: bool,

    pub print_compilation: bool,
    /// Print the methods that each compilation has inlined.
    pub print_inlining: bool,
    /// The VM's own reports go to standard error, and not among the program's output.
    pub reports_to_stderr: bool,
    pub verbose_gc: bool,
    pub gc_logs: Vec<GcLog>,
    pub verbose_class: bool,
    /// Print a summary of the run when it ends.
    pub stats: bool,
    /// Write `/tmp/perf-<pid>.map`, which names compiled methods for `perf`.
    pub perf_map: bool,

    /// Check the graph after every optimizer pass.
    pub verify_ir: bool,
    /// Make compiled code test all that the optimizer believes.
    pub assert_facts: bool,
    /// Check the heap at every collection.
    pub verify_heap: bool,
    /// Collect far more often than needed.
    pub stress_gc: bool,
    /// Make guards fail although their condition holds.
    pub stress_guards: bool,

    /// The options as typed, for `RuntimeMXBean.getInputArguments`.
    pub vm_arguments: Vec<OsString>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            jdk: None,
            class_path: OsString::new(),
            boot_class_path: Vec::new(),
            agents: Vec::new(),
            properties: Vec::new(),
            assertions: Assertions::default(),
            enable_preview: false,
            finalization: true,
            verify: Verify::Remote,
            show_code_details_in_exception_messages: true,
            stack_traces: true,
            max_stack_trace_depth: runtime::backtrace::MAX_DEPTH,
            auto_box_cache_max: None,
            handles_signals: true,
            max_heap_size: None,
            initial_heap_size: None,
            heap_share: HeapShare::default(),
            eden_size: None,
            pre_touch: false,
            gc_threads: None,
            container_support: true,
            on_out_of_memory: OnOutOfMemory::default(),
            explicit_gc: true,
            unload_classes: true,
            max_metaspace: None,
            stack_size: None,
            max_direct_memory_size: None,
            active_processor_count: None,
            mode: ExecutionMode::Mixed,
            jit: JitKind::Optimizing,
            batch: false,
            compile_threshold: None,
            use_avx: None,
            compile_commands: CompileCommands::default(),
            disabled_passes: Vec::new(),
            share: Share::Auto,
            code_cache: true,
            print_compilation: false,
            print_inlining: false,
            reports_to_stderr: false,
            verbose_gc: false,
            gc_logs: Vec::new(),
            verbose_class: false,
            stats: false,
            perf_map: false,
            verify_ir: false,
            assert_facts: false,
            verify_heap: false,
            stress_gc: false,
            stress_guards: false,
            vm_arguments: Vec::new(),
        }
    }
}

impl Options {
    /// The JDK that was set, or else the one that the environment names.
    pub fn find_jdk(&self) -> Result<Jdk, JdkError> {
        self.jdk.clone().map_or_else(Jdk::discover, Ok)
    }

    /// The value that a system property was last given.
    pub fn property(&self, key: &str) -> Option<&OsStr> {
        self.properties.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_os_str())
    }

    pub(crate) fn for_jit(&self, program: &Program) -> jit::Options {
        let class_path: Vec<_> =
            std::env::split_paths(&self.class_path).map(|path| std::path::absolute(path).ok()).collect();
        jit::Options {
            mode: self.mode,
            jit: self.jit,
            batch: self.batch,
            compile_threshold: self.compile_threshold,
            compile_commands: self.compile_commands.clone(),
            disabled_passes: self.disabled_passes.clone(),
            code_cache: self.code_cache,
            program: format!("{:?} {class_path:?}", program.entry),
            print_compilation: self.print_compilation,
            print_inlining: self.print_inlining,
            stats: self.stats,
            perf_map: self.perf_map,
            verify_ir: self.verify_ir,
            assert_facts: self.assert_facts,
            stress_gc: self.stress_gc,
            stress_guards: self.stress_guards,
        }
    }

    /// The system properties that follow from these options and the program: [`Options::properties`], then
    /// `java.class.path` (for a jar, the jar), `jdk.module.main`, `sun.java.command`, `sun.java.launcher`, the mode and
    /// the limits that the class library applies. The last value of a key wins.
    pub fn launch_properties(&self, program: &Program) -> Vec<(OsString, OsString)> {
        let mut properties = self.properties.clone();
        let mut set = |key: &str, value: OsString| properties.push((key.into(), value));
        set("java.vm.info", self.mode.description().into());
        if self.mode != ExecutionMode::Interpret {
            set("sun.management.compiler", "Stacklift with Cranelift".into());
        }
        match &program.entry {
            Entry::Jar(jar) => set("java.class.path", jar.into()),
            Entry::Class(_) | Entry::Module { .. } => set("java.class.path", self.class_path.clone()),
        }
        if let Entry::Module { module, .. } = &program.entry {
            set("jdk.module.main", module.into());
        }
        if let Ok(path) = std::env::join_paths(&self.boot_class_path)
            && !path.is_empty()
        {
            set("jdk.boot.class.path.append", path);
        }
        if !self.agents.is_empty() {
            let is_free = |key: &String| self.property(key).is_none();
            let key = (0..).map(|number| format!("jdk.module.addmods.{number}")).find(is_free);
            set(&key.unwrap_or_default(), "java.instrument".into());
        }
        set("sun.java.command", program.command());
        set("sun.java.launcher", "SUN_STANDARD".into());
        if let Some(size) = self.max_direct_memory_size {
            set("sun.nio.MaxDirectMemorySize", size.to_string().into());
        }
        if let Some(high) = self.auto_box_cache_max {
            set("java.lang.Integer.IntegerCache.high", high.to_string().into());
        }
        properties
    }
}

/// Whether the VM starts from its snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Off,
    /// When there is one that fits.
    Auto,
    /// Starting without one is an error.
    On,
}

/// A jar whose manifest names a `Premain-Class`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agent {
    pub jar: PathBuf,
    /// What `premain` receives.
    pub options: Option<OsString>,
}

/// What to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub entry: Entry,
    /// What `main` receives.
    pub arguments: Vec<OsString>,
}

/// Where a program's main class comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A class on the class path, such as `pkg.Main`.
    Class(String),
    /// The `Main-Class` of a jar's manifest.
    Jar(PathBuf),
    /// A class of a module, by default the main class that the module records.
    Module { module: String, class: Option<String> },
}

impl Entry {
    /// The entry as the JDK's `LauncherHelper` takes it: `pkg.Main`, `app.jar` or `module/pkg.Main`.
    pub fn name(&self) -> OsString {
        match self {
            Entry::Class(name) | Entry::Module { module: name, class: None } => name.into(),
            Entry::Jar(jar) => jar.into(),
            Entry::Module { module, class: Some(class) } => format!("{module}/{class}").into(),
        }
    }
}

impl Program {
    /// The entry and the arguments, with spaces between them.
    fn command(&self) -> OsString {
        let mut command = self.entry.name();
        for argument in &self.arguments {
            command.push(" ");
            command.push(argument);
        }
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launch_properties_describe_the_program() {
        let options = Options { class_path: "lib".into(), max_direct_memory_size: Some(1024), ..Options::default() };
        let launch = |entry| {
            let properties = options.launch_properties(&Program { entry, arguments: vec!["x".into()] });
            Options { properties, ..Options::default() }
        };
        let jar = launch(Entry::Jar("app.jar".into()));
        assert_eq!(jar.property("java.class.path").unwrap(), "app.jar");
        assert_eq!(jar.property("sun.nio.MaxDirectMemorySize").unwrap(), "1024");
        let module = launch(Entry::Module { module: "m".into(), class: Some("p.Main".into()) });
        assert_eq!(module.property("java.class.path").unwrap(), "lib");
        assert_eq!(module.property("jdk.module.main").unwrap(), "m");
        assert_eq!(module.property("sun.java.command").unwrap(), "m/p.Main x");
    }
}
