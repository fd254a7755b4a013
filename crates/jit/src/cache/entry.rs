//! One compilation in the cache: making it, and checking it in a later run.

use codegen::Relocatable;
use codegen::ids::Names;
use optimizer::vm::{ClassId, MethodId, Site};
use regcode::Position;
use runtime::owner::CodeRoots;
use runtime::relocation::Moves;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::facts::{Fact, Log};
use super::names::{Bindings, Classes, Fingerprint, Index, Name, Thing};
use super::profiles::{EarlierProfiles, Hint};
use crate::assumptions::Assumption;
use crate::queue::Task;
use crate::view::View;

/// What the code is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Subject {
    class: Fingerprint,
    method: u32,
    osr: Option<Position>,
}

impl Subject {
    pub fn of(Task { method, osr }: Task, classes: &mut Classes) -> Subject {
        Subject { class: classes.fingerprint(method.holder()), method: method.index(), osr }
    }

    pub fn is_loaded(self, classes: &Classes) -> bool {
        classes.has(self.class)
    }

    /// `None` unless its class is loaded. That is added to `roots`, which must be held.
    pub fn task(self, classes: &Classes, roots: &CodeRoots) -> Option<Task> {
        Some(Task { method: classes.find(self.class, roots)?.methods().nth(self.method as usize)?, osr: self.osr })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub subject: Subject,
    /// How often its file has been rewritten since a run last installed it.
    pub age: u8,
    /// It is quick code that names nothing outside the snapshot, so it may serve any program.
    pub is_general: bool,
    /// An [`Assumptions`]. Most entries of a file are not needed at once, so each is decoded when it is.
    assumptions: ByteBuf,
    pub code: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct Assumptions {
    names: Vec<Name>,
    root: Index,
    facts: Vec<Fact>,
    /// The names whose addresses the code holds.
    needed: Vec<Index>,
    hints: Vec<Hint>,
}

impl Entry {
    /// `None` if the code depends on something that a later run could not find.
    pub fn new(
        task: Task,
        is_thorough: bool,
        mut log: Log,
        code: &Relocatable,
        classes: &mut Classes,
    ) -> Option<Entry> {
        let (code, addresses) = code.serialize().filter(|_| !log.is_bound_to_run)?;
        let root = log.numbering.index_of(Thing::Method(task.method));
        let names = log.numbering.into_names(classes);
        let by_address: FxHashMap<u32, Index> =
            names.iter().zip(0..).flat_map(|(name, index)| name.addresses.map(|address| (address, index))).collect();
        let needed = addresses.iter().map(|address| by_address.get(address).copied()).collect::<Option<_>>()?;
        let is_general = !is_thorough && names.iter().all(Name::is_general);
        let assumptions =
            postcard::to_allocvec(&Assumptions { names, root, facts: log.facts, needed, hints: log.hints }).ok()?;
        Some(Entry {
            subject: Subject::of(task, classes),
            age: 0,
            is_general,
            assumptions: assumptions.into(),
            code: code.into(),
        })
    }

    pub fn size(&self) -> usize {
        self.assumptions.len() + self.code.len()
    }
}

/// The checking of an entry, which goes on from where it stopped as the program loads and initialises more.
///
/// Its roots must be held during each step.
pub struct Check {
    pub task: Task,
    view: View,
    bindings: Bindings,
    facts: std::iter::Peekable<std::vec::IntoIter<Fact>>,
    needed: Vec<Index>,
    hints: Vec<Hint>,
}

impl Check {
    pub fn start(entry: &Entry, task: Task, view: View, classes: &mut Classes) -> Option<Check> {
        let Assumptions { names, root, facts, needed, hints } = postcard::from_bytes(&entry.assumptions).ok()?;
        let mut bindings = Bindings::new(names, view.roots().clone());
        let facts = facts.into_iter().peekable();
        let is_for_task = bindings.unify(root, Thing::Method(task.method), classes);
        is_for_task.then_some(Check { task, view, bindings, facts, needed, hints })
    }

    pub fn roots(&self) -> &CodeRoots {
        self.view.roots()
    }

    /// Once everything that the code assumed is true, where its addresses are now.
    pub fn advance(&mut self, classes: &mut Classes) -> Option<Moves> {
        while self.facts.next_if(|fact| fact.holds(&self.view, &mut self.bindings, classes)).is_some() {}
        self.facts.peek().is_none().then(|| self.bindings.moves(&self.needed, classes))?
    }

    /// What the facts that have been checked so far rely on.
    pub fn assumptions(&self) -> Vec<Assumption> {
        self.view.assumptions()
    }

    /// Compiled code folds a static final, on HotSpot too, so a program can count on seeing a write by `Unsafe` or JNI
    /// only in code that is not hot yet. Cached code is installed long before that, so it assumes that there is none.
    pub fn assumptions_of_code(&self) -> Vec<Assumption> {
        self.bindings.static_finals().map(Assumption::Unexposed).chain(self.assumptions()).collect()
    }

    pub fn pass_on_profiles(mut self, profiles: &EarlierProfiles, classes: &Classes) {
        let observations = self.hints.into_iter().filter_map(|Hint { method, position, observation }| {
            let Thing::Method(method) = self.bindings.find(method, classes)? else { return None };
            let class = |index| {
                if let Thing::Class(class) = self.bindings.find(index, classes)? {
                    Some(ClassId::of(class))
                } else {
                    None
                }
            };
            Some((Site { method: MethodId::of(method), position }, observation.rename(class)?))
        });
        profiles.remember(observations.collect());
    }
}
