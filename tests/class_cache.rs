//! A class that an earlier run verified is not verified again, unless something that this rested on has changed.

pub mod support;

use std::fs::{self, File};

use support::folder::Folder;
use support::{jdks, process};

/// Loads the classes of `lib` through a loader that names each. The empty ones come first, because the cache is not
/// opened for a program of a few classes.
const MAIN: &str = r#"import java.nio.file.*;
public class Main extends ClassLoader {
    static class A {} static class B {} static class C {} static class D {} static class E {} static class F {}
    static class G {} static class H {} static class I {} static class J {} static class K {} static class L {}
    static class M {} static class N {} static class O {} static class P {} static class Q {} static class R {}

    protected Class<?> findClass(String name) throws ClassNotFoundException {
        System.out.println("loading " + name);
        try {
            byte[] bytes = Files.readAllBytes(Path.of("lib", name.replace('.', '/') + ".class"));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (java.io.IOException missing) {
            throw new ClassNotFoundException(name);
        }
    }

    public static void main(String[] args) throws Exception {
        for (char name = 'A'; name <= 'R'; name++) Class.forName("Main$" + name);
        try {
            Class.forName("Subject", true, new Main());
            System.out.println("linked");
        } catch (LinkageError error) {
            System.out.println(error.getClass().getName());
        }
    }
}"#;

struct Project(Folder);

impl Project {
    /// Runs the program until `Subject`'s verdict is in the cache.
    fn warmed_up(sources: &[(&str, &str)]) -> Project {
        let project = Project(Folder::new());
        project.0.write("Main.java", MAIN);
        project.compile(sources);
        fs::create_dir(project.0.path().join("app")).unwrap();
        for file in fs::read_dir(project.0.path().join("lib")).unwrap().map(Result::unwrap) {
            if file.file_name().to_string_lossy().starts_with("Main") {
                fs::rename(file.path(), project.0.path().join("app").join(file.file_name())).unwrap();
            }
        }
        fs::remove_file(project.0.path().join("Main.java")).unwrap();
        assert_eq!(project.run(), ("linked".into(), 0));
        let (end, reuses) = project.run();
        assert!(end == "linked" && reuses > 12, "{end}, with {reuses} classes from the cache");
        project
    }

    fn compile(&self, sources: &[(&str, &str)]) {
        sources.iter().for_each(|(name, text)| _ = self.0.write(&format!("{name}.java"), text));
        let names =
            sources.iter().map(|(name, _)| *name).chain(self.0.path().join("Main.java").exists().then_some("Main"));
        let files: String = names.map(|name| format!(" {name}.java")).collect();
        self.0.tool(&format!("javac -J-XX:TieredStopAtLevel=1 -implicit:none -sourcepath none -cp lib -d lib{files}"));
    }

    /// Checks all that is loaded and printed against HotSpot. Returns the last line, and how many verdicts were reused.
    #[track_caller]
    fn run(&self) -> (String, usize) {
        let mut hotspot = process::hotspot(jdks::newest());
        let expected = process::run(hotspot.current_dir(self.0.path()).args(["-cp", "app", "Main"]));
        let outcome =
            process::run(self.0.command("--stats -cp app Main").env("XDG_CACHE_HOME", self.0.path().join("cache")));
        assert_eq!(outcome.stdout, expected.success());
        let (before, _) = outcome.stderr.split_once(" verified by an earlier run").unwrap();
        (outcome.stdout.lines().last().unwrap().into(), before.rsplit(' ').next().unwrap().parse().unwrap())
    }
}

const WIDENING: [(&str, &str); 3] = [
    ("Subject", "class Subject { static Base widen(Child child) { return child; } }"),
    ("Base", "class Base {}"),
    ("Child", "class Child extends Base {}"),
];

#[test]
fn a_class_that_is_no_longer_a_subclass_or_is_gone() {
    let project = Project::warmed_up(&WIDENING);
    project.compile(&[("Child", "class Child {}")]);
    assert_eq!(project.run().0, "java.lang.VerifyError");
    // Any object may be passed for an interface, and the verifier then has no need of `Child`.
    project.compile(&[("Base", "interface Base {}")]);
    assert_eq!(project.run().0, "linked");
    fs::remove_file(project.0.path().join("lib/Base.class")).unwrap();
    assert_eq!(project.run().0, "java.lang.NoClassDefFoundError");
}

#[test]
fn a_field_that_has_become_protected_and_a_class_that_has_become_a_superclass() {
    let project = Project::warmed_up(&[
        ("Subject", "class Subject extends p.Parent { int read(p.Parent a, p.Other b) { return a.x + b.y; } }"),
        ("Parent", "package p; public class Parent { public int x; }"),
        ("Other", "package p; public class Other { public int y; }"),
    ]);
    project.compile(&[("Parent", "package p; public class Parent { protected int x; }")]);
    assert_eq!(project.run().0, "java.lang.VerifyError");
    project.compile(&[
        ("Parent", "package p; public class Parent extends Other { public int x; }"),
        ("Other", "package p; public class Other { protected int y; }"),
    ]);
    assert_eq!(project.run().0, "java.lang.VerifyError");
}

#[test]
fn a_class_file_edited_with_the_same_size_and_date() {
    let project = Project::warmed_up(&WIDENING);
    let file = project.0.path().join("lib/Subject.class");
    let (bytes, date) = (fs::read(&file).unwrap(), fs::metadata(&file).unwrap().modified().unwrap());
    let edits: [(&[u8], &[u8], _); 2] =
        [(b"\x2a\xb0", b"\x2a\xac", "java.lang.VerifyError"), (b"widen", b"wi;en", "java.lang.ClassFormatError")];
    for (old, new, error) in edits {
        let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
        fs::write(&file, [&bytes[..start], new, &bytes[start + old.len()..]].concat()).unwrap();
        File::options().write(true).open(&file).unwrap().set_modified(date).unwrap();
        assert_eq!(project.run().0, error);
    }
}

#[test]
fn a_damaged_file_is_made_again() {
    let project = Project::warmed_up(&WIDENING);
    let file = fs::read_dir(project.0.path().join("cache/stacklift/classes")).unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&file, bytes).unwrap();
    assert_eq!(project.run(), ("linked".into(), 0));
    assert_ne!(project.run().1, 0);
}
