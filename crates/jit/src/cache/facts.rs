//! What a compilation was told about the program, and the check that it is all true in another run.
//!
//! The optimizer learns everything through [`Vm`], so recording those answers records all that it assumed. An answer
//! is spelled as a list of atoms, with what may become known only later at the end. Code that was made knowing less
//! is still right, so a fact holds if what was recorded is the start of what is answered now.

use std::cell::RefCell;

use classfile::{BasicType, InvokeKind};
use codegen::ids::Names;
use optimizer::ir::{Constant, Reason};
use optimizer::vm::{
    Boxing, Callee, ClassId, ClassInfo, Dispatch, FieldId, FieldInfo, MethodId, MethodInfo, ObjectId, Site,
    TypeProfile, Vm,
};
use regcode::Body;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::names::{Bindings, Classes, Index, Numbering, Thing};
use super::profiles::{Hint, Observation};
use crate::view::View;

/// `T` is a [`Thing`] in this run, and the [`Index`] of its name in the cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Atom<T> {
    Thing(T),
    Number(u64),
}

type Atoms = SmallVec<[Atom<Thing>; 6]>;

#[derive(Serialize, Deserialize)]
pub struct Fact {
    question: Question,
    /// The arguments, one atom each, and then the answer.
    atoms: Vec<Atom<Index>>,
}

trait Spell {
    fn spell(&self, atoms: &mut Atoms);
}

/// An argument, which is one atom.
trait Read: Sized {
    fn read(atom: Atom<Thing>) -> Option<Self>;
}

macro_rules! ids {
    ($($id:ty: $thing:ident),*) => {$(
        impl Spell for $id {
            fn spell(&self, atoms: &mut Atoms) {
                atoms.push(Atom::Thing(Thing::$thing(self.handle())));
            }
        }

        impl Read for $id {
            fn read(atom: Atom<Thing>) -> Option<Self> {
                if let Atom::Thing(Thing::$thing(handle)) = atom { Some(Self::of(handle)) } else { None }
            }
        }
    )*};
}

ids!(ClassId: Class, MethodId: Method, FieldId: Field, ObjectId: Object);

macro_rules! numbers {
    ($($ty:ty: $read:expr;)*) => {$(
        impl Spell for $ty {
            fn spell(&self, atoms: &mut Atoms) {
                atoms.push(Atom::Number(*self as u64));
            }
        }

        impl Read for $ty {
            fn read(atom: Atom<Thing>) -> Option<Self> {
                if let Atom::Number(number) = atom { $read(number) } else { None }
            }
        }
    )*};
}

numbers! {
    bool: |number| Some(number != 0);
    u16: |number| Some(number as u16);
    u32: |number| Some(number as u32);
    i32: |number| Some(number as i32);
    usize: |number| Some(number as usize);
    BasicType: |number| BasicType::PRIMITIVES.into_iter().chain([BasicType::Reference]).find(|&ty| ty as u64 == number);
    InvokeKind: |number| {
        use InvokeKind::*;
        [Virtual, Special, Static, Interface, Dynamic].into_iter().find(|&kind| kind as u64 == number)
    };
}

/// The parts of an answer that do not follow from which class, method or field it is about.
macro_rules! answers {
    ($($ty:ty: |$it:ident| $($part:expr),*;)*) => {$(
        impl Spell for $ty {
            fn spell(&self, atoms: &mut Atoms) {
                let $it = self;
                $($part.spell(atoms);)*
            }
        }
    )*};
}

answers! {
    ClassInfo: |class| class.is_initialized.then_some(true);
    FieldInfo: |field| field.id, field.class;
    Boxing: |boxing| boxing.cache, boxing.field;
    Callee: |callee| callee.method, callee.dispatch, callee.appendix.is_some(), callee.appendix;
}

impl<T: Spell> Spell for Option<T> {
    fn spell(&self, atoms: &mut Atoms) {
        self.iter().for_each(|known| known.spell(atoms));
    }
}

impl Spell for Dispatch {
    fn spell(&self, atoms: &mut Atoms) {
        atoms.push(Atom::Number(match *self {
            Dispatch::Interface(named) => return named.spell(atoms),
            Dispatch::Static => 0,
            Dispatch::Direct => 1,
            Dispatch::Virtual => 2,
            Dispatch::InvokeBasic => 3,
            Dispatch::LinkTo(kind) => 4 + kind as u64,
        }));
    }
}

impl Spell for Constant {
    fn spell(&self, atoms: &mut Atoms) {
        atoms.push(Atom::Number(match *self {
            Constant::Object(object) => return object.spell(atoms),
            Constant::Null => 0,
            Constant::Bool(value) => value.into(),
            Constant::Int(value) => value as u64,
            Constant::Long(value) => value as u64,
            Constant::Float(bits) => bits.into(),
            Constant::Double(bits) => bits,
        }));
    }
}

