//! Every option that has an effect, listed once for the parser and for `--help`.

use vm::{ExecutionMode, GcLog, JitKind, LogOutput, Share, Verify};

use super::invocation::{Request, Stream, Target};
use super::logging;
use super::spec::Form::{Flag, Joined, Optional, Separate, Switch};
use super::spec::Spec;
use super::values::{self, choice, fraction, heap_size, number, percentage, size, stack_size, utf8};

/// A table row. Its last part is a statement over the invocation and the option's value, in which `?` rejects the value.
macro_rules! row {
    ($($name:literal)|+, $form:expr, $help:literal, |$it:ident, $value:pat_param| $effect:expr) => {
        Spec::new(&[$($name),+], $form, $help, |$it, $value| {
            $effect;
            Ok(())
        })
    };
}

pub fn specs() -> impl Iterator<Item = &'static Spec> {
    SECTIONS.iter().flat_map(|(_, specs)| *specs)
}

pub static SECTIONS: &[(&str, &[Spec])] = &[
    ("Program", PROGRAM),
    ("Modules", MODULES),
    ("Memory and threads", RESOURCES),
    ("Compilation", COMPILATION),
    ("Reports", REPORTS),
    ("Testing the VM", TESTING),
];

#[rustfmt::skip]
const PROGRAM: &[Spec] = &[
    row!("-cp" | "-classpath" | "--class-path", Separate("<path>"),
        "folders and jars to load classes from; lib/* is every jar in lib",
        |it, path| it.options.class_path = path.to_owned()).launcher_only(),
    row!("-Djava.class.path=", Joined("<path>"), "", |it, path| it.options.class_path = path.to_owned()).launcher_only(),
    row!("-jar", Flag, "run the main class of a jar", |it, _| it.runs_jar = true).launcher_only(),
    row!("--source", Separate("<version>"), "the language version of a source file, which may then have any name",
        |it, version| it.source_version = Some(number(version)?)).launcher_only(),
    row!("--java-home", Separate("<folder>"), "the JDK to use (default: JAVA_HOME, then `java` on the PATH)",
        |it, home| it.java_home = Some(home.into())).launcher_only(),
    row!("-Xbootclasspath/a:", Joined("<path>"), "more folders and jars for the boot class loader",
        |it, path| it.options.boot_class_path.extend(std::env::split_paths(path))),
    row!("-javaagent:", Joined("<jar>[=<options>]"), "start a Java agent before the program",
        |it, agent| it.options.agents.push(values::agent(agent))),
    row!("-D", Joined("<name>=<value>"), "set a system property",
        |it, property| it.options.properties.push(values::property(property)?)),
    row!("-ea" | "-enableassertions", Optional("<class>|<package>..."), "enable assertions",
        |it, scope| values::switch_assertions(&mut it.options.assertions, utf8(scope)?, true)),
    row!("-da" | "-disableassertions", Optional("<class>|<package>..."), "disable assertions",
        |it, scope| values::switch_assertions(&mut it.options.assertions, utf8(scope)?, false)),
    row!("-esa" | "-enablesystemassertions", Flag, "enable assertions in the JDK",
        |it, _| it.options.assertions.system_default = true),
    row!("-dsa" | "-disablesystemassertions", Flag, "disable assertions in the JDK",
        |it, _| it.options.assertions.system_default = false),
    row!("--enable-preview", Flag, "allow the JDK's preview features", |it, _| it.options.enable_preview = true),
    row!("--finalization=", Joined("enabled|disabled"), "whether finalize methods are called (default: enabled)",
        |it, mode| it.options.finalization = choice(mode, [("enabled", true), ("disabled", false)])?),
    row!("-Xverify:", Joined("none|remote|all"), "which classes to verify (default: remote, all but the JDK's)",
        |it, which| it.options.verify =
            choice(which, [("none", Verify::None), ("remote", Verify::Remote), ("all", Verify::All)])?),
    row!("-Xverify" | "-verify" | "-Xfuture", Flag, "", |it, _| it.options.verify = Verify::All),
    row!("-noverify", Flag, "", |it, _| it.options.verify = Verify::None),
    row!("BytecodeVerificationRemote", Switch, "",
        |it, sign| it.options.verify = values::verify_remote(it.options.verify, sign == "+")),
    row!("BytecodeVerificationLocal", Switch, "",
        |it, sign| it.options.verify = values::verify_local(it.options.verify, sign == "+")),
    row!("ShowCodeDetailsInExceptionMessages", Switch, "say what was null in a NullPointerException (default: on)",
        |it, sign| it.options.show_code_details_in_exception_messages = sign == "+"),
    row!("StackTraceInThrowable", Switch, "record a stack trace in each exception (default: on)",
        |it, sign| it.options.stack_traces = sign == "+"),
    row!("-XX:MaxJavaStackTraceDepth=", Joined("<n>"), "the most frames in such a trace; 0 is all (default: 1024)",
        |it, depth| it.options.max_stack_trace_depth = values::unless_zero(number(depth)?).unwrap_or(usize::MAX)),
    row!("-XX:AutoBoxCacheMax=", Joined("<n>"), "the largest Integer that boxing shares (default: 127)",
        |it, high| it.options.auto_box_cache_max = Some(number::<u32>(high)?.into())),
    row!("-Xrs", Flag, "leave SIGINT, SIGTERM, SIGHUP and SIGQUIT to the system",
        |it, _| it.options.handles_signals = false),
    row!("ReduceSignalUsage", Switch, "", |it, sign| it.options.handles_signals = sign == "-"),
];

