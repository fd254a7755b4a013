//! An option that changes what a program does has the effect that it has on HotSpot.

pub mod support;

use std::path::PathBuf;
use std::process::Command;

use support::folder::Folder;
use support::process::{self, Outcome};
use support::program::Program;
use support::{compile, jdks};
use vm::Jdk;

const PROBE: &str = r#"
import java.lang.ref.WeakReference;
import java.util.*;

public class Probe {
    static int depthOfTrace(int frames) {
        return frames == 0 ? new Error().getStackTrace().length : depthOfTrace(frames - 1);
    }

    static boolean isShared(int number) {
        Integer first = number, second = number;
        return first == second;
    }

    static Object exhaust(Runnable allocation) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        try {
            allocation.run();
            return "there was room";
        } catch (OutOfMemoryError e) {
            return "caught";
        }
    }

    static byte[] litter;

    /** Whether the process stays small while it drops gigabytes outside the heap, at first with no other garbage. */
    static boolean churn(int count, Runnable allocation) throws Exception {
        for (int i = 0; i < count; i++) {
            allocation.run();
            litter = new byte[i < count / 2 ? 0 : 500_000];
        }
        String status = java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/status"));
        return Long.parseLong(status.split("VmHWM:")[1].split("kB")[0].trim()) < 700_000;
    }

    static Object answer(String question) throws Exception {
        return switch (question) {
            case "heap" -> Runtime.getRuntime().maxMemory() >> 20;
            case "initial" -> Runtime.getRuntime().totalMemory() >= 100 << 20;
            case "boxes" -> {
                int shared = 0;
                for (int i = 0; i < 200_000; i++) shared += isShared(i % 4000) ? 1 : 0;
                yield shared;
            }
            case "trace" -> depthOfTrace(1500);
            case "gc" -> {
                var weak = new WeakReference<>(new Object());
                System.gc();
                yield weak.get() == null;
            }
            case "unloading" -> {
                Class.forName("Probe", false, new java.net.URLClassLoader(new java.net.URL[] {
                    Probe.class.getProtectionDomain().getCodeSource().getLocation()}, null));
                System.gc();
                yield java.lang.management.ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 0;
            }
            case "signal" -> {
                try {
                    yield sun.misc.Signal.handle(new sun.misc.Signal("TERM"), signal -> {}) != null;
                } catch (IllegalArgumentException e) {
                    yield e.getMessage();
                }
            }
            case "fill" -> exhaust(() -> { for (List<Object> all = new ArrayList<>(); ; ) all.add(new int[50_000]); });
            case "huge" -> exhaust(() -> Arrays.fill(new byte[Integer.MAX_VALUE], (byte) 1));
            case "direct" -> exhaust(() -> java.nio.ByteBuffer.allocateDirect(100 << 20));
            case "buffers" -> churn(8000, () -> java.nio.ByteBuffer.allocateDirect(256 << 10));
            case "deflaters" -> churn(12_000, java.util.zip.Deflater::new);
            case "soft" -> {
                var unused = new java.lang.ref.SoftReference<>(new int[10]);
                var used = new java.lang.ref.SoftReference<>(new int[10]);
                List<Object> all = new ArrayList<>();
                for (int i = 0; i < 1000 && !unused.refersTo(null); i++) {
                    // Half of the heap stays live, and the rest dies old.
                    all.add(new byte[2 << 20]);
                    if (all.size() > 32) all.remove(0);
                    used.get();
                    Thread.sleep(1);
                }
                yield unused.refersTo(null) + " " + used.refersTo(null);
            }
            case "classes" -> java.time.LocalDate.of(2020, 2, 28).plusDays(2) + " " + Arrays.hashCode(
                    Object.class.getResourceAsStream("/java/util/Formatter.class").readAllBytes());
            default -> System.getProperty(question);
        };
    }

    public static void main(String[] args) throws Exception {
        for (String question : args) System.out.println(question + " " + answer(question));
    }
}"#;

struct Probe {
    folder: Folder,
    classes: PathBuf,
}

impl Probe {
    fn new() -> Probe {
        let folder = Folder::new();
        let classes = compile::classes(&jdks::all()[0], &Program::at(&folder.write("Probe.java", PROBE)));
        Probe { folder, classes }
    }

    /// `line` holds options, `Probe` and its questions.
    fn run(&self, mut vm: Command, line: &str) -> Outcome {
        vm.current_dir(self.folder.path()).arg("-cp").arg(&self.classes);
        process::run(vm.args(shlex::split(line).unwrap()))
    }

    #[track_caller]
    fn assert_as_on_hotspot(&self, jdk: &Jdk, line: &str, variables: &[(&str, &str)]) {
        let [ours, hotspots] = [process::stacklift(jdk), process::hotspot(jdk)].map(|mut vm| {
            vm.envs(variables.iter().copied());
            // With this collector, the maximum that a program sees is the heap's size.
            self.run(vm, &format!("-XX:+UseG1GC {line}"))
        });
        assert!(!hotspots.stdout.is_empty(), "{line}: {hotspots}");
        assert_eq!((&ours.stdout, &ours.ending), (&hotspots.stdout, &hotspots.ending), "{line}: {ours}");
    }
}

