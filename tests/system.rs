//! Stacklift as a process: signals, broken output, locales, and the features that it refuses. Each runs on every JDK.

pub mod support;

use std::fs::File;
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use vm::Jdk;
use wait_timeout::ChildExt;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks, process, repository};

/// Adds the arguments that run `Probe` in `folder`.
fn probe(mut command: Command, folder: &Folder, line: &str) -> Command {
    let classes = compile::classes(&jdks::all()[0], &Program::at(&repository().join("tests/system/Probe.java")));
    command.current_dir(folder.path()).arg("-cp").arg(classes).arg("Probe").args(line.split(' '));
    command
}

/// A program that has a shutdown hook, and waits for its standard input to close.
struct Waiting {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    _folder: Folder,
}

impl Waiting {
    fn start(jdk: &Jdk) -> Waiting {
        let folder = Folder::new();
        // A test run that was started in the background passes on that it ignores SIGINT.
        let (stacklift, mut command) = (process::stacklift(jdk), process::isolated("env"));
        command.arg("--default-signal").arg(stacklift.get_program()).args(stacklift.get_args());
        command.envs(stacklift.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut child = probe(command, &folder, "wait").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut waiting = Waiting { child, lines, _folder: folder };
        assert_eq!(waiting.read_to("ready"), "ready\n");
        waiting
    }

    fn send(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// The output up to and with the next line that holds `text`.
    fn read_to(&mut self, text: &str) -> String {
        let mut output = String::new();
        while !output.contains(text) {
            output += &self.lines.next().unwrap_or_else(|| panic!("no {text:?} in {output:?}")).unwrap();
            output.push('\n');
        }
        output
    }
}

#[test]
fn a_signal_to_end_runs_the_shutdown_hooks() {
    for jdk in jdks::all() {
        for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
            let mut program = Waiting::start(jdk);
            let _open_input = program.child.stdin.take();
            program.send(signal);
            assert_eq!(program.read_to("hook"), "hook\n");
            assert_eq!(program.child.wait().unwrap().code(), Some(code));
        }
    }
}

#[test]
fn a_program_goes_on_after_a_thread_dump_or_its_own_handler() {
    for jdk in jdks::all() {
        let mut program = Waiting::start(jdk);
        program.send(Signal::USR1);
        assert_eq!(program.read_to("caught"), "caught SIGUSR1\n");
        program.send(Signal::QUIT);
        let dump = program.read_to("(a java.lang.Class) held by \"main\"");
        for part in ["Full thread dump", "\"main\" #", "\tat Probe.waitForInput(Probe.java:", "State: BLOCKED"] {
            assert!(dump.contains(part), "{dump}");
        }
        assert!(program.child.wait().unwrap().success());
        program.read_to("hook");
    }
}

#[test]
fn a_closed_pipe_or_a_full_disk_is_an_io_exception() {
    for jdk in jdks::all() {
        let full = File::create("/dev/full").unwrap();
        for (output, cause) in [(Stdio::piped(), "Broken pipe"), (full.into(), "No space left on device")] {
            let folder = Folder::new();
            let mut command = probe(process::stacklift(jdk), &folder, "write");
            let mut child = command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped()).spawn().unwrap();
            drop(child.stdout.take());
            let outcome = child.wait_with_output().unwrap();
            let expected = format!("true\nException in thread \"main\" java.io.IOException: {cause}\n");
            assert!(outcome.stderr.starts_with(expected.as_bytes()) && outcome.status.code() == Some(1), "{outcome:?}");
        }
    }
}

#[test]
fn a_read_returns_what_a_large_pipe_holds_without_waiting_for_more() {
    for jdk in jdks::all() {
        let (reader, mut writer) = std::io::pipe().unwrap();
        rustix::pipe::fcntl_setpipe_size(&writer, 1 << 20).unwrap();
        writer.write_all(&vec![0; 256 << 10]).unwrap();
        let folder = Folder::new();
        let mut child =
            probe(process::stacklift(jdk), &folder, "read").stdin(reader).stdout(Stdio::piped()).spawn().unwrap();
        let status = child.wait_timeout(Duration::from_secs(120)).unwrap();
        drop(writer);
        assert_eq!(child.wait_with_output().unwrap().stdout, b"262144\n");
        assert!(status.is_some(), "it waited for the pipe to close");
    }
}