#[rustfmt::skip]
const MODULES: &[Spec] = &[
    row!("-m" | "--module", Separate("<module>[/<class>]"), "run a module",
        |it, module| it.target = Some(Target::Entry(values::module_entry(utf8(module)?)))).launcher_only(),
    row!("-p" | "--module-path", Separate("<path>"), "where to find modules",
        |it, path| it.also_for_javac("--module-path", path).set_property("jdk.module.path", path)),
    row!("--upgrade-module-path", Separate("<path>"), "modules that replace the JDK's upgradeable ones",
        |it, path| it.also_for_javac("--upgrade-module-path", path).set_property("jdk.module.upgrade.path", path)),
    row!("--add-modules", Separate("<module>,..."), "more root modules",
        |it, modules| {
            // javac resolves the default modules anyway, and rejects the name.
            for module in utf8(modules)?.split(',').filter(|module| *module != "ALL-DEFAULT") {
                it.also_for_javac("--add-modules", module.as_ref());
            }
            it.add_numbered_property("jdk.module.addmods.", modules)
        }),
    row!("--limit-modules", Separate("<module>,..."), "hide all modules but these and what they need",
        |it, modules| it.also_for_javac("--limit-modules", modules).set_property("jdk.module.limitmods", modules)),
    row!("--add-exports", Separate("<module>/<package>=<module>,..."), "export a package",
        |it, export| it.also_for_javac("--add-exports", export).add_numbered_property("jdk.module.addexports.", export)),
    row!("--add-opens", Separate("<module>/<package>=<module>,..."), "open a package to reflection",
        |it, opens| it.add_numbered_property("jdk.module.addopens.", opens)),
    row!("--add-reads", Separate("<module>=<module>,..."), "let a module read others",
        |it, reads| it.add_numbered_property("jdk.module.addreads.", reads)),
    row!("--patch-module", Separate("<module>=<path>"), "add or replace classes in a module",
        |it, patch| it.add_numbered_property("jdk.module.patch.", patch)),
    row!("--enable-native-access", Separate("<module>,..."), "let modules call restricted methods",
        |it, modules| it.add_numbered_property("jdk.module.enable.native.access.", modules)),
    row!("--illegal-native-access=", Joined("allow|warn|deny"), "how to treat other modules that do (JDK 25)",
        |it, mode| it.set_property("jdk.module.illegal.native.access", values::one_of(mode, ["allow", "warn", "deny"])?)),
    row!("--sun-misc-unsafe-memory-access=", Joined("allow|warn|debug|deny"), "how to treat sun.misc.Unsafe (JDK 25)",
        |it, mode| it.set_property(
            "sun.misc.unsafe.memory.access", values::one_of(mode, ["allow", "warn", "debug", "deny"])?)),
];

