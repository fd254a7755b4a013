//! Classes come from the archive of an earlier run only while that gives what loading them afresh would.

pub mod support;

use std::fs::{self, File};
use std::time::{Duration, Instant};

use support::folder::Folder;
use support::{jdks, process};

/// Enough classes for a run to leave a recipe.
const FILLERS: usize = 110;

/// Each argument is a loader: a list of the classes that it defines itself, from `lib`. Its parent is the one before.
const MAIN: &str = r#"import java.lang.ref.*;
import java.nio.file.*;
import java.util.*;
public class Main extends ClassLoader {
    List<String> own;
    Main(ClassLoader parent, String own) { super(parent); this.own = List.of(own.split(",")); }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!own.contains(name)) return super.loadClass(name, resolve);
        if (findLoadedClass(name) != null) return findLoadedClass(name);
        System.out.println("loading " + name);
        try {
            byte[] bytes = Files.readAllBytes(Path.of("lib", name + ".class"));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (java.io.IOException missing) {
            throw new ClassNotFoundException(name);
        }
    }

    static Reference<Object> use(String[] loaders) throws Exception {
        ClassLoader loader = getSystemClassLoader();
        for (String own : loaders) loader = new Main(loader, own);
        try {
            System.out.println(loader.loadClass("Subject").getConstructor().newInstance());
        } catch (LinkageError error) {
            System.out.println(error.getClass().getName());
        }
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        for (int number = 0; number < 110; number++) Class.forName("Filler" + number);
        if (Boolean.getBoolean("unload")) {
            Reference<Object> first = use(args);
            for (int round = 0; round < 20 && !first.refersTo(null); round++) System.gc();
            System.out.println("unloaded: " + first.refersTo(null));
        }
        use(args);
    }
}"#;

const BASE: (&str, &str) =
    ("Base", "public class Base { int size = 1; int hook() { return 1; } int ask() { return hook(); } }");
const SUBJECT: (&str, &str) = (
    "Subject",
    r#"public class Subject extends Base {
        static final java.util.List<Subject> ALL = new java.util.ArrayList<>();
        long own = 70;
        public Subject() { ALL.add(this); }
        int hook() { return 2; }
        public String toString() {
            java.util.function.Supplier<String> text = () -> "version one " + own + " " + ALL.size();
            System.gc();
            return text.get() + " " + Base.tell(this);
        }
    }"#,
);

fn base(members: &str) -> (&'static str, String) {
    let tell = "public static String tell(Base it) { return it.size + \" \" + it.ask(); }";
    (BASE.0, BASE.1.replacen('{', &format!("{{ {members} {tell}"), 1))
}

struct Project(Folder);

impl Project {
    fn new() -> Project {
        let project = Project(Folder::new());
        let fillers: String = (0..FILLERS).map(|number| format!("class Filler{number} {{}}\n")).collect();
        project.compile("app", &[("Main", format!("{MAIN}\n{fillers}"))]);
        project.compile("lib", &[base(""), (SUBJECT.0, SUBJECT.1.into())]);
        project
    }

    fn compile(&self, folder: &str, sources: &[(&str, String)]) {
        sources.iter().for_each(|(name, text)| _ = self.0.write(&format!("{name}.java"), text));
        let files: String = sources.iter().map(|(name, _)| format!(" {name}.java")).collect();
        self.0.tool(&format!(
            "javac -J-XX:TieredStopAtLevel=1 -implicit:none -sourcepath none -cp lib -d {folder}{files}"
        ));
    }

    fn pack(&self, jar: &str, folder: &str) {
        self.0.tool(&format!("jar -J-XX:TieredStopAtLevel=1 cf {jar} -C {folder} ."));
    }

    fn cached(&self, kind: &str) -> Vec<std::path::PathBuf> {
        let files = fs::read_dir(self.0.path().join("cache/stacklift").join(kind)).into_iter().flatten();
        files.map(|file| file.unwrap().path()).filter(|file| !file.to_string_lossy().contains("/.tmp")).collect()
    }

    /// Returns what is printed, and how many classes came from the archive.
    fn run_alone(&self, line: &str) -> (String, usize) {
        let mut command = self.0.command(&format!("--stats {line}"));
        let outcome = process::run(command.env("XDG_CACHE_HOME", self.0.path().join("cache")));
        let (before, _) = outcome.stderr.split_once(" from the archive").unwrap();
        (outcome.stdout, before.rsplit(' ').next().unwrap().parse().unwrap())
    }

    /// Checks all that is loaded and printed against HotSpot. Returns the last line, and the classes from the archive.
    #[track_caller]
    fn run(&self, line: &str) -> (String, usize) {
        let mut hotspot = process::hotspot(jdks::newest());
        let expected = process::run(hotspot.current_dir(self.0.path()).args(line.split_whitespace()));
        let (output, adopted) = self.run_alone(line);
        assert_eq!(output, expected.success());
        (output.lines().last().unwrap().into(), adopted)
    }

    /// Runs the program until at least this many classes come from the archive, and returns how many do.
    #[track_caller]
    fn warm_up(&self, line: &str, least: usize) -> usize {
        let deadline = Instant::now() + Duration::from_secs(120);
        while self.run_alone(line).1 < least {
            assert!(Instant::now() < deadline, "no archive has been made");
            std::thread::sleep(Duration::from_millis(50));
        }
        self.run(line).1
    }
}