#[test]
fn the_heap_is_a_share_of_the_memory() {
    let probe = Probe::new();
    for options in [
        "-XX:MaxRAM=64m",
        "-XX:MaxRAM=300m",
        "-XX:MaxRAM=2g",
        "-XX:MaxRAM=1g -XX:MaxRAMPercentage=62.5",
        "-XX:MaxRAM=100m -XX:MaxRAMPercentage=10 -XX:MinRAMPercentage=80",
        "-XX:MaxRAM=1g -XX:MaxRAMPercentage=90 -Xmx40m",
        "-XX:MaxRAM=4g -XX:ErgoHeapSizeLimit=200m",
        "-XX:MaxRAM=1g -XX:InitialRAMPercentage=20",
    ] {
        probe.assert_as_on_hotspot(jdks::newest(), &format!("{options} Probe heap initial"), &[]);
    }
}

#[test]
fn dead_memory_outside_the_heap_and_unused_soft_references_do_not_pile_up() {
    let probe = Probe::new();
    let run = |line| probe.run(process::stacklift(jdks::newest()), line);
    assert_eq!(run("-Xmx4g Probe buffers deflaters").success(), "buffers true\ndeflaters true\n");
    assert_eq!(run("-Xmx128m Probe soft").success(), "soft true false\n");
}

#[test]
fn collections_are_logged_to_a_file_that_rotates() {
    let probe = Probe::new();
    let run = |options| probe.run(process::stacklift(jdks::newest()), &format!("{options} Probe gc gc"));
    let read = |name| std::fs::read_to_string(probe.folder.path().join(name)).unwrap();
    assert_eq!(run("-Xloggc:gc.log").success(), "gc true\ngc true\n");
    let first = read("gc.log");
    assert_eq!(first.matches("s][info][gc] GC(").count(), first.lines().count(), "{first}");
    assert_eq!(first.matches(") Pause Full (System.gc()) ").count(), 2, "{first}");

    run("-Xlog:gc*:file=gc.log:tags:filesize=1,filecount=3").success();
    assert_eq!((read("gc.log.0"), read("gc.log")), (first, String::new()));
    assert!(read("gc.log.1").starts_with("[gc,phases] GC(0) "), "{}", read("gc.log.1"));

    let outcome = run("-Xlog:gc:file=missing/gc.log");
    assert!(outcome.to_string().contains("could not open the log file missing/gc.log: No such file"), "{outcome}");
}

#[test]
fn boxes_traces_collections_and_signals_follow_their_options() {
    let probe = Probe::new();
    for jdk in jdks::all() {
        for options in [
            "-XX:AutoBoxCacheMax=3000 -XX:MaxJavaStackTraceDepth=7 -XX:+DisableExplicitGC -Xrs",
            "-XX:AutoBoxCacheMax=5 -XX:MaxJavaStackTraceDepth=0",
            "-XX:AutoBoxCacheMax=500 -Djava.lang.Integer.IntegerCache.high=2000 -XX:-StackTraceInThrowable",
            "",
        ] {
            probe.assert_as_on_hotspot(jdk, &format!("{options} Probe boxes trace gc signal"), &[]);
        }
    }
}

#[test]
fn unloading_can_be_watched_and_turned_off() {
    let probe = Probe::new();
    for option in ["", "-Xnoclassgc", "-XX:-ClassUnloading"] {
        probe.assert_as_on_hotspot(jdks::newest(), &format!("{option} Probe unloading"), &[]);
    }
    let log = probe.run(process::stacklift(jdks::newest()), "-verbose:class Probe unloading");
    assert!(log.success().contains("[info][class,unload] unloading class Probe\n"), "{log}");
}

#[test]
fn a_full_heap_can_end_the_run_or_start_a_command() {
    let probe = Probe::new();
    for question in ["fill", "huge", "direct"] {
        let line = format!("-Xmx32m -XX:+ExitOnOutOfMemoryError Probe heap {question}");
        probe.assert_as_on_hotspot(jdks::newest(), &line, &[]);
    }
    let line = "-Xmx32m '-XX:OnOutOfMemoryError=echo one >> log; test %p = $PPID && echo two >> log' Probe fill huge";
    assert!(probe.run(process::stacklift(jdks::newest()), line).success().contains("huge caught"));
    assert_eq!(std::fs::read_to_string(probe.folder.path().join("log")).unwrap(), "one\ntwo\n");
    let crash = probe.run(process::stacklift(jdks::newest()), "-Xmx32m -XX:+CrashOnOutOfMemoryError Probe fill");
    assert!(crash.ending.contains("SIGABRT") && crash.stdout.starts_with("Aborting due to"), "{crash}");
}

#[test]
fn a_linked_image_may_be_compressed_and_store_options() {
    let probe = Probe::new();
    for level in ["1", "2"] {
        let options = "--add-options=-Dstored=image -Dtool=image -Dlast=image -Xmx48m";
        let mut jlink = process::isolated(jdks::newest().tool("jlink"));
        jlink.args(["-J-XX:TieredStopAtLevel=1", "--add-modules=java.base", "--compress", level, options]);
        process::run(jlink.arg("--output").arg(probe.folder.path().join(level))).success();
        let image = Jdk::at(probe.folder.path().join(level)).unwrap();
        let cache = probe.folder.path().join("cache");
        let variables = [
            ("JAVA_TOOL_OPTIONS", "-Dtool=variable"),
            ("_JAVA_OPTIONS", "-Dlast=variable"),
            ("XDG_CACHE_HOME", cache.to_str().unwrap()),
        ];
        probe.assert_as_on_hotspot(&image, "-Dlast=typed Probe stored tool last heap classes", &variables);
    }
}