#[rustfmt::skip]
const RESOURCES: &[Spec] = &[
    row!("-Xmx" | "-XX:MaxHeapSize=", Joined("<size>"), "the maximum heap size",
        |it, bytes| it.options.max_heap_size = Some(heap_size(size(bytes)?)?)),
    row!("-Xms" | "-XX:InitialHeapSize=" | "-XX:MinHeapSize=", Joined("<size>"), "the initial heap size",
        |it, bytes| it.options.initial_heap_size = values::unless_zero(size(bytes)?)),
    row!("-Xmn", Joined("<size>"), "a fixed size for the space of new objects",
        |it, bytes| it.options.eden_size = values::unless_zero(size(bytes)?)),
    row!("AlwaysPreTouch", Switch, "touch the heap's pages before they are needed",
        |it, sign| it.options.pre_touch = sign == "+"),
    row!("-XX:ParallelGCThreads=", Joined("<n>"), "the threads that share a collection (default: one for each processor)",
        |it, count| it.options.gc_threads = values::unless_zero(number(count)?)),
    row!("-XX:MaxRAM=", Joined("<size>"), "the memory that the next three are shares of (default: all that there is)",
        |it, bytes| it.options.heap_share.memory = Some(size(bytes)?)),
    row!("-XX:MaxRAMPercentage=", Joined("<n>"), "the maximum heap size without -Xmx (default: 25)",
        |it, share| it.options.heap_share.max_percentage = percentage(share)?),
    row!("-XX:MinRAMPercentage=", Joined("<n>"), "the same, where that comes to under 125m (default: 50)",
        |it, share| it.options.heap_share.small_percentage = percentage(share)?),
    row!("-XX:InitialRAMPercentage=", Joined("<n>"), "the initial heap size without -Xms",
        |it, share| it.options.heap_share.initial_percentage = percentage(share)?),
    row!("-XX:MaxRAMFraction=", Joined("<n>"), "", |it, part| it.options.heap_share.max_percentage = fraction(part)?),
    row!("-XX:MinRAMFraction=", Joined("<n>"), "", |it, part| it.options.heap_share.small_percentage = fraction(part)?),
    row!("-XX:InitialRAMFraction=", Joined("<n>"), "",
        |it, part| it.options.heap_share.initial_percentage = fraction(part)?),
    row!("-XX:ErgoHeapSizeLimit=", Joined("<size>"), "the most that the maximum heap size may be without -Xmx",
        |it, bytes| it.options.heap_share.limit = values::unless_zero(size(bytes)?)),
    row!("UseContainerSupport", Switch, "heed a container's limits on memory and processors (default: on)",
        |it, sign| it.options.container_support = sign == "+"),
    row!("DisableExplicitGC", Switch, "make System.gc do nothing", |it, sign| it.options.explicit_gc = sign == "-"),
    row!("ClassUnloading", Switch, "unload classes that nothing can use (default: on)",
        |it, sign| it.options.unload_classes = sign == "+"),
    row!("-Xnoclassgc", Flag, "", |it, _| it.options.unload_classes = false),
    row!("-XX:MaxMetaspaceSize=", Joined("<size>"), "the most for the class files of the program's own loaders",
        |it, bytes| it.options.max_metaspace = Some(size(bytes)?)),
    row!("ExitOnOutOfMemoryError", Switch, "exit with code 3 when the heap is full",
        |it, sign| it.options.on_out_of_memory.exits = sign == "+"),
    row!("CrashOnOutOfMemoryError", Switch, "abort then", |it, sign| it.options.on_out_of_memory.aborts = sign == "+"),
    row!("-XX:OnOutOfMemoryError=", Joined("<command>"), "run a shell command then; %p is the process id",
        |it, command| it.options.on_out_of_memory.commands
            .extend((!command.is_empty()).then_some(utf8(command)?.into()))),
    row!("HeapDumpOnOutOfMemoryError", Switch, "write the heap to a file then, for a viewer of HPROF files",
        |it, sign| it.options.on_out_of_memory.dumps_heap = sign == "+"),
    row!("-XX:HeapDumpPath=", Joined("<path>"), "that file, or its folder (default: java_pid<id>.hprof)",
        |it, path| it.options.on_out_of_memory.dump_path = path.into()),
    row!("-Xss", Joined("<size>"), "the stack size of a thread",
        |it, bytes| it.options.stack_size = stack_size(size(bytes)?)?),
    row!("-XX:ThreadStackSize=", Joined("<kilobytes>"), "",
        |it, kilobytes| it.options.stack_size = stack_size(size(kilobytes)?.saturating_mul(1024))?),
    row!("-XX:MaxDirectMemorySize=", Joined("<size>"), "the limit on direct buffers",
        |it, bytes| it.options.max_direct_memory_size = Some(size(bytes)?)),
    row!("-XX:ActiveProcessorCount=", Joined("<n>"), "the number of processors that the program sees",
        |it, count| it.options.active_processor_count =
            if count == "-1" { None } else { values::unless_zero(number(count)?) }),
];

