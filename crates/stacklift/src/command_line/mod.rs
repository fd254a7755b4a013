//! `java`'s command line: options, then what to run, then the program's arguments.
//!
//! Options come from the JDK's image, `JAVA_TOOL_OPTIONS`, `JDK_JAVA_OPTIONS`, the arguments and `_JAVA_OPTIONS`, in
//! that order, so the later source wins.

mod compile_commands;
mod help;
mod invocation;
mod logging;
mod spec;
mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod values;
mod words;

use std::ffi::{OsStr, OsString};
use std::mem;
use std::path::Path;

use vm::Entry;

pub use self::help::{COMMANDS, NOTES, help};
pub use self::invocation::{Invocation, Request, Stream, Target};
use self::spec::{Form, Found, Spec};
pub use self::table::{SECTIONS, specs};
use self::tuning::Ignored;
use self::words::Words;
use crate::error::{Error, FileContext};
use crate::{source, text};

/// A command line, with the options of its environment and those stored in its JDK.
pub fn read(
    arguments: impl IntoIterator<Item = OsString>,
    environment: impl Fn(&str) -> Option<OsString>,
) -> Result<Invocation, Error> {
    let arguments = Vec::from_iter(arguments);
    let mut invocation = parse(None, arguments.clone(), &environment)?;
    // The command line names the JDK, whose options nevertheless come first. Whoever needs a JDK reports its absence.
    let Ok(jdk) = invocation.find_jdk() else { return Ok(invocation) };
    if let Some(stored) = jdk.stored_options().trying_to("read", &jdk.modules_file())? {
        invocation = parse(Some(stored), arguments, environment)?;
    }
    invocation.options.jdk = Some(jdk);
    Ok(invocation)
}

/// [`read`], without looking for a JDK.
pub fn parse(
    stored: Option<OsString>,
    arguments: impl IntoIterator<Item = OsString>,
    environment: impl Fn(&str) -> Option<OsString>,
) -> Result<Invocation, Error> {
    let mut parser = Parser::default();
    parser.invocation.options.class_path = environment("CLASSPATH").unwrap_or_default();
    // In HotSpot's words, and its order.
    let [for_launcher, for_tools, overriding] =
        [("NOTE: ", "JDK_JAVA_OPTIONS"), ("", "JAVA_TOOL_OPTIONS"), ("", "_JAVA_OPTIONS")].map(|(prefix, variable)| {
            let value = environment(variable)?;
            parser.invocation.notes.push(format!("{prefix}Picked up {variable}: {}", value.display()));
            Some((variable, value))
        });
    for (source, text) in [stored.map(|text| ("the JDK's image", text)), for_tools, for_launcher].into_iter().flatten()
    {
        parser.read_only_options(source, &text)?;
    }
    let mut words = Words::new(arguments);
    parser.read(&mut words)?;
    parser.invocation.arguments = words.into_rest();
    overriding.map_or(Ok(()), |(source, text)| parser.read_only_options(source, &text))?;
    parser.finish()
}

/// Whether an option's value is the word after it. `None` if the word is no option of the table.
pub fn takes_next_word(word: &OsStr) -> Option<bool> {
    table::specs().find_map(|spec| spec.find_in(word)).map(|found| matches!(found, Found::ValueFollows))
}

#[derive(Default)]
struct Parser {
    invocation: Invocation,
    ignored: Vec<(Ignored, String)>,
    unknown: Vec<String>,
}

impl Parser {
    fn read(&mut self, words: &mut Words) -> Result<(), Error> {
        while self.invocation.wants_more_options() {
            let Some(word) = words.next()? else { break };
            if text::strip_prefix(&word, "-").is_none() {
                self.invocation.target = Some(self.target(word)?);
            } else if let Some((spec, found)) = table::specs().find_map(|spec| Some((spec, spec.find_in(&word)?))) {
                self.apply(spec, found, &word, words)?;
            } else {
                self.set_aside(&word)?;
            }
        }
        Ok(())
    }

    /// Reads text that may not say what to run.
    fn read_only_options(&mut self, source: &str, text: &OsStr) -> Result<(), Error> {
        let swap = |it: &mut Invocation, (request, target, runs_jar)| {
            (
                mem::replace(&mut it.request, request),
                mem::replace(&mut it.target, target),
                mem::replace(&mut it.runs_jar, runs_jar),
            )
        };
        let chosen = swap(&mut self.invocation, Default::default());
        self.read(&mut Words::of_variable(source, text)?)?;
        match swap(&mut self.invocation, chosen) {
            (Request::Run, None, false) => Ok(()),
            _ => Err(Error::Usage(format!("{source} may hold only options, not what to run: {}", text.display()))),
        }
    }

