//! Runs the bytecode verifier on a class, and answers its questions by loading classes.

use classfile::{Access, ClassFile, Member, MemberRef};
use execution::Env;
use meta::known::OBJECT;
use meta::{Class, Result, Throw, exception};
use regcode::verify::{self, ErrorKind, Findings, Hierarchy, Unavailable};

use super::access::same_package;
use super::questions::{self, Recorder};
use crate::verdicts::Verdict;
use crate::{content, loading};

pub(super) fn verify(env: &mut Env, class: Class) -> Result<()> {
    // With a dot in it, the name of a hidden class is one that no constant can spell.
    let hidden_name = class.is_hidden().then(|| class.name().replace('+', "."));
    let name = hidden_name.as_deref().unwrap_or(class.name());
    let mut classes = LoadedClasses { env: &mut env.scope(), class, name, failure: None };
    let superclasses: Vec<&str> = class.ancestry().skip(1).map(Class::name).collect();
    // The name of a hidden class is another in each run.
    let verdict = if class.is_hidden() { Verdict::NONE } else { Verdict::on(|| content::hash(class.file_bytes())) };
    if let Some(findings) = verdict.findings() {
        match questions::still_hold(&findings, &mut classes, &superclasses) {
            Ok(true) => {
                verdict.count_reuse();
                return Ok(());
            }
            Ok(false) => {}
            Err(Unavailable) => return Err(classes.failure.expect("the reason was kept")),
        }
    }
    let file = ClassFile::parse(class.file_bytes())?;
    let mut recorder = Recorder::new(&mut classes, &superclasses);
    let outcome = verify::verify(&file, name, &mut recorder);
    if outcome.is_ok() {
        verdict.note(Some(recorder.findings));
    }
    outcome.map_err(|error| match (classes.failure, error.kind()) {
        (Some(failure), _) => failure,
        (None, ErrorKind::Format | ErrorKind::Unreadable) => exception!(ClassFormatError, "{error}"),
        (None, _) => exception!(VerifyError, "{error}"),
    })
}

/// Verifies one method of the class's `file` for a tool. Fails if a class that this needs does not load.
pub fn examine<'a>(env: &mut Env, class: Class, file: &'a ClassFile<'a>, method: &Member<'a>) -> Result<Findings<'a>> {
    let mut classes = LoadedClasses { env: &mut env.scope(), class, name: class.name(), failure: None };
    let findings = verify::examine(file, method, &mut classes);
    classes.failure.map_or(Ok(findings), Err)
}

struct LoadedClasses<'e, 's> {
    env: &'e mut Env<'s>,
    class: Class,
    /// What the verifier calls `class`.
    name: &'e str,
    failure: Option<Throw>,
}

type Answer<T> = std::result::Result<T, Unavailable>;

impl LoadedClasses<'_, '_> {
    fn load(&mut self, name: &str) -> Answer<Class> {
        if name == self.name {
            return Ok(self.class);
        }
        loading::load(Some(self.env), self.class.loader(), name).map_err(|failure| {
            self.failure = Some(failure);
            Unavailable
        })
    }
}

impl<'a> Hierarchy<'a> for LoadedClasses<'_, '_> {
    fn is_interface(&mut self, name: &str) -> Answer<bool> {
        self.load(name).map(Class::is_interface)
    }

    fn is_subclass(&mut self, name: &str, ancestor: &str) -> Answer<bool> {
        let (ancestor, class) = (self.load(ancestor)?, self.load(name)?);
        Ok(!ancestor.is_interface() && class.is_subtype_of(ancestor))
    }

    fn common_superclass(&mut self, first: &str, second: &str) -> Answer<&'a str> {
        let (first, second) = (self.load(first)?, self.load(second)?);
        for common in first.ancestry().filter(|&ancestor| !ancestor.is_interface() && second.is_subtype_of(ancestor)) {
            // The answer is a name, which to this class's loader may mean some other class.
            if self.load(common.name())? == common {
                return Ok(common.name());
            }
        }
        Ok(OBJECT.get().name())
    }

    fn is_protected_elsewhere(&mut self, member: MemberRef) -> Answer<bool> {
        if !self.class.ancestry().skip(1).any(|ancestor| ancestor.name() == member.class) {
            return Ok(false);
        }
        let named = self.load(member.class)?;
        let found = match member.descriptor.starts_with('(') {
            true => named.find_method(member.name, member.descriptor).map(|method| (method.holder(), method.access())),
            false => named.find_field(member.name, member.descriptor).map(|field| (field.holder(), field.access())),
        };
        let is_elsewhere = |holder| self.class.is_subtype_of(named) && !same_package(self.class, holder);
        Ok(found.is_some_and(|(holder, access)| access.contains(Access::PROTECTED) && is_elsewhere(holder)))
    }
}