#[test]
fn a_socket_as_standard_input_is_the_inherited_channel() {
    for jdk in jdks::all() {
        let answer = |socket: OwnedFd, client: &mut dyn Read| {
            let folder = Folder::new();
            assert!(probe(process::stacklift(jdk), &folder, "inherit").stdin(socket).status().unwrap().success());
            std::io::read_to_string(client).unwrap()
        };
        let (socket, mut client) = UnixStream::pair().unwrap();
        assert_eq!(answer(socket.into(), &mut client), "hello, a process");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut clients = [(); 2].map(|()| TcpStream::connect(listener.local_addr().unwrap()).unwrap());
        assert_eq!(answer(listener.accept().unwrap().0.into(), &mut clients[0]), "hello, 127.0.0.1");
        assert_eq!(answer(listener.into(), &mut clients[1]), "hello, 127.0.0.1");
    }
}

#[test]
fn the_default_heap_and_thirty_threads_fit_under_a_limit_on_address_space() {
    for jdk in jdks::all() {
        let run = |source: &str, arguments: &[&str]| {
            let classes = compile::classes(jdk, &Program::at(&repository().join("tests/java").join(source)));
            let (stacklift, mut command) = (process::stacklift(jdk), process::isolated("sh"));
            command.args(["-c", "ulimit -v 2500000 && exec \"$@\"", "sh"]).arg(stacklift.get_program());
            command.envs(stacklift.get_envs().filter_map(|(name, value)| Some((name, value?))));
            command.args(stacklift.get_args()).arg("-cp").arg(classes).args(arguments);
            process::run(&mut command)
        };
        assert_eq!(run("limits/Scale.java", &["Scale", "threads", "30"]).success(), "threads 119400\n");
        // More objects than the table of monitors has room for under that limit.
        let locked = run("threads/HashedAndLocked.java", &["HashedAndLocked", "1200000"]);
        assert_eq!(locked.success(), "true true\n0 wrong\n");
    }
}

/// What HotSpot does here depends on the frame at which each call overflows, so it is not asked.
#[test]
fn hooks_run_when_a_program_exits_at_the_end_of_its_stack() {
    let program = Program::at(&repository().join("tests/system/ExitAtStackEnd.java"));
    let classes = compile::classes(&jdks::all()[0], &program);
    for jdk in jdks::all() {
        for mode in ["-Xint", "-Xbatch"] {
            let outcome = process::run(process::stacklift(jdk).args([mode, "-cp"]).arg(&classes).arg("ExitAtStackEnd"));
            assert!(outcome.exit_code() == Some(3) && outcome.stdout == "the hook ran\n", "{mode}: {outcome}");
        }
    }
}

/// HotSpot is not asked here either: now and then it fails to catch the error of a full heap.
#[test]
fn running_out_of_stack_or_memory_spoils_no_class() {
    let program = Program::at(&repository().join("tests/system/FirstUseWhenExhausted.java"));
    let classes = compile::classes(&jdks::all()[0], &program);
    let expected = "1 1\n2 2\n5 5\n7 a label that has to be allocated\nFirstUseWhenExhausted\n\
                    java.lang.StackOverflowError\njava.lang.NoClassDefFoundError\n";
    for jdk in jdks::all() {
        for mode in ["-Xint", "-Xbatch"] {
            let mut command = process::stacklift(jdk);
            command.args([mode, "-Xmx32m", "-cp"]).arg(&classes).arg("FirstUseWhenExhausted");
            assert_eq!(process::run(&mut command).success(), expected, "{mode}");
        }
    }
}

#[test]
fn accents_work_in_any_locale() {
    for jdk in jdks::all() {
        for (locale, printed) in [("C.UTF-8", "été.txt"), ("C", "?t?.txt"), ("xx_YY.UTF-8", "?t?.txt")] {
            let folder = Folder::new();
            let mut command = probe(folder.command_on(jdk, "-Dgreeting=Zoë"), &folder, "accents été.txt");
            let outcome = process::run(command.env("LC_ALL", locale));
            assert_eq!(outcome.success(), format!("true 4 {printed}\n"), "{locale}");
        }
    }
}

#[test]
fn the_environment_sets_the_properties_and_the_zone_as_on_hotspot() {
    let folder = Folder::new();
    for jdk in jdks::all() {
        for (locale, zone) in [("C", ""), ("C.UTF-8", ":Asia/Tokyo"), ("xx_YY.UTF-8", "ABC+3:30")] {
            let [ours, theirs] = [process::stacklift(jdk), process::hotspot(jdk)].map(|command| {
                process::run(
                    probe(command, &folder, "settings").env_remove("LC_ALL").env("LANG", locale).env("TZ", zone),
                )
            });
            assert_eq!(ours.success(), theirs.success());
        }
    }
}

#[test]
fn what_is_not_supported_is_named() {
    const EXPECTED: &str = "UnsatisfiedLinkError: SCTP\ntrue\n";
    for jdk in jdks::all() {
        let folder = Folder::new();
        assert_eq!(process::run(&mut probe(process::stacklift(jdk), &folder, "unsupported")).success(), EXPECTED);
    }
}