/// An argument that may be absent.
#[derive(Clone, Copy)]
struct Holder(Option<ObjectId>);

impl Spell for Holder {
    fn spell(&self, atoms: &mut Atoms) {
        self.0.map_or(Constant::Null, Constant::Object).spell(atoms);
    }
}

impl Read for Holder {
    fn read(atom: Atom<Thing>) -> Option<Self> {
        Some(Holder(ObjectId::read(atom)))
    }
}

/// Questions that are put to the view otherwise than the optimizer puts them.
impl View {
    fn is_verified(&self, method: MethodId) -> bool {
        method.handle().holder().init_state() != runtime::meta::InitState::Loaded
    }

    fn constant_in(&self, Holder(holder): Holder, field: FieldId) -> Option<Constant> {
        self.constant_field(holder, field)
    }
}

/// Lists the questions whose answers code depends on: first those of the trait, then the view's own.
macro_rules! questions {
    (
        $(fn $name:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*
        own { $(fn $own:ident($($own_argument:ident: $own_ty:ty),*) -> $own_answer:ty;)* }
    ) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(non_camel_case_types)]
        enum Question { $($name,)* $($own,)* }

        impl Question {
            /// Takes its arguments from `next`, and spells the answer.
            fn ask(self, view: &View, mut next: impl FnMut() -> Option<Atom<Thing>>) -> Option<Atoms> {
                let mut answer = Atoms::new();
                match self {
                    $(Question::$name => view.$name($(<$ty>::read(next()?)?),*).spell(&mut answer),)*
                    $(Question::$own => view.$own($(<$own_ty>::read(next()?)?),*).spell(&mut answer),)*
                }
                Some(answer)
            }
        }

        macro_rules! recorded_questions {
            () => { $(questions!(@record $name($($argument: $ty),*) -> $answer);)* };
        }

        impl Recorder<'_> {
            $(questions!(@record $own($($own_argument: $own_ty),*) -> $own_answer);)*
        }
    };
    (@record $name:ident($($argument:ident: $ty:ty),*) -> $answer:ty) => {
        fn $name(&self, $($argument: $ty),*) -> $answer {
            let answer = self.view.$name($($argument),*);
            self.record(Question::$name, &[$(&$argument),*], &answer);
            answer
        }
    };
}

questions! {
    fn class(class: ClassId) -> ClassInfo;
    fn is_subtype(class: ClassId, of: ClassId) -> bool;
    fn array_of(component: ClassId) -> Option<ClassId>;
    fn basic_array(element: BasicType) -> ClassId;
    fn argument_class(method: MethodId, argument: usize) -> Option<ClassId>;
    fn result_class(method: MethodId) -> Option<ClassId>;
    fn select(receiver: ClassId, method: MethodId) -> Option<MethodId>;
    fn boxing(method: MethodId) -> Option<Boxing>;
    fn field_at(class: ClassId, offset: u32) -> Option<FieldInfo>;
    fn referent() -> Option<FieldInfo>;
    fn scoped_value_cache() -> Option<FieldInfo>;
    fn linked_class(user: MethodId, index: u16) -> Option<ClassId>;
    fn linked_field(user: MethodId, index: u16, is_static: bool, is_store: bool) -> Option<FieldInfo>;
    fn linked_call(user: MethodId, offset: u16, kind: InvokeKind, index: u16) -> Option<Callee>;
    fn linked_constant(user: MethodId, index: u16) -> Option<Constant>;
    fn class_of(object: ObjectId) -> ClassId;
    fn array_length(array: ObjectId) -> Option<i32>;
    fn constant_element(array: ObjectId, index: i32) -> Option<Constant>;
    fn mirror_class() -> Option<ClassId>;
    fn mirror(class: ClassId) -> Option<ObjectId>;
    fn mirrored(mirror: ObjectId) -> Option<ClassId>;
    fn handle_target(handle: ObjectId) -> Option<MethodId>;
    fn member_target(member: ObjectId) -> Option<MethodId>;
    fn only_class(bound: ClassId) -> Option<ClassId>;
    fn only_target(bound: ClassId, method: MethodId) -> Option<MethodId>;
    fn unexposed_field(holder: ObjectId, field: FieldId) -> Option<Constant>;
    fn call_site_target(site: ObjectId) -> Option<ObjectId>;
    own {
        fn is_verified(method: MethodId) -> bool;
        fn constant_in(holder: Holder, field: FieldId) -> Option<Constant>;
    }
}

/// A view that keeps what it has answered.
pub struct Recorder<'a> {
    view: &'a View,
    log: RefCell<Log>,
}

