//! The command lines of the study tools, in which a tool's own options mix with `java`'s.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{CommandFactory, FromArgMatches};
use study::{Subject, Tool};
use vm::Entry;

use crate::command_line::{self, Request, Target};
use crate::error::Error;
use crate::launch::Launch;
use crate::{output_files, source};

const TOOLS_EXECUTABLE: &str = "stacklift-study";

/// The `stacklift` command, whether this process is that or the tools' executable.
pub fn launcher() -> io::Result<PathBuf> {
    let own = env::current_exe()?;
    Ok(if own.ends_with(TOOLS_EXECUTABLE) { own.with_file_name("stacklift") } else { own })
}

/// Replaces this process by the tools' executable, which lies beside it. Returns only if that fails.
pub fn hand_over() -> Error {
    let path = env::current_exe().unwrap_or_default().with_file_name(TOOLS_EXECUTABLE);
    let cause = Command::new(&path).args(env::args_os().skip(1)).exec();
    Error::NoTools { path, cause }
}

/// `words` start with the tool's name.
pub fn run(words: Vec<OsString>) -> Result<i32, Error> {
    let (own, java) = split(words)?;
    let matches = Tool::command().get_matches_from(["stacklift".into()].into_iter().chain(own.clone()));
    let tool = Tool::from_arg_matches(&matches).unwrap_or_else(|mistake| mistake.exit());
    with_subject(java, matches.subcommand_name(), |subject| {
        let arguments = subject.program.iter().flat_map(|program| &program.arguments);
        let words = own[1..].iter().chain(&subject.options.vm_arguments).chain(arguments).cloned();
        let words: Vec<_> = words.chain(subject.source_file.clone().map(OsString::from)).collect();
        matches.subcommand().map_or(Ok(()), |(_, options)| output_files::check(options, &words))?;
        Ok(tool.run(subject)?)
    })
}

/// A run that `bench` watches. It stays in the launcher's executable, to which the caches belong. `words` are a file
/// for the findings, and a command line of `java`.
pub fn probe(mut words: impl Iterator<Item = OsString>) -> Result<i32, Error> {
    let file = words.next().unwrap_or_default();
    with_subject(words.collect(), None, |subject| Ok(study::probe(Path::new(&file), subject)?))
}

fn with_subject(
    java: Vec<OsString>,
    name: Option<&str>,
    tool: impl FnOnce(Subject) -> Result<i32, Error>,
) -> Result<i32, Error> {
    let mut invocation = command_line::read(java, |variable| env::var_os(variable))?;
    if invocation.request != Request::Run {
        return Err(Error::Usage("a tool cannot be combined with --version or -help".into()));
    }
    invocation.shows_faults = name == Some("inspect");
    invocation.notes.extend(name.and_then(|name| misplaced_option(name, &invocation.arguments)));
    invocation.notes.iter().for_each(|note| _ = writeln!(io::stderr(), "{note}"));
    // This keeps the names of local variables.
    invocation.javac_options.push("-g".into());
    let has_program = invocation.target.is_some();
    let target = invocation.target.get_or_insert(Target::Entry(Entry::Class(String::new())));
    let source_file =
        if let Target::Source(file) | Target::Assembly(file) = target { Some(file.clone()) } else { None };
    let Launch { options, program, classes: _kept_until_exit } = Launch::prepare(invocation)?;
    tool(Subject { options, program: has_program.then_some(program), source_file })
}

/// A note on the first of the program's arguments that is also an option of the tool.
fn misplaced_option(tool: &str, arguments: &[OsString]) -> Option<String> {
    let tools = Tool::command();
    let options = || tools.find_subcommand(tool).into_iter().flat_map(clap::Command::get_arguments);
    let mut names = arguments.iter().filter_map(|word| word.to_str()?.strip_prefix("--")?.split('=').next());
    let name = names.find(|&name| options().any(|option| option.get_long() == Some(name)))?;
    let before = if tool == "explain" { "--run" } else { "the program" };
    Some(format!(
        "Note: --{name} follows the program, so the program gets it. If it is for {tool}, put it before {before}."
    ))
}

/// The tool's words, and a command line of `java`. Whatever follows the name of a program to run is its arguments.
fn split(words: Vec<OsString>) -> Result<(Vec<OsString>, Vec<OsString>), Error> {
    let (mut words, mut tools) = (words.into_iter(), Tool::command());
    let (mut own, mut java, mut file) = (Vec::from_iter(words.next()), Vec::new(), None);
    tools.build();
    let Some(tool) = own.first().and_then(|name| tools.find_subcommand(name)) else { return Ok((own, java)) };
    let mut runs_program = !matches!(tool.get_name(), "inspect" | "explain");
    while let Some(word) = words.next() {
        let (text, path) = (word.to_string_lossy().into_owned(), Path::new(&word));
        let name =
            text.strip_prefix("--").and_then(|option| option.split('=').next()).or((text == "-h").then_some("help"));
        if let Some(option) = tool.get_arguments().find(|option| name.is_some() && option.get_long() == name) {
            runs_program |= text == "--run";
            own.push(word);
            own.extend((option.get_action().takes_values() && !text.contains('=')).then(|| words.next()).flatten());
        } else if matches!(text.as_str(), "-m" | "--module") || text.starts_with("--module=") {
            java.extend([word].into_iter().chain(words.by_ref()));
        } else if text.starts_with(['-', '@']) {
            match command_line::takes_next_word(&word) {
                // The tool's parser knows what this may have meant.
                None if name.is_some() => own.push(word),
                takes_value => {
                    java.extend([word].into_iter().chain(words.by_ref().take(usize::from(takes_value == Some(true)))))
                }
            }
        } else if tool.get_name() == "bench" && path.is_dir() {
            own.push(word);
        } else if runs_program {
            java.extend([word].into_iter().chain(words.by_ref()));
        } else if is_program_file(path) && file.is_none() {
            file = Some(word);
        } else {
            own.push(word);
        }
    }
    if let Some(file) = file.as_ref().filter(|_| runs_program) {
        return Err(Error::Usage(format!("put {} after --run, as the program", file.display())));
    }
    Ok((own, java.into_iter().chain(file).collect()))
}

fn is_program_file(path: &Path) -> bool {
    source::is_assembly(path)
        || path.extension().is_some_and(|extension| {
            extension == "java" || extension == "class" || extension == "jar" && path.is_file()
        })
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;

    use super::*;

    #[test]
    fn a_tools_options_are_taken_from_among_javas_but_not_from_the_programs_arguments() {
        for (line, own, java) in [
            (
                "trace -cp out --limit 5 -Xmx1g --json Main --limit 6",
                "trace --limit 5 --json",
                "-cp out -Xmx1g Main --limit 6",
            ),
            (
                "explain A.java A.f --target=aarch64 --java-home jdk",
                "explain A.f --target=aarch64",
                "--java-home jdk A.java",
            ),
            ("explain A.f --run -jar a.jar B.java", "explain A.f --run", "-jar a.jar B.java"),
            ("bench . --hotspot-option -Xmx1g --rnus", "bench . --hotspot-option -Xmx1g --rnus", ""),
        ] {
            let (left, right) = split(line.split(' ').map(OsString::from).collect()).unwrap();
            assert_eq!((left.join(OsStr::new(" ")), right.join(OsStr::new(" "))), (own.into(), java.into()));
        }
    }
}
