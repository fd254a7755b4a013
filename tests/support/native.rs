//! Compiles the C files of test programs, each into a library: `Name.c` becomes `libName.so`.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::program::Program;
use super::{cache_entry, jdks, process};

const OPTIONS: [&str; 8] = ["-std=gnu11", "-O1", "-shared", "-fPIC", "-pthread", "-Wall", "-Wextra", "-Werror"];

/// The folder with a program's libraries, if it has any, for the VM that `command` starts.
pub fn libraries(program: &Program, command: &OsStr) -> Option<PathBuf> {
    let sources: Vec<_> = program.files.iter().filter(|(file, _)| file.extension() == Some("c".as_ref())).collect();
    sources.first()?;
    let is_emulated = env::var_os("STACKLIFT_TEST_EMULATOR").is_some_and(|emulator| emulator == command);
    let compiler = env::var_os("STACKLIFT_TEST_EMULATED_CC").filter(|_| is_emulated).unwrap_or("cc".into());
    let headers = jdks::newest().home().join("include");
    let folder = cache_entry("libraries", (&compiler, OPTIONS, &headers, &sources));
    for (source, _) in sources {
        let library = folder.join(format!("lib{}.so", source.file_stem()?.display()));
        if !library.exists() {
            fs::create_dir_all(&folder).unwrap();
            let staged = tempfile::NamedTempFile::new_in(&folder).unwrap();
            let mut command = Command::new(&compiler);
            command.args(OPTIONS).arg("-I").arg(&headers).arg("-I").arg(headers.join("linux"));
            process::run(command.arg(program.folder.join(source)).arg("-o").arg(staged.path())).success();
            // Another test may have been quicker, and be using its copy.
            _ = staged.persist_noclobber(library);
        }
    }
    Some(folder)
}
