//! Running a source file: the JDK's javac compiles it, and the classes are cached by content.

mod assembly;
mod cache;
mod file;
mod inputs;
mod javac;
mod outline;
#[cfg(test)]
mod tests;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;
use vm::CacheDir;

pub use self::assembly::{assemble, is_assembly};
pub use self::cache::Classes;
use self::cache::SourceCache;
use self::file::SourceFile;
pub use self::javac::Compiler;
use crate::class_file;
use crate::error::{Error, FileContext};

/// The classes of a source file, and the folder in which its package tree starts.
pub fn compile(file: &Path, compiler: &Compiler, cache: Option<&CacheDir>) -> Result<(Classes, PathBuf), Error> {
    let source = SourceFile::read(file)?;
    Ok((find_or_compile(&source, compiler, cache.map(SourceCache::new).as_ref())?, source.root))
}

fn find_or_compile(source: &SourceFile, compiler: &Compiler, cache: Option<&SourceCache>) -> Result<Classes, Error> {
    let key = compiler.key(source);
    if let Some(classes) = cache.and_then(|cache| cache.find(&key, source)) {
        return Ok(classes);
    }
    let (cache, scratch) = scratch(cache)?;
    let started = last_change(scratch.path());
    let folder = scratch.path().join("classes");
    let inputs = compiler.compile(source, scratch.path(), &folder)?;
    restore_file_name(source, &folder)?;
    let main_class = choose_main_class(source, &folder)?;
    let fresh = Classes::temporary(scratch, folder, main_class);

    // If a file was saved while javac ran, the classes may come from its older text.
    let survey =
        inputs::survey(source, &inputs).filter(|survey| survey.files.iter().all(|file| last_change(file) <= started));
    Ok(match cache.zip(survey) {
        Some((cache, survey)) => cache.store(&key, &inputs, &survey.fingerprint, fresh),
        None => fresh,
    })
}

/// A folder for fresh classes, and the cache if they can move into it.
fn scratch(cache: Option<&SourceCache>) -> Result<(Option<&SourceCache>, TempDir), Error> {
    Ok(match cache.map(|cache| cache::scratch_in(&cache.folder)) {
        Some(Ok(scratch)) => (cache, scratch),
        _ => (None, cache::scratch_in(&env::temp_dir()).trying_to("create a folder in", &env::temp_dir())?),
    })
}

fn last_change(path: &Path) -> Option<(i64, i64)> {
    fs::metadata(path).ok().map(|file| (file.ctime(), file.ctime_nsec()))
}

/// Makes stack traces name the user's file, where javac saw it under another name.
fn restore_file_name(source: &SourceFile, classes: &Path) -> Result<(), Error> {
    let (compiled_as, _) = source.for_javac();
    if compiled_as == source.file_name() {
        return Ok(());
    }
    let files = fs::read_dir(classes.join(source.outline.package_folder())).into_iter().flatten().flatten();
    for file in files.map(|file| file.path()).filter(|file| file.is_file()) {
        let class = fs::read(&file).trying_to("read", &file)?;
        if let Some(renamed) = class_file::rename_source_file(&class, &compiled_as, &source.file_name()) {
            fs::write(&file, renamed).trying_to("write", &file)?;
        }
    }
    Ok(())
}

/// The first candidate that declares `main`. Failing that, the first one: it may inherit the method.
fn choose_main_class(source: &SourceFile, classes: &Path) -> Result<String, Error> {
    let compiled = source.main_class_candidates().into_iter().filter_map(|name| {
        let class = fs::read(classes.join(name.replace('.', "/") + ".class")).ok()?;
        Some((name, class_file::declares_main(&class)))
    });
    let chosen = compiled.min_by_key(|&(_, declares_main)| !declares_main);
    chosen.map(|(name, _)| name).ok_or_else(|| Error::not_runnable(&source.path, "it declares no class"))
}
