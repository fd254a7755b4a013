//! Compiles real sources with the JDK that the environment names.

use std::ffi::OsString;

use tempfile::TempDir;
use vm::{Jdk, Options};

use super::*;

const MAIN: &str = "public static void main(String[] args) {}";

struct Project {
    folder: TempDir,
    cache: SourceCache,
    jdk: Jdk,
}

impl Project {
    fn new() -> Project {
        let folder = tempfile::tempdir().unwrap();
        let cache = SourceCache::new(&CacheDir::at(folder.path().join("cache")).unwrap());
        Project { folder, cache, jdk: Jdk::discover().unwrap() }
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let file = self.folder.path().join("my: café").join(name);
        vm::cache_dir::write_atomically(&file, text.as_bytes()).unwrap();
        file
    }

    fn compiler(&self, options: Vec<OsString>) -> Compiler<'_> {
        Compiler::new(&self.jdk, self.jdk.tool("java"), &Options::default(), None, options).unwrap()
    }

    fn compile(&self, file: &Path) -> Result<Classes, Error> {
        find_or_compile(&SourceFile::read(file)?, &self.compiler(Vec::new()), Some(&self.cache))
    }

    fn is_cached(&self, file: &Path) -> bool {
        let source = SourceFile::read(file).unwrap();
        self.cache.find(&self.compiler(Vec::new()).key(&source), &source).is_some()
    }
}

#[test]
fn a_change_to_anything_that_javac_read_misses_the_cache() {
    let project = Project::new();
    let main = project.write("app/Main.java", &format!("package app; class Main {{ lib.Tool t; String s; {MAIN} }}"));
    let tool = "\u{FEFF}package lib;\r\npublic class Tool { Part p; }";
    project.write("lib/Tool.java", tool);
    project.write("lib/Part.java", "package lib; class Part {}");
    let classes = project.compile(&main).unwrap();
    assert_eq!(classes.main_class(), "app.Main");
    assert!(classes.folder().join("lib/Part.class").exists());

    project.write("app/Unrelated.java", "broken");
    assert!(project.is_cached(&main));
    project.write("lib/Tool.java", "package lib; public class Tool {}");
    assert!(!project.is_cached(&main));
    project.write("lib/Tool.java", tool);
    assert!(project.is_cached(&main));
    let hides_an_import = project.write("app/String.java", "package app; class String {}");
    assert!(!project.is_cached(&main));
    fs::remove_file(hides_an_import).unwrap();
    project.write("lib/Part.java", "package lib; class Part { int changed; }");
    assert!(!project.is_cached(&main));

    let source = SourceFile::read(&main).unwrap();
    assert_ne!(project.compiler(Vec::new()).key(&source), project.compiler(vec!["-g".into()]).key(&source));
}

#[test]
fn a_new_file_that_hides_a_class_misses_the_cache() {
    let project = Project::new();
    let top = project.folder.path();
    let library = project.write("library/lib/Tool.java", "package lib; public class Tool { Part p; } class Part {}");
    let mut javac = std::process::Command::new(project.jdk.tool("javac"));
    assert!(javac.env("LC_ALL", "C.UTF-8").arg("-d").arg(top.join("late")).arg(library).status().unwrap().success());
    vm::cache_dir::write_atomically(&top.join("manifest"), b"Class-Path: listed/\n").unwrap();
    let mut jar = std::process::Command::new(project.jdk.tool("jar"));
    assert!(jar.current_dir(top).args(["cfm", "first.jar", "manifest", "manifest"]).status().unwrap().success());
    fs::create_dir(top.join("listed")).unwrap();

    let text = "package app; import java.util.*; import other.*; class Main { lib.Tool t; List<?> l; }";
    project.write("other/Present.java", "package other; class Present {}");
    let source = SourceFile::read(&project.write("app/Main.java", text)).unwrap();
    let class_path = env::join_paths(["early", "first.jar", "late"].map(|entry| top.join(entry))).unwrap();
    let compiler = Compiler::new(
        &project.jdk,
        project.jdk.tool("java"),
        &Options { class_path, ..Options::default() },
        None,
        Vec::new(),
    )
    .unwrap();
    find_or_compile(&source, &compiler, Some(&project.cache)).unwrap();
    for (file, hides) in [
        ("early/lib/Tool.class", true),
        ("listed/lib/Tool.class", true),
        ("my: café/lib/Tool.java", true),
        ("late/app/List.class", true),
        ("early/other/List.class", true),
        ("early/lib/Unrelated.class", false),
    ] {
        vm::cache_dir::write_atomically(&top.join(file), b"").unwrap();
        assert_eq!(project.cache.find(&compiler.key(&source), &source).is_none(), hides, "{file}");
        fs::remove_file(top.join(file)).unwrap();
    }
}

