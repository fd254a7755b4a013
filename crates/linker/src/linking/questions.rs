//! Records what the verifier asks about other classes, so that a later run need only ask the same again.
//!
//! Given the same answers the verifier asks the same next question, so asking in order loads the same classes, in the
//! same order, as verifying would.

use classfile::MemberRef;
use regcode::verify::{Hierarchy, Unavailable};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

type Answered<T> = Result<T, Unavailable>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Question<'a> {
    IsInterface(&'a str),
    IsSubclass(&'a str, &'a str),
    CommonSuperclass(&'a str, &'a str),
    IsProtectedElsewhere { class: &'a str, name: &'a str, descriptor: &'a str },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Answer<'a> {
    Truth(bool),
    Class(&'a str),
}

impl<'a> Question<'a> {
    fn ask(self, classes: &mut impl Hierarchy<'a>) -> Answered<Answer<'a>> {
        match self {
            Question::IsInterface(name) => classes.is_interface(name).map(Answer::Truth),
            Question::IsSubclass(name, ancestor) => classes.is_subclass(name, ancestor).map(Answer::Truth),
            Question::CommonSuperclass(first, second) => classes.common_superclass(first, second).map(Answer::Class),
            Question::IsProtectedElsewhere { class, name, descriptor } => {
                let member = MemberRef { class_index: 0, class, name, descriptor, in_interface: false };
                classes.is_protected_elsewhere(member).map(Answer::Truth)
            }
        }
    }
}

/// Only a member of a superclass can be protected elsewhere. So the names of those stand for most such questions.
fn fingerprint(superclasses: &[&str]) -> [u8; 16] {
    xxh3_128(superclasses.join(";").as_bytes()).to_le_bytes()
}

/// Whether every question of a [`Recorder::findings`] has the same answer now. It stops at the first that has not.
pub fn still_hold<'a>(findings: &'a [u8], classes: &mut impl Hierarchy<'a>, superclasses: &[&str]) -> Answered<bool> {
    let Some(mut rest) = findings.strip_prefix(&fingerprint(superclasses)) else { return Ok(false) };
    while !rest.is_empty() {
        let Ok(((question, answer), later)) = postcard::take_from_bytes::<(Question, Answer)>(rest) else {
            return Ok(false);
        };
        if question.ask(classes)? != answer {
            return Ok(false);
        }
        rest = later;
    }
    Ok(true)
}

/// Passes each question on once.
pub struct Recorder<'a, 'h, H> {
    classes: &'h mut H,
    superclasses: &'h [&'h str],
    answers: FxHashMap<Question<'a>, Answer<'a>>,
    pub findings: Vec<u8>,
}

impl<'a, 'h, H: Hierarchy<'a>> Recorder<'a, 'h, H> {
    pub fn new(classes: &'h mut H, superclasses: &'h [&'h str]) -> Self {
        Recorder { classes, superclasses, answers: FxHashMap::default(), findings: fingerprint(superclasses).into() }
    }

    fn ask(&mut self, question: Question<'a>) -> Answered<Answer<'a>> {
        if let Some(&answer) = self.answers.get(&question) {
            return Ok(answer);
        }
        let answer = question.ask(self.classes)?;
        self.answers.insert(question, answer);
        let findings = postcard::to_extend(&(question, answer), std::mem::take(&mut self.findings));
        self.findings = findings.expect("a vector has room");
        Ok(answer)
    }

    fn holds(&mut self, question: Question<'a>) -> Answered<bool> {
        self.ask(question).map(|answer| answer == Answer::Truth(true))
    }
}

impl<'a, H: Hierarchy<'a>> Hierarchy<'a> for Recorder<'a, '_, H> {
    fn is_interface(&mut self, name: &'a str) -> Answered<bool> {
        self.holds(Question::IsInterface(name))
    }

    fn is_subclass(&mut self, name: &'a str, ancestor: &'a str) -> Answered<bool> {
        self.holds(Question::IsSubclass(name, ancestor))
    }

    fn common_superclass(&mut self, first: &'a str, second: &'a str) -> Answered<&'a str> {
        match self.ask(Question::CommonSuperclass(first, second))? {
            Answer::Class(name) => Ok(name),
            Answer::Truth(_) => unreachable!("this question is answered with a class"),
        }
    }

    fn is_protected_elsewhere(&mut self, MemberRef { class, name, descriptor, .. }: MemberRef<'a>) -> Answered<bool> {
        if !self.superclasses.contains(&class) {
            return Ok(false);
        }
        self.holds(Question::IsProtectedElsewhere { class, name, descriptor })
    }
}