#[rustfmt::skip]
const COMPILATION: &[Spec] = &[
    row!("-Xmixed", Flag, "interpret, and compile what is hot (the default)",
        |it, _| it.options.mode = ExecutionMode::Mixed),
    row!("-Xint", Flag, "only interpret", |it, _| it.options.mode = ExecutionMode::Interpret),
    row!("-Xcomp", Flag, "compile every method before its first call", |it, _| it.options.mode = ExecutionMode::Compile),
    row!("--jit", Separate("optimizing|direct"), "how to compile: direct has no passes and no folding",
        |it, kind| it.options.jit = choice(kind, [("optimizing", JitKind::Optimizing), ("direct", JitKind::Direct)])?),
    row!("-Xbatch", Flag, "wait for each compilation", |it, _| it.options.batch = true),
    row!("BackgroundCompilation", Switch, "", |it, sign| it.options.batch = sign == "-"),
    row!("-XX:CompileThreshold=", Joined("<n>"), "the number of calls that makes a method hot",
        |it, calls| it.options.compile_threshold = Some(number(calls)?)),
    row!("-XX:UseAVX=", Joined("<n>"), "the widest vectors: 3 for AVX-512, 2 for AVX2, 0 for 128 bits",
        |it, level| it.options.use_avx = Some(number(level)?)),
    row!("-XX:CompileCommand=", Joined("<command>,<class>::<method>"),
        "exclude, compileonly, inline, dontinline, blackhole or print methods",
        |it, command| it.add_compile_commands(command)?),
    row!("-XX:CompileCommandFile=", Joined("<file>"), "read such commands, one on each line",
        |it, file| it.add_compile_command_file(file)?),
    // JMH gives these to every fork, and a note would land among its results.
    Spec::new(&["UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions"], Switch, "", |_, _| Ok(())),
    row!("-Xshare:", Joined("off|auto|on"), "whether to start from the snapshot (default: auto)",
        |it, when| it.options.share = choice(when, [("off", Share::Off), ("auto", Share::Auto), ("on", Share::On)])?),
    row!("--no-code-cache", Flag, "neither load nor save compiled code", |it, _| it.options.code_cache = false),
];

#[rustfmt::skip]
const REPORTS: &[Spec] = &[
    row!("PrintCompilation", Switch, "print each compilation, refusal and deoptimization",
        |it, sign| it.options.print_compilation = sign == "+"),
    row!("PrintInlining", Switch, "print the methods that each compilation has inlined",
        |it, sign| it.options.print_inlining = sign == "+"),
    row!("-verbose:gc" | "-verbosegc", Flag, "print each collection", |it, _| it.options.verbose_gc = true),
    row!("PrintGC", Switch, "", |it, sign| it.options.verbose_gc = sign == "+"),
    row!("-Xlog:", Joined("gc[*][:file=<file>]"), "log each collection, and with * its phases",
        |it, log| logging::add_log(it, log)?).only_for(logging::selects_collections),
    row!("-Xloggc:", Joined("<file>"), "", |it, file| logging::add(it, GcLog::new(LogOutput::File(file.into())))),
    row!("-verbose:class" | "-verbose" | "-Xlog:class+load", Flag, "print each class that is loaded",
        |it, _| it.options.verbose_class = true),
    row!("DisplayVMOutputToStderr", Switch, "print those on standard error",
        |it, sign| it.options.reports_to_stderr = sign == "+"),
    row!("--stats", Flag, "print a summary when the program ends", |it, _| it.options.stats = true),
    row!("PerfMap", Switch, "name compiled methods for `perf`", |it, sign| it.options.perf_map = sign == "+"),
    row!("--version", Flag, "print the version and exit", |it, _| it.request = Request::Version(Stream::Output)),
    row!("-version", Flag, "the same, on standard error", |it, _| it.request = Request::Version(Stream::Error)),
    row!("--show-version", Flag, "print the version and go on",
        |it, _| it.show_version = Some(Stream::Output)).launcher_only(),
    row!("-showversion", Flag, "the same, on standard error",
        |it, _| it.show_version = Some(Stream::Error)).launcher_only(),
    row!("--help" | "-help" | "-h" | "-?" | "-X" | "--help-extra", Flag, "print this text and exit",
        |it, _| it.request = Request::Help),
];

#[rustfmt::skip]
const TESTING: &[Spec] = &[
    row!("-XX:DisablePass=", Joined("<pass>,..."), "leave out optimizer passes",
        |it, passes| it.options.disabled_passes.extend(utf8(passes)?.split_terminator(',').map(str::to_owned))),
    row!("VerifyIR", Switch, "check the graph after every pass", |it, sign| it.options.verify_ir = sign == "+"),
    row!("AssertFacts", Switch, "make compiled code test what the optimizer believes",
        |it, sign| it.options.assert_facts = sign == "+"),
    row!("VerifyHeap", Switch, "check the heap at every collection", |it, sign| it.options.verify_heap = sign == "+"),
    row!("StressGC", Switch, "collect far more often than needed", |it, sign| it.options.stress_gc = sign == "+"),
    row!("StressGuards", Switch, "make guards in compiled code fail", |it, sign| it.options.stress_guards = sign == "+"),
];