#[derive(Default)]
pub struct Log {
    seen: FxHashSet<(Question, Atoms)>,
    pub facts: Vec<Fact>,
    /// Profiles guide the compiler, but the code guards whatever it takes from them.
    pub hints: Vec<Hint>,
    hinted: FxHashSet<(Site, std::mem::Discriminant<Observation<Index>>)>,
    pub numbering: Numbering,
    /// A constant was an address of this run, as the offset of a static field is.
    pub is_bound_to_run: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(view: &'a View) -> Self {
        Recorder { view, log: RefCell::default() }
    }

    pub fn into_log(self) -> Log {
        self.log.into_inner()
    }

    fn record(&self, question: Question, arguments: &[&dyn Spell], answer: &dyn Spell) {
        let mut atoms = Atoms::new();
        arguments.iter().for_each(|argument| argument.spell(&mut atoms));
        answer.spell(&mut atoms);
        let log = &mut *self.log.borrow_mut();
        if atoms.len() > arguments.len() && log.seen.insert((question, atoms.clone())) {
            let stored = |atom| match atom {
                Atom::Thing(thing) => Atom::Thing(log.numbering.index_of(thing)),
                Atom::Number(number) => {
                    log.is_bound_to_run |= u32::try_from(number).is_ok_and(runtime::arena::is_of_this_run);
                    Atom::Number(number)
                }
            };
            let atoms = atoms.into_iter().map(stored).collect();
            log.facts.push(Fact { question, atoms });
        }
    }

    fn hint(&self, site: Site, observation: Observation<ClassId>) {
        let log = &mut *self.log.borrow_mut();
        let Some(observation) = observation.rename(|class| Some(log.numbering.index_of_guess(class.handle()))) else {
            return;
        };
        if matches!(observation, Observation::Failed(_))
            || log.hinted.insert((site, std::mem::discriminant(&observation)))
        {
            let method = log.numbering.index_of(Thing::Method(site.method.handle()));
            log.hints.push(Hint { method, position: site.position, observation });
        }
    }
}

impl Vm for Recorder<'_> {
    recorded_questions!();

    fn body(&self, method: MethodId) -> Option<Body> {
        self.view.body(method).filter(|_| self.is_verified(method))
    }

    fn constant_field(&self, holder: Option<ObjectId>, field: FieldId) -> Option<Constant> {
        self.constant_in(Holder(holder), field)
    }

    // These follow from which class or method it is.

    fn method(&self, method: MethodId) -> MethodInfo {
        self.view.method(method)
    }

    fn catches_out_of_memory(&self, class: ClassId) -> bool {
        self.view.catches_out_of_memory(class)
    }

    fn class_name(&self, class: ClassId) -> String {
        self.view.class_name(class)
    }

    fn method_name(&self, method: MethodId) -> String {
        self.view.method_name(method)
    }

    fn field_name(&self, field: FieldId) -> String {
        self.view.field_name(field)
    }

    fn branch_counts(&self, site: Site) -> [u32; 2] {
        let counts = self.view.branch_counts(site);
        self.hint(site, Observation::Branch(counts));
        counts
    }

    fn switch_counts(&self, site: Site) -> Vec<u32> {
        let counts = self.view.switch_counts(site);
        self.hint(site, Observation::Switch(counts.clone()));
        counts
    }

    fn type_profile(&self, site: Site) -> TypeProfile {
        let profile = self.view.type_profile(site);
        self.hint(
            site,
            Observation::Types { classes: profile.classes.clone(), others: profile.others, nulls: profile.nulls },
        );
        profile
    }

    fn has_thrown(&self, site: Site) -> bool {
        self.view.has_thrown(site).then(|| self.hint(site, Observation::Thrown)).is_some()
    }

    fn has_failed(&self, site: Site, reason: Reason) -> bool {
        let noted_at = if reason.is_per_method() { Site { position: 0, ..site } } else { site };
        self.view.has_failed(site, reason).then(|| self.hint(noted_at, Observation::Failed(reason))).is_some()
    }
}

impl Fact {
    /// One that does not hold yet may later. One that does stays true, or is among the view's assumptions.
    pub fn holds(&self, view: &View, bindings: &mut Bindings, classes: &mut Classes) -> bool {
        let mut recorded = self.atoms.iter().copied();
        let argument = || match recorded.next()? {
            Atom::Thing(index) => bindings.find(index, classes).map(Atom::Thing),
            Atom::Number(number) => Some(Atom::Number(number)),
        };
        let Some(answer) = self.question.ask(view, argument) else { return false };
        recorded.len() <= answer.len()
            && recorded.zip(answer).all(|atoms| match atoms {
                (Atom::Thing(index), Atom::Thing(thing)) => bindings.unify(index, thing, classes),
                (Atom::Number(then), Atom::Number(now)) => then == now,
                _ => false,
            })
    }
}
