//! HotSpot's options that are not in the table: those that are ignored, and those that must be refused.
//!
//! HotSpot has hundreds of `-XX` flags, which change from release to release. The few that change what a program does
//! are listed by name. The rest are known by the part of HotSpot that their name mentions, so a pasted command line
//! runs and a made-up flag is still an error.

/// With this flag every unknown option counts as a tuning option.
pub const IGNORE_UNKNOWN: &str = "-XX:+IgnoreUnrecognizedVMOptions";

const PLAIN_OPTIONS: &str = "-server -client -d64 -Xincgc";

const PREFIXES: &str = "--illegal-access=";

const FLAG_TOPICS: &str = "\
    AES AOT AVX Adaptive Agent Aggressive Align Alloc Archive Array Assembly Attach Biased Bytecode C1 C2 CDS CI CMS \
    Cache Class Code Compact CompilationMode CompileOnly Compiler Compressed Contended Debug \
    Diagnostic Eliminate Escape Experimental FMA G1 GC Gen Heap Huge Inlin Instruction Interpreter Intrinsic JNI JVMCI \
    Lock Loop Mark Memory Metaspace NUMA New NodeLimit OSR Old OnStack Optimize PLAB Page Parallel Pause PerfData \
    PerfDisable Perm Pointer PreTouch Prefetch Profile RangeCheck Ref SHA SSE Safepoint Scavenge Shared Shenandoah \
    Signal Stack String SuperWord Survivor TLAB Tenur Thread Threshold Tier Unrecognized VMOption Vector Warnings \
    ZCollection ZFragmentation ZProactive ZUncommit";

const REPORT_PREFIXES: &str = "-Xlog -Xcheck: -Xdiag -XshowSettings -verbose:jni -verbose:module";

const REPORT_TOPICS: &str = "Crash Dump Error Flags FlightRecorder Log Tracking";

/// What a flag asks for that the VM lacks, and the flags. Each may be given its default value, which follows it.
const REFUSED_FLAGS: [(&str, &str); 8] = [
    ("commands at a crash", "OnError="),
    ("flight recordings", "StartFlightRecording="),
    ("management servers", "-ManagementServer"),
    ("hidden frames in stack traces", "-ShowHiddenFrames -ShowCarrierFrames"),
    (
        "other ways to size the heap or count processors",
        "-AggressiveHeap AllocateHeapAt= -UseContainerCpuShares +PreferContainerQuotaForCPUCount",
    ),
    (
        "runs that only list flags or make HotSpot's archives",
        "-PrintFlagsInitial -DumpSharedSpaces -PrintSharedArchiveAndExit AOTMode=auto|on|off|record",
    ),
    (
        "forced pauses and aborts",
        "-PauseAtStartup -PauseAtExit SelfDestructTimer=0 AbortVMOnException= AbortVMOnExceptionMessage= \
         DiagnoseSyncOnValueBasedClasses=0|2",
    ),
    (
        "changes to how classes load and objects behave",
        "-AllowParallelDefineClass -AlwaysLockClassLoader -IgnoreEmptyClassPaths -PreserveAllAnnotations \
         -RelaxAccessControlCheck -CriticalJNINatives +RegisterFinalizersAtInit +MaxFDLimit UseBootstrapCallInfo=1 \
         hashCode=5",
    ),
];

/// Why an option can be done without.
#[derive(Clone, Copy, PartialEq)]
pub enum Ignored {
    Tuning,
    /// It asks for a log or a dump of HotSpot's own.
    Report,
}

pub fn ignorable(option: &str) -> Option<Ignored> {
    let name = flag(option).map(|(name, _)| name);
    let is_among = |prefixes: &str, topics: &str| match name {
        Some(name) => topics.split(' ').any(|topic| name.contains(topic)),
        None => prefixes.split(' ').any(|prefix| option.starts_with(prefix)),
    };
    let is_tuning = is_among(PREFIXES, FLAG_TOPICS)
        || PLAIN_OPTIONS.split(' ').any(|plain| plain == option)
        || refusable(option).is_some_and(|(_, is_default)| is_default);
    let is_report = is_among(REPORT_PREFIXES, REPORT_TOPICS) || is_tuning && option.contains("Print");
    if is_report { Some(Ignored::Report) } else { is_tuning.then_some(Ignored::Tuning) }
}

/// The name and the value of `-XX:+Name`, `-XX:-Name`, `-XX:Name=value` or `-XX:Name:value`.
fn flag(option: &str) -> Option<(&str, &str)> {
    name_and_value(option.strip_prefix("-XX:")?)
}

fn name_and_value(flag: &str) -> Option<(&str, &str)> {
    match flag.strip_prefix(['+', '-']) {
        Some(name) => Some((name, &flag[..1])),
        None => flag.split_once(['=', ':']),
    }
}

/// For one of [`REFUSED_FLAGS`]: its feature, and whether the option leaves it off.
fn refusable(option: &str) -> Option<(&'static str, bool)> {
    let (name, value) = flag(option).or_else(|| Some((option.strip_prefix("-XX:")?, "+")))?;
    REFUSED_FLAGS.iter().find_map(|(feature, flags)| {
        let (_, defaults) = flags.split_whitespace().filter_map(name_and_value).find(|(known, _)| *known == name)?;
        Some((*feature, defaults.split('|').any(|default| default == value)))
    })
}

/// The feature that an option asks for, where running without it would change what the program does.
pub fn unsupported_feature(option: &str) -> Option<&'static str> {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| option.starts_with(prefix));
    if starts_with(&["-agentlib:jdwp", "-Xrunjdwp", "-Xdebug"]) {
        Some("debuggers (JDWP)")
    } else if starts_with(&["-agentlib:", "-agentpath:", "-Xrun"]) {
        Some("native agents (JVMTI)")
    } else if starts_with(&["-Xbootclasspath"]) {
        Some("changes to the boot class path other than -Xbootclasspath/a:<path>")
    } else if starts_with(&["-XX:Flags=", "-XX:VMOptionsFile="]) {
        Some("option files other than @<file>")
    } else {
        refusable(option).filter(|(_, is_default)| !is_default).map(|(feature, _)| feature)
    }
}
