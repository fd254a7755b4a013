//! The `stacklift` command: takes `java`'s command line and runs the program on the VM.

#![forbid(unsafe_code)]

mod cache_command;
mod class_file;
mod class_path;
mod command_line;
mod completion;
mod error;
mod home;
mod launch;
mod man_page;
mod output_files;
mod source;
mod text;
mod tools;
mod version;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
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
    let rest = || env::args_os().skip(2);
    let is_named_java = env::args_os().next().is_some_and(|name| Path::new(&name).ends_with("java"));
    match env::args_os().nth(1).as_ref().and_then(|word| word.to_str()) {
        Some(home::launchers::MARK) => return serve(home::launchers::parse(rest())?, Role::Java),
        _ if is_named_java => {}
        Some("cache") => {
            print_line(io::stdout(), &cache_command::run(&rest().collect::<Vec<_>>())?);
            return Ok(0);
        }
        Some("home") => {
            print_line(io::stdout(), &home::run(rest())?);
            return Ok(0);
        }
        Some(study::PROBE_COMMAND) => return tools::probe(rest()),
        Some(word) if study::Tool::NAMES.contains(&word) => return Err(tools::hand_over()),
        Some("--complete" | "--completions" | "--man-page") => return Err(tools::hand_over()),
        _ => {}
    }
    let invocation = command_line::read(env::args_os().skip(1), |variable| env::var_os(variable))?;
    serve(invocation, if is_named_java { Role::Java } else { Role::Stacklift })
}

/// Which command the user has typed.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Stacklift,
    Java,
}

fn serve(invocation: Invocation, role: Role) -> Result<i32, Error> {
    invocation.echoes.iter().for_each(|line| print_line(io::stdout(), line));
    for note in &invocation.notes {
        print_line(io::stderr(), note);
    }
    match invocation.request {
        Request::Run if invocation.target.is_none() => {
            print_line(io::stderr(), &command_line::help());
            return Ok(LAUNCH_FAILED);
        }
        Request::Run => return run_program(invocation, role),
        Request::Help => print_line(io::stdout(), &command_line::help()),
        Request::Version(stream) => print_version(stream, &invocation, role)?,
    }
    Ok(0)
}

fn run_program(invocation: Invocation, role: Role) -> Result<i32, Error> {
    if let Some(stream) = invocation.show_version {
        print_version(stream, &invocation, role)?;
    }
    let Launch { options, program, classes: _kept_until_exit } = Launch::prepare(invocation)?;
    Ok(vm::run(options, program)?)
}

fn print_version(stream: Stream, invocation: &Invocation, role: Role) -> Result<(), Error> {
    let print = |text: &str| match stream {
        Stream::Output => print_line(io::stdout(), text),
        Stream::Error => print_line(io::stderr(), text),
    };
    let jdk = invocation.find_jdk();
    match &jdk {
        Ok(jdk) if role == Role::Java || stream == Stream::Error => {
            print(&version::as_java(jdk, stream, invocation.options.mode))
        }
        _ => print(version::OWN),
    }
    print(&version::class_library(&jdk?));
    Ok(())
}

/// Unlike `println!`, does not panic when the reader has closed the pipe.
fn print_line(mut stream: impl Write, line: &str) {
    let _ = stream.write_all(format!("{line}\n").as_bytes());
}
