//! The bytecode verifier (JVMS 4.10).
//!
//! `flow` says, once, what each instruction does to the types in a frame. Two drivers decide which frame an
//! instruction starts with: `check` compares frames with the method's stack maps, and `infer`, for old class files,
//! merges them until nothing changes.
//!
//! As on HotSpot, any object may stand for an interface. Code that relies on verification may therefore trust a
//! declared class, but never a declared interface or array of interfaces.

mod check;
mod error;
mod flow;
mod frame;
mod hierarchy;
mod infer;
mod members;
mod stack_maps;
mod types;

use std::collections::BTreeMap;

use classfile::{ClassFile, Code, Member, Version};

pub use error::{Error, ErrorKind};
pub use frame::Frame;
pub use hierarchy::{Hierarchy, Unavailable, Unloaded};
pub use stack_maps::DeclaredFrame;
pub use types::Type;

use flow::{Flow, Subject};

/// The first version with stack maps. If they are wrong in this version only, inference gets its turn.
const STACK_MAPS: u16 = Version::of_java(6).major;

#[derive(Clone, Copy)]
enum Strategy {
    Check,
    Infer,
}

/// Verifies every method of a class that has passed the format checks.
///
/// `name` is what `hierarchy` calls the class. For a hidden class it differs from the name in the file, which in any
/// constant but `this_class` means some other class.
pub fn verify<'a>(file: &'a ClassFile<'a>, name: &'a str, hierarchy: &mut dyn Hierarchy<'a>) -> Result<(), Error> {
    let class = Subject::new(file, name);
    by_version(file.version, |strategy| {
        file.methods.iter().try_for_each(|method| verify_method(class, method, hierarchy, strategy, None))
    })
}

/// What the verifier saw in one method, as far as it got.
#[derive(Default)]
pub struct Findings<'a> {
    /// The types after the instruction at each offset. An instruction in a subroutine has those of one of its calls,
    /// and inference leaves unreachable code out.
    pub frames_after: BTreeMap<u32, Frame<'a>>,
    pub stack_maps: Vec<DeclaredFrame<'a>>,
    pub fault: Option<Error>,
}

/// Verifies one method, for people who want to watch.
pub fn examine<'a>(file: &'a ClassFile<'a>, method: &Member<'a>, hierarchy: &mut dyn Hierarchy<'a>) -> Findings<'a> {
    let mut findings = Findings::default();
    let outcome = by_version(file.version, |strategy| {
        findings.frames_after.clear();
        verify_method(Subject::new(file, file.name()?), method, hierarchy, strategy, Some(&mut findings))
    });
    Findings { fault: outcome.err(), ..findings }
}

fn by_version<T>(version: Version, mut attempt: impl FnMut(Strategy) -> Result<T, Error>) -> Result<T, Error> {
    match version.major {
        ..STACK_MAPS => attempt(Strategy::Infer),
        STACK_MAPS => attempt(Strategy::Check).or_else(|error| {
            let is_final = matches!(error.kind(), ErrorKind::Unavailable | ErrorKind::Unreadable);
            if is_final { Err(error) } else { attempt(Strategy::Infer) }
        }),
        _ => attempt(Strategy::Check),
    }
}

fn verify_method<'a>(
    class: Subject<'a>,
    method: &Member<'a>,
    hierarchy: &mut dyn Hierarchy<'a>,
    strategy: Strategy,
    record: Option<&mut Findings<'a>>,
) -> Result<(), Error> {
    let Some(code) = Code::of(method.attributes, class.pool)? else { return Ok(()) };
    let (name, descriptor) = (class.pool.text(method.name)?, class.pool.text(method.descriptor)?);
    let mut flow = Flow::new(class, &code, hierarchy, record);
    let outcome = flow.enter(name, descriptor, method.access).and_then(|()| match strategy {
        Strategy::Check => check::run(&mut flow),
        Strategy::Infer => infer::run(&mut flow),
    });
    outcome.map_err(|error| error.at(&format!("{}.{name}{descriptor}", class.name), code.bytes, flow.offset))
}