#[test]
fn a_script_may_have_any_name_and_several_public_classes() {
    let project = Project::new();
    let text = format!("#!/bin/stacklift --source 17\npublic class First {{ {MAIN} }} public class Second {{}}");
    let classes = project.compile(&project.write("do-it", &text)).unwrap();
    assert_eq!(classes.main_class(), "First");
    let class = fs::read(classes.folder().join("First.class")).unwrap();
    assert!(class_file::rename_source_file(&class, "do-it", "other").is_some());
}

#[test]
fn the_class_named_like_the_file_runs_when_the_first_has_no_main() {
    let project = Project::new();
    let file = project.write("Main.java", &format!("class Helper {{}} class Main {{ {MAIN} }}"));
    assert_eq!(project.compile(&file).unwrap().main_class(), "Main");
}

#[test]
fn a_comment_in_a_windows_code_page_does_no_harm() {
    let project = Project::new();
    let main = project.write("Main.java", "");
    fs::write(&main, b"class Main { Other other; } // caf\xE9").unwrap();
    fs::write(main.with_file_name("Other.java"), b"class Other {} // caf\xE9").unwrap();
    assert!(project.compile(&main).unwrap().folder().join("Other.class").exists());
}

#[test]
fn errors_are_not_cached() {
    let project = Project::new();
    assert!(matches!(project.compile(&project.write("Bad.java", "class Bad {")), Err(Error::CompilationFailed)));
    assert!(matches!(project.compile(&project.write("Empty.java", "")), Err(Error::NotRunnable { .. })));
    assert_eq!(fs::read_dir(&project.cache.folder).unwrap().count(), 0);
}

#[test]
fn without_a_writable_cache_the_classes_last_for_one_run() {
    let mut project = Project::new();
    let file = project.write("Main.java", &format!("class Main {{ {MAIN} }}"));
    project.cache.folder = file.join("below a file");
    let classes = project.compile(&file).unwrap();
    let class = classes.folder().join("Main.class");
    assert!(class.exists());
    drop(classes);
    assert!(!class.exists());
}

#[test]
fn concurrent_runs_share_an_entry_which_is_evicted_only_after_they_end() {
    let mut project = Project::new();
    project.cache.max_bytes = 0;
    let [a, b, c] = ["A", "B", "C"].map(|name| project.write(&format!("{name}.java"), &format!("class {name} {{}}")));
    let running = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| project.compile(&a).unwrap())).map(|run| run.join().unwrap())
    });
    let folder = running[0].folder().to_owned();
    assert_eq!(running[1].folder(), folder);
    project.compile(&b).unwrap();
    assert!(folder.join("A.class").exists());
    drop(running);
    project.compile(&c).unwrap();
    assert!(!folder.exists());
}

#[test]
fn a_damaged_class_is_compiled_again() {
    let project = Project::new();
    let file = project.write("Main.java", &format!("class Main {{ {MAIN} }}"));
    let class = project.compile(&file).unwrap().folder().join("Main.class");
    let bytes = fs::read(&class).unwrap();
    fs::write(&class, &bytes[..100]).unwrap();
    assert_eq!(fs::read(project.compile(&file).unwrap().folder().join("Main.class")).unwrap(), bytes);
}
