//! `trace`: runs a program in the interpreter, and shows what chosen methods do at each bytecode.

mod addresses;
mod recorder;
mod report;
mod text;
mod values;

use std::io::{self, Write};
use std::path::PathBuf;

use interpreter::trace::{Step, Tracer};
use parking_lot::Mutex;
use runtime::{Env, Method, Obj};
use vm::{ExecutionMode, Share};

use crate::explain::source::SourcePath;
use crate::names::MethodName;
use crate::output::Output;
use crate::page::{self, Interactive};
use crate::{Error, Result, Subject, lookup};
use recorder::Recorder;
use values::Namer;

#[derive(clap::Args)]
pub struct Arguments {
    /// A method to step through, or <class>.* for all of a class; may be repeated [default: the main class]
    #[arg(long = "method", value_name = "class.method")]
    methods: Vec<String>,
    /// Stop recording after this many bytecodes; the program runs on
    #[arg(long, value_name = "n", default_value_t = 1000)]
    limit: usize,
    /// Folders in which package trees of sources start, for the page
    #[arg(long, value_name = "path", value_delimiter = ':')]
    source_path: Vec<PathBuf>,
    /// Print JSON; what the program prints then goes to standard error
    #[arg(long)]
    json: bool,
    /// Write a page with a stepper, in place of the text
    #[arg(long, value_name = "file")]
    html: Option<PathBuf>,
}

struct Session {
    arguments: Arguments,
    names: Vec<MethodName>,
    output: Output,
    namer: Namer,
    sources: SourcePath,
    /// Empty once the report has been made.
    recorder: Mutex<Option<Recorder>>,
    /// Locked while the report is written.
    outcome: Mutex<Result<()>>,
}

pub fn run(arguments: Arguments, mut subject: Subject) -> Result<i32> {
    subject.require_program()?;
    let (main_class, everything) = (subject.main_class(), ["*".to_owned()]);
    if arguments.methods.is_empty() && main_class.is_none() {
        return Err(Error::new(match subject.jar()? {
            Some(_) => "the jar's manifest names no Main-Class",
            None => "name the module's main class, as in -m app/app.Main, or the methods to trace with --method",
        }));
    }
    let typed = if arguments.methods.is_empty() { &everything[..] } else { &arguments.methods };
    let session: &Session = Box::leak(Box::new(Session {
        names: typed.iter().map(|name| MethodName::parse(name, main_class.as_deref())).collect::<Result<_>>()?,
        output: Output::open(arguments.json)?,
        namer: Namer::default(),
        sources: SourcePath::new(&arguments.source_path, &subject),
        recorder: Mutex::new(Some(Recorder::new(arguments.limit))),
        outcome: Mutex::new(Ok(())),
        arguments,
    }));
    interpreter::trace::install(session);
    (subject.options.mode, subject.options.share) = (ExecutionMode::Interpret, Share::Off);
    let ((), code) = subject.boot(true, move |env| {
        // Loaded now, the main class leaves the library's work on it out of the trace. A failure shows when it runs.
        main_class.iter().for_each(|class| _ = lookup::find(env, class));
        session.names.iter().try_for_each(|name| lookup::methods(env, name).map(drop))?;
        interpreter::trace::listen(true);
        Ok(())
    })?;
    session.finish();
    std::mem::replace(&mut *session.outcome.lock(), Ok(())).map(|()| code)
}

impl Session {
    /// Makes the report, unless that has been done.
    fn finish(&self) {
        interpreter::trace::listen(false);
        let mut outcome = self.outcome.lock();
        let Some(mut report) = self.recorder.lock().take().map(Recorder::finish) else { return };
        for listing in report.methods.iter_mut().filter(|_| self.arguments.html.is_some()) {
            listing.source = listing.method.code().map(|code| self.sources.pane(listing.method, &code));
        }
        let title =
            self.names.iter().map(|name| format!("{}.{}", name.class, name.method)).collect::<Vec<_>>().join(", ");
        let script = concat!(include_str!("../../web/timeline.js"), include_str!("../../web/trace.js"));
        let page = Interactive { tool: "trace", title: &title, report: &report, script };
        let saved = self.arguments.html.as_ref().map_or(Ok(()), |file| page::save(file, &page));
        let prints = self.arguments.json || self.arguments.html.is_none();
        if let Some(note) = text::limit_note(&report).filter(|_| self.arguments.json || !prints) {
            _ = writeln!(io::stderr(), "Note: {note}");
        }
        *outcome = saved.and_then(|()| if prints { self.output.print(&report, text::render) } else { Ok(()) });
    }
}

impl Tracer for Session {
    fn traces(&self, method: Method) -> bool {
        self.names.iter().any(|name| name.names(method))
    }

    fn step(&self, env: &mut Env, step: &Step) {
        // Naming a value may wait for a collection, so it must not happen under the lock.
        let (state, thread) = (self.namer.state(env, step), (env.thread().id(), env.thread_name()));
        let is_full = self.recorder.lock().as_mut().is_some_and(|recorder| !recorder.step(thread, step, state));
        if is_full {
            env.blocking(|| self.finish());
        }
    }

    fn thrown(&self, env: &mut Env, exception: Obj, handler: Option<u16>) {
        let exception = self.namer.object(env, exception);
        if let Some(recorder) = &mut *self.recorder.lock() {
            recorder.thrown(env.thread().id(), &exception, handler);
        }
    }
}