#[test]
fn a_class_whose_superclass_has_changed_is_laid_out_again() {
    let (project, line) = (Project::new(), "-cp app Main Base,Subject");
    let all = project.warm_up(line, FILLERS);
    project.compile("lib", &[base("long first = 5, second = 6; public int added() { return 0; }")]);
    let (last, adopted) = project.run(line);
    assert!(last == "version one 70 1 1 2" && (FILLERS..=all - 2).contains(&adopted), "{last}, {adopted} of {all}");
    project.compile("lib", &[(BASE.0, base("").1.replace("int hook", "final int hook"))]);
    assert_eq!(project.run(line).0, "java.lang.IncompatibleClassChangeError");
    fs::remove_file(project.0.path().join("lib/Base.class")).unwrap();
    assert_eq!(project.run(line).0, "java.lang.NoClassDefFoundError");
}

#[test]
fn a_package_private_method_is_overridden_only_within_one_loader() {
    for (first, second) in [("Base,Subject", "Base Subject"), ("Base Subject", "Base,Subject")] {
        let project = Project::new();
        project.warm_up(&format!("-cp app Main {first}"), FILLERS);
        for loaders in [second, first] {
            let hook = if loaders.contains(',') { 2 } else { 1 };
            assert_eq!(project.run(&format!("-cp app Main {loaders}")).0, format!("version one 70 1 1 {hook}"));
        }
    }
}

#[test]
fn an_archived_class_is_unloaded_and_a_second_loader_gets_its_own() {
    let (project, line) = (Project::new(), "-Dunload=true -cp app Main Base,Subject");
    assert!(project.warm_up(line, FILLERS) >= FILLERS + 3);
    assert!(project.run_alone(line).0.contains("unloaded: true"));
}

#[test]
fn a_jar_edited_with_the_same_size_and_date_and_a_class_that_shadows_it() {
    let (project, line) = (Project::new(), "-cp early:app.jar:lib.jar Main");
    project.pack("app.jar", "app");
    project.pack("lib.jar", "lib");
    project.warm_up(line, FILLERS);
    let jar = project.0.path().join("lib.jar");
    let before = fs::metadata(&jar).unwrap();
    project.compile("lib", &[(SUBJECT.0, SUBJECT.1.replace("= 70", "= 71"))]);
    project.pack("lib.jar", "lib");
    // A zip file may end with padding.
    let file = File::options().write(true).open(&jar).unwrap();
    file.set_len(before.len().max(file.metadata().unwrap().len())).unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(project.run(line).0, "version one 71 1 1 2");
    project.compile("early", &[(SUBJECT.0, SUBJECT.1.replace("one", "two"))]);
    assert_eq!(project.run(line).0, "version two 70 1 1 2");
}

#[test]
fn a_class_that_was_archived_unverified_is_verified() {
    let project = Project::new();
    let file = project.0.path().join("lib/Subject.class");
    let mut bytes = fs::read(&file).unwrap();
    // `iconst_2; ireturn` becomes `aconst_null; ireturn`.
    let start = bytes.windows(2).position(|window| window == b"\x05\xac").unwrap();
    bytes[start] = 1;
    fs::write(&file, bytes).unwrap();
    let deadline = Instant::now() + Duration::from_secs(120);
    while project.run_alone("-Xverify:none -cp app Main Base,Subject").1 < FILLERS {
        assert!(Instant::now() < deadline, "no archive has been made");
    }
    assert_eq!(project.run("-cp app Main Base,Subject").0, "java.lang.VerifyError");
}

#[test]
fn an_archived_entry_of_a_jar_is_read_in_pieces_of_any_size() {
    let project = Project::new();
    let pieces = r#"import java.io.*;
        public class Pieces {
            public static void main(String[] args) throws Exception {
                for (int number = 0; number < 110; number++) Class.forName("Filler" + number);
                var jar = new java.util.zip.ZipFile("app.jar");
                for (int piece : new int[] {1, 7, 1024, 9000}) {
                    InputStream entry = jar.getInputStream(jar.getEntry("Pieces.class"));
                    long hash = entry.skip(piece / 2);
                    byte[] part = new byte[piece];
                    for (int count; (count = entry.read(part)) >= 0; ) {
                        hash = hash * 31 + count + entry.available() + java.util.Arrays.hashCode(part);
                        if (hash % 1000 == 0) break;
                    }
                    System.out.println(hash + " " + entry.read() + " " + entry.read(part, 0, 0));
                    entry.close();
                }
            }
        }"#;
    project.compile("app", &[("Pieces", pieces.into())]);
    project.pack("app.jar", "app");
    assert!(project.warm_up("-cp app.jar Pieces", FILLERS) > FILLERS);
}

#[test]
fn damaged_files_are_made_again() {
    let (project, line) = (Project::new(), "-cp app Main Base,Subject");
    let damage = |kind| {
        let file = project.cached(kind).pop().unwrap();
        let mut bytes = fs::read(&file).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(&file, bytes).unwrap();
    };
    project.run_alone(line);
    damage("recipes");
    project.warm_up(line, FILLERS);
    damage("archives");
    assert_eq!(project.run(line), ("version one 70 1 1 2".into(), 0));
    project.warm_up(line, FILLERS);
}
