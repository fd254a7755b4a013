//! HotSpot's options that have no effect here: those that only tune it, and those for features that are missing.
//!
//! HotSpot has hundreds of `-XX` flags, which change from release to release. They are known by the part of HotSpot
//! that their name mentions, so a pasted command line runs and a made-up flag is still an error.

/// With this flag every unknown option counts as a tuning option.
pub const IGNORE_UNKNOWN: &str = "-XX:+IgnoreUnrecognizedVMOptions";

const PLAIN_OPTIONS: &str = "-server -client -d64 -Xrs -Xnoclassgc -Xdiag -Xfuture -Xincgc";

const PREFIXES: &str =
    "-Xmn -Xlog -Xcheck: -XshowSettings -verbose:jni -verbose:module --illegal-access= --finalization=";

const FLAG_TOPICS: &str = "\
    AES AOT AVX Adaptive Agent Aggressive Align Alloc Archive Array Assembly Attach Biased Bytecode C1 C2 CDS CI CMS \
    Cache Class Code Compact CompilationMode CompileOnly Compiler Compressed Container Contended \
    Crash Debug Diagnostic Dump Eliminate Error Escape Experimental FMA Flags FlightRecord G1 GC Gen Heap Huge Inlin \
    Instruction Interpreter Intrinsic JNI JVMCI Lock Log Loop Mark Memory Metaspace NUMA New NodeLimit OSR Old \
    OnStack Optimize PLAB Page Parallel Pause PerfData PerfDisable Perm Pointer PreTouch Prefetch Profile RAM \
    RangeCheck Ref SHA SSE Safepoint Scavenge Shared Shenandoah Signal Stack String SuperWord Survivor TLAB Tenur \
    Thread Threshold Tier Unrecognized VMOption Vector Warnings ZCollection ZFragmentation ZProactive ZUncommit";

pub fn is_tuning_flag(option: &str) -> bool {
    match option.strip_prefix("-XX:") {
        Some(flag) => flag_name(flag).is_some_and(|name| FLAG_TOPICS.split(' ').any(|topic| name.contains(topic))),
        None => {
            PLAIN_OPTIONS.split(' ').any(|plain| plain == option)
                || PREFIXES.split(' ').any(|prefix| option.starts_with(prefix))
        }
    }
}

/// The name in `+Name`, `-Name` or `Name=value`.
fn flag_name(flag: &str) -> Option<&str> {
    flag.strip_prefix(['+', '-']).or_else(|| Some(flag.split_once('=')?.0))
}

/// The feature that an option asks for, where running without it would change what the program does.
pub fn unsupported_feature(option: &str) -> Option<&'static str> {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| option.starts_with(prefix));
    if starts_with(&["-javaagent:", "-agentlib:", "-agentpath:", "-Xrun", "-Xdebug"]) {
        Some("agents and debuggers")
    } else if starts_with(&["-Xbootclasspath"]) {
        Some("changes to the boot class path")
    } else if starts_with(&["-XX:Flags=", "-XX:VMOptionsFile="]) {
        Some("option files other than @<file>")
    } else {
        None
    }
}
