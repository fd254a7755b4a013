//! The start-up snapshot gives a run nothing of the run that made it, and no state of the cache gives a wrong result.

pub mod support;

use std::fs;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks, process};
use vm::Jdk;

const SURROUNDINGS: &str = r#"
import java.util.*;
public class Surroundings {
    public static void main(String[] args) {
        for (String key : List.of("user.dir", "java.class.path", "native.encoding", "who")) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(new java.io.File("x").getAbsolutePath() + " " + System.getenv("WHO") + "é".getBytes().length);
        System.out.println(Locale.getDefault() + " " + TimeZone.getDefault().getID() + String.format(" %,.2f", 1234.5));
        System.out.println(Runtime.getRuntime().availableProcessors() + " " + Runtime.getRuntime().maxMemory() / 200_000_000);
        System.out.println(HashMap.class.desiredAssertionStatus() + " " + Surroundings.class.desiredAssertionStatus());
        System.out.println((Integer.valueOf(1000) == Integer.valueOf(1000)) + " " + ("text" == new String("text").intern()));
        System.out.println(String.class.getModule().isOpen("java.lang", Surroundings.class.getModule()));
        System.out.println(ModuleLayer.boot().findModule("java.sql").get().getClassLoader().getName());
        System.out.println(Object.class.getModule().getDescriptor().requires().size() + " " + Thread.currentThread().getName());
    }
}"#;

const ORDER: &str = r#"
public class Order {
    public static void main(String[] args) {
        System.out.println(java.util.Set.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9).toString() + new java.util.Random().nextLong());
    }
}"#;

struct Setting {
    folder: Folder,
    classes: PathBuf,
    main: &'static str,
}

impl Setting {
    fn new(main: &'static str, source: &str) -> Setting {
        let folder = Folder::new();
        let classes = compile::classes(&jdks::all()[0], &Program::at(&folder.write(&format!("{main}.java"), source)));
        Setting { folder, classes, main }
    }

    fn snapshots(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.folder.path().join("cache/stacklift/snapshots")).into_iter().flatten();
        files.map(|file| file.unwrap().path()).filter(|file| file.extension().is_none()).collect()
    }

    fn launch(&self, mut vm: Command, flags: &str) -> Command {
        vm.current_dir(self.folder.path()).env("XDG_CACHE_HOME", self.folder.path().join("cache"));
        vm.args(flags.split_whitespace()).arg("-cp").arg(&self.classes).arg(self.main);
        vm
    }

    fn stacklift(&self, flags: &str) -> Command {
        self.launch(process::stacklift(jdks::newest()), flags)
    }

    #[track_caller]
    fn output(&self, flags: &str) -> String {
        process::run(&mut self.stacklift(flags)).success().into()
    }
}

fn agrees_with_hotspot(setting: &Setting, jdk: &Jdk, flags: &str, variables: &[(&str, &str)]) {
    let run = |vm, share| process::run(setting.launch(vm, &format!("{share} {flags}")).envs(variables.iter().copied()));
    assert_eq!(
        run(process::stacklift(jdk), "-Xshare:on").success(),
        run(process::hotspot(jdk), "").success(),
        "{flags}"
    );
}

#[test]
fn a_run_takes_nothing_from_the_one_that_made_the_snapshot() {
    let setting = Setting::new("Surroundings", SURROUNDINGS);
    for jdk in jdks::all() {
        let first = "-Dwho=first -Dfile.encoding=ISO-8859-1 -Duser.language=de -Duser.country=DE -Xmx700m -XX:ActiveProcessorCount=7 -esa -ea";
        agrees_with_hotspot(&setting, jdk, first, &[("WHO", "first"), ("TZ", "Asia/Tokyo")]);
        agrees_with_hotspot(&setting, jdk, "-Xmx300m -XX:ActiveProcessorCount=1", &[]);
        agrees_with_hotspot(
            &setting,
            jdk,
            "-Xmx16m -Duser.language=fr -Djava.lang.Integer.IntegerCache.high=2000",
            &[],
        );
        agrees_with_hotspot(
            &setting,
            jdk,
            "-Xmx300m --add-opens java.base/java.lang=ALL-UNNAMED",
            &[("TZ", "Europe/Oslo")],
        );
    }
    assert_eq!(setting.snapshots().len(), jdks::all().len());
}

#[test]
fn random_seeds_are_drawn_in_each_run() {
    let setting = Setting::new("Order", ORDER);
    let outputs: Vec<String> = (0..12).map(|_| setting.output("-Xshare:on")).collect();
    let (orders, numbers): (Vec<_>, Vec<_>) = outputs.iter().filter_map(|output| output.split_once(']')).unzip();
    assert!(orders.iter().any(|order| *order != orders[0]), "{orders:?}");
    assert_ne!(numbers[0], numbers[1]);
}

#[test]
fn a_damaged_or_foreign_file_is_replaced() {
    let setting = Setting::new("Surroundings", SURROUNDINGS);
    let expected = setting.output("-Xshare:off");
    assert_eq!(setting.snapshots(), [] as [PathBuf; 0]);
    assert_eq!(setting.output(""), expected);
    let file = &setting.snapshots()[0];
    let whole = fs::read(file).unwrap();
    let of_another_build = [&whole[..8], &[!whole[8]], &whole[9..]].concat();
    for damaged in [&whole[..whole.len() - 1], &[], b"not a snapshot", &of_another_build] {
        fs::write(file, damaged).unwrap();
        assert_eq!(setting.output("-Xshare:on"), expected);
        assert_eq!(fs::read(file).unwrap()[..24], whole[..24]);
    }
}