    fn apply(&mut self, spec: &Spec, found: Found, word: &OsStr, words: &mut Words) -> Result<(), Error> {
        let mut typed = word.to_owned();
        let value = match found {
            Found::Value(value) => value.to_owned(),
            Found::ValueFollows => {
                let value = words.next()?.filter(|value| text::strip_prefix(value, "-").is_none());
                let value = value.ok_or_else(|| Error::Usage(format!("{} needs a value: {spec}", word.display())))?;
                let long_name = spec.names.iter().find(|name| name.starts_with("--")).map_or(word, OsStr::new);
                typed = [long_name, &value].join(OsStr::new("="));
                value
            }
        };
        (spec.apply)(&mut self.invocation, &value)
            .map_err(|reason| Error::Usage(format!("invalid option {}: {reason}", typed.display())))?;
        if spec.is_vm_argument {
            self.invocation.options.vm_arguments.push(typed);
        }
        Ok(())
    }

    /// Deals with an option that is not in the table.
    fn set_aside(&mut self, word: &OsStr) -> Result<(), Error> {
        let option = word.to_string_lossy().into_owned();
        if let Some(feature) = tuning::unsupported_feature(&option) {
            return Err(Error::Usage(format!("{option}: {feature} are not supported. Remove the option.")));
        }
        match tuning::ignorable(&option) {
            Some(kind) => self.ignored.push((kind, option)),
            None => self.unknown.push(option),
        }
        self.invocation.options.vm_arguments.push(word.to_owned());
        Ok(())
    }

    fn target(&self, word: OsString) -> Result<Target, Error> {
        let path = Path::new(&word);
        let has_extension = |wanted| path.extension().is_some_and(|extension| extension == wanted);
        Ok(if self.invocation.runs_jar {
            Target::Entry(Entry::Jar(word.into()))
        } else if self.invocation.source_version.is_some() || has_extension("java") {
            Target::Source(word.into())
        } else if source::is_assembly(path) {
            Target::Assembly(word.into())
        } else if has_extension("class") {
            Target::ClassFile(word.into())
        } else if has_extension("jar") && path.is_file() {
            Target::Entry(Entry::Jar(word.into()))
        } else {
            let class = word.to_str().ok_or_else(|| Error::not_runnable(path, "a class name must be UTF-8"))?;
            Target::Entry(Entry::Class(class.to_owned()))
        })
    }

    fn finish(self) -> Result<Invocation, Error> {
        let Parser { mut invocation, mut ignored, mut unknown } = self;
        if ignored.iter().any(|(_, option)| option == tuning::IGNORE_UNKNOWN) {
            ignored.extend(unknown.drain(..).map(|option| (Ignored::Tuning, option)));
        }
        if let Some(option) = unknown.first() {
            return Err(Error::Usage(format!("unrecognized option {option}{}", suggestion(option))));
        }
        for (wanted, note) in [
            (Ignored::Tuning, "ignoring HotSpot's tuning options"),
            (Ignored::Report, "HotSpot's own logs and dumps are not written"),
        ] {
            let options: Vec<&str> = ignored.iter().filter(|(kind, _)| *kind == wanted).map(|(_, it)| &**it).collect();
            invocation.notes.extend((!options.is_empty()).then(|| format!("Note: {note}: {}", options.join(" "))));
        }
        invocation.check().map_err(|reason| Error::Usage(reason.into()))?;
        Ok(invocation)
    }
}

/// Names the option that a typing mistake most likely meant.
fn suggestion(option: &str) -> String {
    let typed = option.split_inclusive('=').next().unwrap_or(option).to_lowercase();
    let spelling = |spec: &Spec, name: &str| match spec.form {
        Form::Switch => format!("-XX:{}{name}", if option.starts_with("-XX:-") { '-' } else { '+' }),
        _ => name.to_owned(),
    };
    let known = table::specs().flat_map(|spec| spec.names.iter().map(move |name| spelling(spec, name)));
    match known.map(|name| (strsim::osa_distance(&name.to_lowercase(), &typed), name)).min() {
        Some((distance, name)) if distance <= (typed.len() / 4).min(2) => format!(" (did you mean {name}?)"),
        _ => String::new(),
    }
}
