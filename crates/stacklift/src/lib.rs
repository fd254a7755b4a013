//! The `stacklift` command: takes `java`'s command line and runs the program on the VM.

#![forbid(unsafe_code)]

mod cache_command;
mod class_file;
mod class_path;
mod command_line;
mod completion;
mod error;
mod launch;
mod man_page;
mod output_files;
mod source;
mod text;
mod tools;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process;

use command_line::{Invocation, Request, Stream};
use error::Error;
use launch::Launch;

/// HotSpot's exit code for a program that could not be started.
const LAUNCH_FAILED: i32 = 1;

pub fn launcher_main() -> ! {
    exit(run())
}

pub fn tools_main() -> ! {
    exit(run_tool(env::args_os().skip(1).collect()))
}

fn run_tool(words: Vec<OsString>) -> Result<i32, Error> {
    let text = match words.first().and_then(|word| word.to_str()) {
        Some("--complete") => completion::candidates(&words[1..]),
        Some("--completions") => completion::script(&words[1..])?.into(),
        Some("--man-page") => man_page::render(),
        _ => return tools::run(words),
    };
    _ = io::stdout().write_all(text.as_bytes());
    Ok(0)
}

fn exit(outcome: Result<i32, Error>) -> ! {
    process::exit(outcome.unwrap_or_else(|error| {
        print_line(io::stderr(), &format!("Error: {error}"));
        LAUNCH_FAILED
    }))
}

fn run() -> Result<i32, Error> {
    match env::args_os().nth(1).as_ref().and_then(|word| word.to_str()) {
        Some("cache") => {
            print_line(io::stdout(), &cache_command::run(&env::args_os().skip(2).collect::<Vec<_>>())?);
            return Ok(0);
        }
        Some(study::PROBE_COMMAND) => return tools::probe(env::args_os().skip(2)),
        Some(word) if study::Tool::NAMES.contains(&word) => return Err(tools::hand_over()),
        Some("--complete" | "--completions" | "--man-page") => return Err(tools::hand_over()),
        _ => {}
    }
    let invocation = command_line::parse(env::args_os().skip(1), |variable| env::var_os(variable))?;
    for note in &invocation.notes {
        print_line(io::stderr(), note);
    }
    match invocation.request {
        Request::Run if invocation.target.is_none() => {
            print_line(io::stderr(), &command_line::help());
            return Ok(LAUNCH_FAILED);
        }
        Request::Run => return run_program(invocation),
        Request::Help => print_line(io::stdout(), &command_line::help()),
        Request::Version(stream) => print_version(stream, &invocation)?,
    }
    Ok(0)
}

fn run_program(invocation: Invocation) -> Result<i32, Error> {
    if let Some(stream) = invocation.show_version {
        print_version(stream, &invocation)?;
    }
    let Launch { options, program, classes: _kept_until_exit } = Launch::prepare(invocation)?;
    Ok(vm::run(options, program)?)
}

fn print_version(stream: Stream, invocation: &Invocation) -> Result<(), Error> {
    let mut stream: &mut dyn Write = if stream == Stream::Output { &mut io::stdout() } else { &mut io::stderr() };
    print_line(&mut stream, concat!("stacklift ", env!("CARGO_PKG_VERSION")));
    let jdk = invocation.find_jdk()?;
    print_line(stream, &format!("class library: JDK {} at {}", jdk.version(), jdk.home().display()));
    Ok(())
}

/// Unlike `println!`, does not panic when the reader has closed the pipe.
fn print_line(mut stream: impl Write, line: &str) {
    let _ = stream.write_all(format!("{line}\n").as_bytes());
}