const ENDINGS: &str = r#"
public class Endings {
    public static void main(String[] args) throws Exception {
        switch (System.getProperty("ending", "")) {
            case "exit" -> System.exit(4);
            case "throw" -> throw new Error();
            case "thread" -> new Thread(() -> { throw new Error(); }).start();
            case "SEGV", "KILL", "ABRT" -> {
                String command = "kill -" + System.getProperty("ending") + " " + ProcessHandle.current().pid();
                new ProcessBuilder("sh", "-c", command).start().waitFor();
                // Another thread may be handling the signal, and this one must not end the run first.
                Thread.sleep(60_000);
            }
            default -> System.out.println("well");
        }
    }
}"#;

/// Changes a byte that no run reads, as a failing disk would: the file keeps its date.
fn rot(file: &Path) {
    let file = fs::File::options().write(true).open(file).unwrap();
    let date = file.metadata().unwrap().modified().unwrap();
    file.write_all_at(&[1], 5000).and_then(|()| file.set_modified(date)).unwrap();
}

#[test]
fn damage_is_found_when_a_run_ends_badly_and_not_before() {
    let setting = Setting::new("Endings", ENDINGS);
    let complains = |flags: &str| process::run(&mut setting.stacklift(flags)).stderr.contains("is damaged");
    assert!(!complains("-Dending=exit") && !complains("-Dending=KILL") && !complains(""));
    for ending in ["exit", "throw", "thread", "SEGV", "KILL", "ABRT"] {
        rot(&setting.snapshots()[0]);
        assert!(!complains(""), "a run that goes well reads all of the file");
        let has_no_last_word = matches!(ending, "KILL" | "ABRT");
        assert_eq!(complains(&format!("-Dending={ending}")), !has_no_last_word, "{ending}");
        assert_eq!(complains("-Xshare:on"), has_no_last_word, "{ending}");
        assert_eq!(fs::read(&setting.snapshots()[0]).unwrap()[5000], 0, "{ending}");
    }
}

#[test]
fn a_file_that_has_been_written_to_is_checked_before_it_is_used() {
    let setting = Setting::new("Endings", ENDINGS);
    setting.output("");
    let file = &setting.snapshots()[0];
    let mut bytes = fs::read(file).unwrap();
    for is_damaged in [false, true] {
        bytes[1 << 16..1 << 20].iter_mut().filter(|_| is_damaged).for_each(|byte| *byte = 0);
        fs::write(file, &bytes).unwrap();
        let outcome = process::run(&mut setting.stacklift("-Xshare:on"));
        assert_eq!((outcome.success(), outcome.stderr.contains("is damaged")), ("well\n", is_damaged));
    }
}

#[test]
fn ten_first_runs_at_once_make_one_snapshot() {
    let setting = Setting::new("Surroundings", SURROUNDINGS);
    let expected = setting.output("-Xshare:off");
    std::thread::scope(|scope| {
        (0..10).for_each(|_| _ = scope.spawn(|| assert_eq!(setting.output("-Xshare:on"), expected)))
    });
    assert_eq!(setting.snapshots().len(), 1);
}

#[test]
fn a_cache_that_cannot_be_written_or_trusted_is_done_without() {
    let setting = Setting::new("Surroundings", SURROUNDINGS);
    let expected = setting.output("-Xshare:off");

    // A limit on the size of files stands in for a full disk.
    let (plain, mut limited) = (setting.stacklift(""), process::isolated("sh"));
    limited.args(["-c", "ulimit -f 100; exec \"$@\"", "sh"]).arg(plain.get_program()).args(plain.get_args());
    limited.envs(plain.get_envs().filter_map(|(key, value)| Some((key, value?)))).current_dir(setting.folder.path());
    assert_eq!(process::run(&mut limited).success(), expected);
    assert_eq!(setting.snapshots(), [] as [PathBuf; 0]);

    fs::set_permissions(setting.folder.path().join("cache/stacklift"), fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(setting.output(""), expected);
    assert_eq!(setting.snapshots(), [] as [PathBuf; 0]);
    let refusal = process::run(&mut setting.stacklift("-Xshare:on"));
    assert!(refusal.exit_code() == Some(1) && refusal.stderr.contains("only this user can write"), "{refusal}");

    let under_a_file = setting.folder.write("file", "").join("cache");
    assert_eq!(process::run(setting.stacklift("").env("XDG_CACHE_HOME", under_a_file)).success(), expected);
}

#[test]
fn the_cache_command_shows_and_clears_the_snapshots() {
    let setting = Setting::new("Order", ORDER);
    let cache =
        |line| process::run(setting.folder.command(line).env("XDG_CACHE_HOME", setting.folder.path().join("cache")));
    setting.output("");
    assert!(cache("cache").success().contains("snapshots"));
    assert_eq!(setting.snapshots().len(), 1);
    cache("cache clear").success();
    assert!(setting.snapshots().is_empty() && !cache("cache").success().contains("snapshots"));
    assert_eq!(cache("cache wipe").exit_code(), Some(1));
}
