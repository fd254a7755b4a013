//! Loader constraints (JVMS 5.3.4).
//!
//! The verifier compares types by name. When a value passes between classes of two loaders, both must therefore mean
//! the same class by that name, whether they have loaded it yet or not.

use classfile::{FieldType, MethodType};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Class, Loader, Result, throw};

/// For each name, the disjoint groups of loaders that must agree on it. Held while a loader binds a name.
static GROUPS: Mutex<FxHashMap<&'static str, Vec<Vec<Loader>>>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

/// The names in a field or method descriptor that two loaders could disagree on. Only the JDK defines `java.*`.
pub(crate) fn disputable_names(descriptor: &'static str) -> impl Iterator<Item = &'static str> {
    let method = MethodType::parse(descriptor).ok();
    let field = method.is_none().then(|| FieldType::parse(descriptor).ok()).flatten();
    let types = method.into_iter().flat_map(|method| method.parameters().chain(method.result)).chain(field);
    let names = types.filter_map(|ty| ty.descriptor().trim_start_matches('[').strip_prefix('L')?.strip_suffix(';'));
    names.filter(|name| !name.starts_with("java/"))
}

/// Makes two loaders agree on the names in a descriptor. The error is a name on which they already differ.
pub(crate) fn impose(first: Loader, second: Loader, descriptor: &'static str) -> std::result::Result<(), &'static str> {
    if always_agree(first, second) {
        return Ok(());
    }
    disputable_names(descriptor).try_for_each(|name| join(name, [first, second]).ok_or(name))
}

/// Whether two loaders are bound to agree on the names in a descriptor already.
pub(crate) fn are_in_force(first: Loader, second: Loader, descriptor: &'static str) -> bool {
    let is_settled = |name| {
        let loaders = [first, second].map(|loader| loader.answering_for(name));
        let has_both = |group: &Vec<Loader>| loaders.iter().all(|loader| group.contains(loader));
        loaders[0].loaded(name).is_some_and(|class| loaders[1].loaded(name) == Some(class))
            || GROUPS.lock().get(name).is_some_and(|groups| groups.iter().any(has_both))
    };
    always_agree(first, second) || disputable_names(descriptor).all(is_settled)
}

/// The JDK's own loaders divide the packages among themselves.
fn always_agree(first: Loader, second: Loader) -> bool {
    first == second || first.is_built_in() && second.is_built_in()
}

fn join(name: &'static str, loaders: [Loader; 2]) -> Option<()> {
    let loaders = loaders.map(|loader| loader.answering_for(name));
    let mut all = GROUPS.lock();
    let groups = all.entry(name).or_default();
    let is_involved = |group: &Vec<Loader>| loaders.iter().any(|loader| group.contains(loader));
    let mut joined: Vec<Loader> = groups.iter().filter(|group| is_involved(group)).flatten().copied().collect();
    for loader in loaders {
        joined.extend((!joined.contains(&loader)).then_some(loader));
    }
    let mut classes = joined.iter().filter_map(|loader| loader.loaded(name));
    let first = classes.next();
    classes.all(|class| Some(class) == first).then(|| {
        groups.retain(|group| !is_involved(group));
        groups.push(joined);
    })
}

impl Loader {
    /// Binds a class's name to it, unless the name is bound already. Returns what the name means from now on.
    pub(super) fn record(self, class: Class) -> Result<Class> {
        let (name, all) = (class.name(), GROUPS.lock());
        let group = all.get(name).into_iter().flatten().find(|group| group.contains(&self));
        let rival = group.into_iter().flatten().find_map(|loader| loader.loaded(name)).filter(|&other| other != class);
        if let Some(rival) = rival.filter(|_| self.loaded(name).is_none()) {
            let kind = if class.is_interface() { "interface" } else { "class" };
            throw!(
                LinkageError,
                "loader constraint violation: loader {} wants to load {kind} {class}. A different {kind} with the same \
                 name was previously loaded by {}. ({rival} is in {})",
                self.describe(),
                rival.loader().describe(),
                rival.describe_origin()
            );
        }
        Ok(self.record_as(name, class))
    }
}
