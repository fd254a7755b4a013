//! One row of the option table: how an option is spelled, what it does, and how `--help` describes it.

use std::ffi::OsStr;
use std::fmt;

use super::invocation::Invocation;
use crate::text::strip_prefix;

/// Records an option's value, or says what is wrong with it.
pub type Apply = fn(&mut Invocation, &OsStr) -> Result<(), String>;

pub struct Spec {
    /// `--help` shows the first name; the others are aliases.
    pub names: &'static [&'static str],
    pub form: Form,
    /// Empty for another spelling of an option that `--help` lists already.
    pub help: &'static str,
    pub apply: Apply,
    /// Whether `RuntimeMXBean` reports the option. It omits those that only the launcher reads.
    pub is_vm_argument: bool,
    /// A word with any other joined value is not this option.
    covers: fn(&OsStr) -> bool,
}

/// How an option takes its value. The text is the value's name in `--help`.
#[derive(Clone, Copy)]
pub enum Form {
    /// `-Xint`
    Flag,
    /// `-XX:+Name` or `-XX:-Name`; the value is the sign.
    Switch,
    /// `-Xmx1g`
    Joined(&'static str),
    /// `-ea` or `-ea:value`
    Optional(&'static str),
    /// `-cp value`, and for a long name `--class-path=value` too.
    Separate(&'static str),
}

pub enum Found<'a> {
    Value(&'a OsStr),
    ValueFollows,
}

impl Spec {
    pub const fn new(names: &'static [&'static str], form: Form, help: &'static str, apply: Apply) -> Spec {
        Spec { names, form, help, apply, is_vm_argument: true, covers: |_| true }
    }

    pub const fn only_for(self, covers: fn(&OsStr) -> bool) -> Spec {
        Spec { covers, ..self }
    }

    pub const fn launcher_only(self) -> Spec {
        Spec { is_vm_argument: false, ..self }
    }

    /// The words that a user may begin the option with, its fixed values included.
    pub fn beginnings(&self) -> impl Iterator<Item = String> {
        self.names.iter().flat_map(|name| match self.form {
            Form::Switch => vec![format!("-XX:+{name}"), format!("-XX:-{name}")],
            Form::Joined(values) if !values.contains('<') => {
                values.split('|').map(|it| format!("{name}{it}")).collect()
            }
            _ => vec![name.to_string()],
        })
    }

    /// The option's value, if the word is this option.
    pub fn find_in<'a>(&self, word: &'a OsStr) -> Option<Found<'a>> {
        self.names.iter().find_map(|name| {
            if let Form::Switch = self.form {
                let is_switch = |sign: &&str| strip_prefix(word, sign).is_some_and(|rest| rest == *name);
                return ["-XX:+", "-XX:-"].into_iter().find(is_switch).map(|sign| Found::Value(OsStr::new(&sign[4..])));
            }
            let rest = strip_prefix(word, name)?;
            match self.form {
                Form::Joined(_) => (self.covers)(rest).then_some(Found::Value(rest)),
                Form::Separate(_) if rest.is_empty() => Some(Found::ValueFollows),
                Form::Separate(_) if name.starts_with("--") => strip_prefix(rest, "=").map(Found::Value),
                _ if rest.is_empty() => Some(Found::Value(rest)),
                Form::Optional(_) => strip_prefix(rest, ":").map(Found::Value),
                _ => None,
            }
        })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.names[0];
        match self.form {
            Form::Flag => write!(f, "{name}"),
            Form::Switch => write!(f, "-XX:[+-]{name}"),
            Form::Joined(value) => write!(f, "{name}{value}"),
            Form::Optional(value) => write!(f, "{name}[:{value}]"),
            Form::Separate(value) => write!(f, "{name} {value}"),
        }
    }
}
