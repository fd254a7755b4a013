//! Compiles test programs, each into a folder of its own under `target/` that is named after its contents.
//!
//! Starting javac costs far more than compiling a test, so `CompileAll.java` compiles all that changed in one process.

use std::fs;
use std::path::PathBuf;

use vm::Jdk;

use super::program::{self, Program};
use super::{cache_entry, process, repository};

/// The folder with a program's classes and resources, or javac's errors.
pub type Compiled = Result<PathBuf, String>;

/// The classes of one program, which must compile.
pub fn classes(jdk: &Jdk, program: &Program) -> PathBuf {
    compile_all(jdk, &[program]).remove(0).unwrap_or_else(|errors| panic!("{errors}"))
}

pub fn compile_all(jdk: &Jdk, programs: &[&Program]) -> Vec<Compiled> {
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let staged = |index: usize| scratch.path().join(index.to_string());
    let mut folders = Vec::new();
    let mut jobs = String::new();
    for (index, program) in programs.iter().enumerate() {
        let mut arguments = javac_options(jdk, program);
        folders.push(cache_entry("classes", (jdk.identity(), &arguments, &program.files)));
        if folders[index].exists() {
            continue;
        }
        for (file, contents) in &program.files {
            if program::is_source(file) {
                arguments.push(program.folder.join(file).display().to_string());
            } else {
                vm::cache_dir::write_atomically(&staged(index).join(file), contents).unwrap();
            }
        }
        jobs += &format!("{}\t{}\n", staged(index).display(), arguments.join("\t"));
    }
    if !jobs.is_empty() {
        let mut java = process::hotspot(jdk);
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
        process::run_with_input(java.arg(repository().join("tests/support/CompileAll.java")), &jobs).success();
    }
    let publish = |(index, folder): (usize, PathBuf)| {
        if let Ok(errors) = fs::read_to_string(staged(index).with_extension("errors")) {
            return Err(errors);
        }
        // Renaming fails when the classes are there already, from this test process or another.
        let renamed = fs::create_dir_all(folder.parent().unwrap()).and_then(|()| fs::rename(staged(index), &folder));
        assert!(folder.exists(), "cannot create {}: {renamed:?}", folder.display());
        Ok(folder)
    };
    folders.into_iter().enumerate().map(publish).collect()
}

/// The program's own options, and those of its VM flags that javac needs too.
fn javac_options(jdk: &Jdk, program: &Program) -> Vec<String> {
    let mut options = program.javac_flags.clone();
    let mut flags = program.vm_flags.iter().cloned();
    while let Some(flag) = flags.next() {
        if flag == "--enable-preview" {
            options.extend([flag, format!("--source={}", jdk.feature_version())]);
        } else if flag.starts_with("--add-exports") || flag.starts_with("--add-modules") {
            options.push(if flag.contains('=') {
                flag
            } else {
                format!("{flag}={}", flags.next().unwrap_or_default())
            });
        }
    }
    options
}
