//! Names for classes, methods, fields and objects that mean the same in another run, and how that run finds them.

use runtime::owner::{CodeRoots, Hold, Swept};
use runtime::relocation::Moves;
use runtime::threads::without_collection;
use runtime::{Class, Field, Id, Loader, Method, Root, arena, census};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// Something of this run that compiled code can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Class(Class),
    Method(Method),
    Field(Field),
    Object(Root),
}

/// An index into a list of names.
pub type Index = u32;

/// Stands for a class's bytes, its supertypes' and all else that its layout and tables follow from.
pub type Fingerprint = u128;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Kind {
    /// Several loaders may have a class with one fingerprint, so only a fact can say which is meant. A class from a
    /// profile is a guess, which the code tests, and so it may be any of them.
    Class {
        fingerprint: Fingerprint,
        is_guess: bool,
    },
    Array {
        component: Index,
    },
    Method {
        holder: Index,
        number: u32,
    },
    Field {
        holder: Index,
        number: u32,
    },
    /// An object has no name of its own. It is whatever the first fact that mentions it leads to.
    Object,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Name {
    kind: Kind,
    /// In the run that compiled the code.
    pub addresses: [u32; 2],
}

impl Name {
    /// Whether any program may have it.
    pub fn is_general(&self) -> bool {
        matches!(self.kind, Kind::Object | Kind::Array { .. }) || arena::is_from_snapshot(self.addresses[0])
    }
}

impl Thing {
    /// The addresses that code may hold for it.
    fn addresses(self) -> [u32; 2] {
        match self {
            Thing::Class(class) => [class.bits(), class.init_cell().as_ptr() as usize as u32],
            Thing::Method(method) => [method.bits(); 2],
            Thing::Field(field) => [field.bits(), if field.is_static() { field.offset() as u32 } else { field.bits() }],
            Thing::Object(root) => [root.bits(); 2],
        }
    }
}

/// The fingerprints of this run's classes.
#[derive(Default)]
pub struct Classes {
    indexed: usize,
}

struct Known {
    fingerprints: FxHashMap<Class, Fingerprint>,
    /// Of several classes with one fingerprint, the first.
    by_fingerprint: FxHashMap<Fingerprint, Class>,
}

/// These have a lock of their own, since that of the cache is held while a collection is awaited.
static KNOWN: Swept<Known> = Swept::new(
    Known {
        fingerprints: FxHashMap::with_hasher(FxBuildHasher),
        by_fingerprint: FxHashMap::with_hasher(FxBuildHasher),
    },
    |known| {
        known.fingerprints.retain(|class, _| !class.owner().is_dead());
        known.by_fingerprint.retain(|_, class| !class.owner().is_dead());
    },
);

impl Classes {
    pub fn fingerprint(&mut self, class: Class) -> Fingerprint {
        if arena::is_from_snapshot(class.bits()) {
            return class.bits().into();
        }
        if let Some(&known) = KNOWN.lock().fingerprints.get(&class) {
            return known;
        }
        let (mut hash, loader) = (Xxh3::new(), class.loader());
        hash.update(class.file_bytes());
        hash.update(&[u8::from(loader == Loader::BOOT), loader.is_trusted().into(), class.flags().bits()]);
        for &parent in class.superclass().iter().chain(class.interfaces()) {
            hash.update(&self.fingerprint(parent).to_le_bytes());
        }
        // Which methods override which also depends on who shares a loader.
        class.ancestry().for_each(|ancestor| hash.update(&[u8::from(ancestor.loader() == loader)]));
        // The top bit keeps it apart from the addresses that stand for the snapshot's classes.
        *KNOWN.lock().fingerprints.entry(class).or_insert(hash.digest128() | 1 << 127)
    }

    /// Takes note of the classes that have been defined since the last call.
    pub fn catch_up(&mut self) {
        let count = census::defined_count();
        if count == self.indexed {
            return;
        }
        let (classes, _holds) = without_collection(|| {
            let classes = census::defined_since(std::mem::replace(&mut self.indexed, count));
            let holds = Hold::each(classes.iter().map(|class| class.owner()));
            (classes, holds)
        });
        for class in classes {
            let fingerprint = self.fingerprint(class);
            KNOWN.lock().by_fingerprint.entry(fingerprint).or_insert(class);
        }
    }

    pub fn has(&self, fingerprint: Fingerprint) -> bool {
        u32::try_from(fingerprint).is_ok() || KNOWN.lock().by_fingerprint.contains_key(&fingerprint)
    }

    /// The class is added to `roots`, which must be held.
    pub fn find(&self, fingerprint: Fingerprint, roots: &CodeRoots) -> Option<Class> {
        let find = || KNOWN.lock().by_fingerprint.get(&fingerprint).copied().inspect(|&class| roots.add_class(class));
        match u32::try_from(fingerprint) {
            // SAFETY: a run with this same snapshot took the fingerprint from a class in it.
            Ok(bits) => Some(unsafe { Class::from_bits(bits) }),
            Err(_) => self.has(fingerprint).then(|| without_collection(find))?,
        }
    }
}

/// Numbers the things that one compilation meets.
#[derive(Default)]
pub struct Numbering {
    things: Vec<Thing>,
    indices: FxHashMap<Thing, Index>,
    guesses: FxHashSet<Class>,
}

impl Numbering {
    pub fn index_of(&mut self, thing: Thing) -> Index {
        *self.indices.entry(thing).or_insert_with(|| {
            self.things.push(thing);
            self.things.len() as Index - 1
        })
    }

    /// For a class that a profile has named.
    pub fn index_of_guess(&mut self, class: Class) -> Index {
        self.guesses.insert(class.element());
        self.index_of(Thing::Class(class))
    }

    pub fn into_names(mut self, classes: &mut Classes) -> Vec<Name> {
        let mut names = Vec::with_capacity(self.things.len());
        while let Some(&thing) = self.things.get(names.len()) {
            let mut index_of = |class| self.index_of(Thing::Class(class));
            let kind = match thing {
                Thing::Class(class) => match class.component() {
                    Some(component) => Kind::Array { component: index_of(component) },
                    None => {
                        Kind::Class { fingerprint: classes.fingerprint(class), is_guess: self.guesses.contains(&class) }
                    }
                },
                Thing::Method(method) => Kind::Method { holder: index_of(method.holder()), number: method.index() },
                Thing::Field(field) => Kind::Field { holder: index_of(field.holder()), number: field.index() },
                Thing::Object(_) => Kind::Object,
            };
            names.push(Name { kind, addresses: thing.addresses() });
        }
        names
    }
}

/// What each name of a cached entry is in this run. No two names are ever the same thing, as they were not then.
pub struct Bindings {
    names: Vec<Name>,
    things: Vec<Option<Thing>>,
    taken: FxHashSet<Thing>,
    roots: CodeRoots,
}

impl Bindings {
    pub fn new(names: Vec<Name>, roots: CodeRoots) -> Bindings {
        Bindings { things: vec![None; names.len()], names, taken: FxHashSet::default(), roots }
    }

    fn bind(&mut self, index: Index, thing: Thing) -> Option<Thing> {
        // Code holds the snapshot's addresses as they are.
        let [old, _] = self.names[index as usize].addresses;
        let is_free = (!arena::is_from_snapshot(old) || thing.addresses()[0] == old) && self.taken.insert(thing);
        is_free.then(|| *self.things[index as usize].insert(thing))
    }

    /// What the name is bound to, or else what it leads to by itself, if that exists yet.
    pub fn find(&mut self, index: Index, classes: &Classes) -> Option<Thing> {
        if let Some(thing) = self.things[index as usize] {
            return Some(thing);
        }
        let Name { kind, addresses: [old, _] } = self.names[index as usize];
        let class = |this: &mut Self, index| match this.find(index, classes)? {
            Thing::Class(class) => Some(class),
            _ => None,
        };
        let thing = match kind {
            Kind::Class { fingerprint, is_guess } if is_guess || arena::is_from_snapshot(old) => {
                Thing::Class(classes.find(fingerprint, &self.roots)?)
            }
            Kind::Array { component } => Thing::Class(class(self, component)?.array_class()),
            Kind::Method { holder, number } => Thing::Method(class(self, holder)?.methods().nth(number as usize)?),
            Kind::Field { holder, number } => Thing::Field(class(self, holder)?.fields().nth(number as usize)?),
            Kind::Class { .. } | Kind::Object => return None,
        };
        self.bind(index, thing)
    }

    /// Whether the name can be this thing, which it then is.
    pub fn unify(&mut self, index: Index, thing: Thing, classes: &mut Classes) -> bool {
        if let Some(bound) = self.things[index as usize] {
            return bound == thing;
        }
        let fits = match (self.names[index as usize].kind, thing) {
            (Kind::Class { fingerprint, .. }, Thing::Class(class)) => {
                !class.is_array() && classes.fingerprint(class) == fingerprint
            }
            (Kind::Array { component }, Thing::Class(class)) => {
                class.component().is_some_and(|actual| self.unify(component, Thing::Class(actual), classes))
            }
            (Kind::Method { holder, number }, Thing::Method(method)) => {
                method.index() == number && self.unify(holder, Thing::Class(method.holder()), classes)
            }
            (Kind::Field { holder, number }, Thing::Field(field)) => {
                field.index() == number && self.unify(holder, Thing::Class(field.holder()), classes)
            }
            (kind, thing) => matches!((kind, thing), (Kind::Object, Thing::Object(_))),
        };
        fits && self.bind(index, thing).is_some()
    }

    pub fn static_finals(&self) -> impl Iterator<Item = Field> {
        let fields =
            self.taken.iter().filter_map(|&thing| if let Thing::Field(field) = thing { Some(field) } else { None });
        fields.filter(|field| field.is_static() && field.is_final())
    }

    /// Where the addresses of these names are now, once all have been found.
    pub fn moves(&mut self, needed: &[Index], classes: &Classes) -> Option<Moves> {
        let mut moves = Moves::default();
        for &index in needed {
            moves.extend(self.names[index as usize].addresses.into_iter().zip(self.find(index, classes)?.addresses()));
        }
        Some(moves)
    }
}
