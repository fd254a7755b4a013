//! What compiled code has assumed, and what is true so far.
//!
//! A compilation notes each assumption as the optimizer asks for it. They are checked again, and registered, under the
//! same lock as its code is published. A change takes that lock too, so either the code is turned down, or it is
//! [invalidated](super::invalidation).

use std::fmt;

use classfile::Access;
use runtime::{Class, Field, Method};
use rustc_hash::{FxHashMap, FxHashSet};

/// Names a call site for as long as it keeps its target.
pub type SiteKey = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assumption {
    OnlyClass { bound: Class, class: Class },
    OnlyTarget { bound: Class, method: Method, target: Method },
    Unexposed(Field),
    CallSite(SiteKey),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    /// The class may have instances now.
    Instances(Class),
    Exposure(Field),
    Retargeting(SiteKey),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Change::Instances(class) => write!(f, "{class} is initialised"),
            Change::Exposure(field) => write!(f, "{}.{} may be written", field.holder(), field.name()),
            Change::Retargeting(_) => write!(f, "a call site has a new target"),
        }
    }
}

impl Assumption {
    /// A change of a class is looked up under each of its superclasses too.
    fn key(self) -> Change {
        match self {
            Assumption::OnlyClass { bound, .. } | Assumption::OnlyTarget { bound, .. } => Change::Instances(bound),
            Assumption::Unexposed(field) => Change::Exposure(field),
            Assumption::CallSite(key) => Change::Retargeting(key),
        }
    }

    /// For a change that has its key.
    fn survives(self, change: Change) -> bool {
        match (self, change) {
            (Assumption::OnlyClass { class, .. }, Change::Instances(new)) => new == class,
            (Assumption::OnlyTarget { method, target, .. }, Change::Instances(new)) => {
                new.select(method).ok() == Some(target)
            }
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Assumptions {
    /// For each class, those among it and its subclasses that may have instances.
    instantiable: FxHashMap<Class, Vec<Class>>,
    /// Such classes only wait here until something is to be assumed, which spares start-up that table.
    unsorted: Vec<Class>,
    is_sorting: bool,
    exposed: FxHashSet<Field>,
    call_sites: FxHashSet<SiteKey>,
    last_site: SiteKey,
    /// Each with the id of a unit that is installed.
    dependents: FxHashMap<Change, Vec<(u32, Assumption)>>,
}

/// Whether an instance can be of exactly this class.
pub fn is_concrete(class: Class) -> bool {
    !class.access().intersects(Access::ABSTRACT | Access::INTERFACE) && !class.is_array()
}

/// Nothing is assumed of `Object`, which has arrays among its instances.
fn bounds_of(class: Class) -> impl Iterator<Item = Class> {
    class.ancestry().filter(|bound| bound.superclass().is_some())
}

impl Assumptions {
    fn instantiable(&self, bound: Class) -> &[Class] {
        self.instantiable.get(&bound).map_or(&[], Vec::as_slice)
    }

    /// One of the classes that an instance of `bound` can have. Each assumption about a class starts from it.
    pub fn first_class(&mut self, bound: Class) -> Option<Class> {
        self.is_sorting = true;
        std::mem::take(&mut self.unsorted).into_iter().for_each(|class| self.apply(Change::Instances(class)));
        self.instantiable(bound).first().copied()
    }

    pub fn holds(&self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::OnlyClass { bound, .. } | Assumption::OnlyTarget { bound, .. } => {
                self.instantiable(bound).iter().all(|&class| assumption.survives(Change::Instances(class)))
            }
            Assumption::Unexposed(field) => !self.exposed.contains(&field),
            Assumption::CallSite(key) => self.call_sites.contains(&key),
        }
    }

    pub fn all_hold(&self, assumptions: &[Assumption]) -> bool {
        assumptions.iter().all(|&assumption| self.holds(assumption))
    }

    /// Takes the key that a call site has, or zero, and returns the one to give it.
    pub fn watch_call_site(&mut self, key: SiteKey) -> SiteKey {
        self.last_site += SiteKey::from(key == 0);
        let key = if key == 0 { self.last_site } else { key };
        self.call_sites.insert(key);
        key
    }

    pub fn register(&mut self, unit: u32, assumptions: &[Assumption]) {
        assumptions.iter().for_each(|&it| self.dependents.entry(it.key()).or_default().push((unit, it)));
    }

    /// The units whose assumptions a change would break. One may come several times.
    pub fn broken_by(&self, change: Change) -> impl Iterator<Item = u32> {
        let class = if let Change::Instances(class) = change { Some(class) } else { None };
        let keys = class.into_iter().flat_map(bounds_of).skip(1).map(Change::Instances).chain([change]);
        let dependents = keys.filter_map(|key| self.dependents.get(&key)).flatten();
        dependents.filter(move |(_, assumption)| !assumption.survives(change)).map(|&(unit, _)| unit)
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Instances(class) if !self.is_sorting => self.unsorted.push(class),
            // A class can begin its initialisation again, or have objects in the snapshot.
            Change::Instances(class) if self.instantiable(class).contains(&class) => {}
            Change::Instances(class) => {
                bounds_of(class).for_each(|bound| self.instantiable.entry(bound).or_default().push(class))
            }
            Change::Exposure(field) => _ = self.exposed.insert(field),
            Change::Retargeting(key) => _ = self.call_sites.remove(&key),
        }
    }

    pub fn forget_dead(&mut self) {
        self.instantiable.retain(|bound, classes| {
            classes.retain(|class| !class.owner().is_dead());
            !bound.owner().is_dead()
        });
        self.unsorted.retain(|class| !class.owner().is_dead());
        self.exposed.retain(|field| !field.holder().owner().is_dead());
    }

    /// Forgets the other units, and the call sites that only they have watched.
    pub fn retain_units(&mut self, is_installed: impl Fn(u32) -> bool) {
        self.dependents.retain(|_, dependents| {
            dependents.retain(|&(unit, _)| is_installed(unit));
            !dependents.is_empty()
        });
        self.call_sites.retain(|&key| self.dependents.contains_key(&Change::Retargeting(key)));
    }
}
