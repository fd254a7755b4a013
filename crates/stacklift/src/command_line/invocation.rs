//! What a command line asks for, before any file is looked at.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use vm::{Entry, Jdk, JdkError, Options};

use crate::text;

#[derive(Debug, Default)]
pub struct Invocation {
    pub request: Request,
    pub show_version: Option<Stream>,
    pub options: Options,
    pub java_home: Option<PathBuf>,
    /// `-jar` was given, so the first word that is no option names a jar.
    pub runs_jar: bool,
    /// `--source N` was given, so that word names a source file, whatever its extension.
    pub source_version: Option<u32>,
    /// The module options, which compiling a source file needs as well.
    pub javac_options: Vec<OsString>,
    /// Hand-written code that does not verify is to be shown, not refused.
    pub shows_faults: bool,
    pub target: Option<Target>,
    pub arguments: Vec<OsString>,
    /// Lines for standard error.
    pub notes: Vec<String>,
    /// Lines for standard output, where HotSpot repeats each compile command until it meets `quiet`.
    pub echoes: Vec<String>,
    pub is_quiet: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Request {
    #[default]
    Run,
    Help,
    Version(Stream),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    Output,
    Error,
}

#[derive(Debug, PartialEq)]
pub enum Target {
    Entry(Entry),
    ClassFile(PathBuf),
    Source(PathBuf),
    /// Bytecode in Jasmin's syntax.
    Assembly(PathBuf),
}

impl Invocation {
    pub fn find_jdk(&self) -> Result<Jdk, JdkError> {
        self.options.jdk.clone().map_or_else(|| self.java_home.as_ref().map_or_else(Jdk::discover, Jdk::at), Ok)
    }

    pub(super) fn wants_more_options(&self) -> bool {
        self.request == Request::Run && self.target.is_none()
    }

    pub(super) fn set_property(&mut self, key: impl Into<OsString>, value: &OsStr) {
        self.options.properties.push((key.into(), value.to_owned()));
    }

    /// Sets the next of `<prefix>0`, `<prefix>1` and so on, which is how the class library reads a repeated option.
    pub(super) fn add_numbered_property(&mut self, prefix: &str, value: &OsStr) {
        let index = self.options.properties.iter().filter(|(key, _)| text::strip_prefix(key, prefix).is_some()).count();
        self.set_property(format!("{prefix}{index}"), value);
    }

    pub(super) fn also_for_javac(&mut self, option: &str, value: &OsStr) -> &mut Self {
        self.javac_options.extend([option.into(), value.to_owned()]);
        self
    }

    /// Rejects options that contradict each other.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let Options { initial_heap_size, max_heap_size, .. } = self.options;
        if initial_heap_size.zip(max_heap_size).is_some_and(|(initial, max)| initial > max) {
            return Err("the initial heap size (-Xms) is larger than the maximum (-Xmx)");
        }
        if self.source_version.is_some() && matches!(self.target, Some(Target::Entry(_))) {
            return Err("--source cannot be combined with -jar or -m");
        }
        match (self.wants_more_options(), self.runs_jar, self.source_version) {
            (true, true, _) => Err("-jar needs the name of a jar file"),
            (true, _, Some(_)) => Err("--source needs a version and then the name of a source file"),
            _ => Ok(()),
        }
    }
}
