//! Loader constraints (JVMS 5.3.4).
//!
//! The verifier compares types by name. When a value passes between classes of two loaders, both must therefore mean
//! the same class by that name, whether they have loaded it yet or not.

use classfile::{FieldType, MethodType};
use meta::owner::Swept;
use meta::{Class, Loader, Result, throw};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::prelude::*;

/// For one name, the disjoint groups of loaders that must agree on it, as a union-find forest.
#[derive(Default)]
struct Groups {
    members: FxHashMap<Loader, usize>,
    nodes: Vec<Node>,
}

struct Node {
    /// At the root of a group, the node itself.
    parent: usize,
    /// At the root, the class that the name means to the group, once one of its loaders has bound it.
    class: Option<Class>,
}

/// Held while a loader binds a name.
static GROUPS: Swept<FxHashMap<Box<str>, Groups>> = Swept::new(FxHashMap::with_hasher(FxBuildHasher), |names| {
    names.values_mut().for_each(Groups::forget_dead);
    names.retain(|_, groups| groups.members.len() > 1);
});

impl Groups {
    /// Each search halves the path.
    fn root_of(&mut self, mut node: usize) -> usize {
        while self.nodes[node].parent != node {
            self.nodes[node].parent = self.nodes[self.nodes[node].parent].parent;
            node = self.nodes[node].parent;
        }
        node
    }

    /// The root of the loader's group, if it is in one.
    fn find(&mut self, loader: Loader) -> Option<usize> {
        self.members.get(&loader).copied().map(|node| self.root_of(node))
    }

    fn add_group(&mut self, class: Option<Class>) -> usize {
        self.nodes.push(Node { parent: self.nodes.len(), class });
        self.nodes.len() - 1
    }

    fn find_or_add(&mut self, name: &str, loader: Loader) -> usize {
        self.find(loader).unwrap_or_else(|| {
            let node = self.add_group(loader.loaded(name));
            self.members.insert(loader, node);
            node
        })
    }

    /// A dead class was bound only by dead loaders, so the rest of its group are free to agree on another.
    fn forget_dead(&mut self) {
        if self.members.keys().all(|loader| !loader.owner().is_dead()) {
            return;
        }
        let (mut old, mut roots) = (std::mem::take(self), FxHashMap::default());
        for (loader, node) in std::mem::take(&mut old.members).into_iter().filter(|(it, _)| !it.owner().is_dead()) {
            let root = old.root_of(node);
            let class = old.nodes[root].class.filter(|class| !class.owner().is_dead());
            let group = *roots.entry(root).or_insert_with(|| self.add_group(class));
            self.members.insert(loader, group);
        }
    }
}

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
        let in_one_group = || {
            let roots = GROUPS.lock().get_mut(name).map(|groups| loaders.map(|loader| groups.find(loader)));
            matches!(roots, Some([Some(first), Some(second)]) if first == second)
        };
        loaders[0].loaded(name).is_some_and(|class| loaders[1].loaded(name) == Some(class)) || in_one_group()
    };
    always_agree(first, second) || disputable_names(descriptor).all(is_settled)
}

/// The JDK's own loaders divide the packages among themselves, unless the boot loader has been given more.
fn always_agree(first: Loader, second: Loader) -> bool {
    first == second || first.is_built_in() && second.is_built_in() && super::boot_path::entries().next().is_none()
}

fn join(name: &'static str, loaders: [Loader; 2]) -> Option<()> {
    let names = &mut *GROUPS.lock();
    let groups = names.entry(name.into()).or_default();
    let [first, second] = loaders.map(|loader| groups.find_or_add(name, loader.answering_for(name)));
    let classes = [first, second].map(|root| groups.nodes[root].class);
    if matches!(classes, [Some(one), Some(other)] if one != other) {
        return None;
    }
    // The older group is mostly the larger.
    groups.nodes[first.max(second)].parent = first.min(second);
    groups.nodes[first.min(second)].class = classes[0].or(classes[1]);
    Some(())
}

/// Binds a class's name to it, unless the name is bound already. Returns what the name means from now on.
pub(super) fn record(loader: Loader, class: Class) -> Result<Class> {
    let (name, names) = (class.name(), &mut *GROUPS.lock());
    let bound = loader.loaded(name).unwrap_or(class);
    let agree = |groups: &mut Groups| groups.find(loader).map(|root| *groups.nodes[root].class.get_or_insert(bound));
    let agreed = names.get_mut(name).and_then(agree);
    if let Some(rival) = agreed.filter(|&agreed| agreed != class && loader.loaded(name).is_none()) {
        let kind = if class.is_interface() { "interface" } else { "class" };
        throw!(
            LinkageError,
            "loader constraint violation: loader {} wants to load {kind} {class}. A different {kind} with the same \
             name was previously loaded by {}. ({rival} is in {})",
            loader.describe(),
            rival.loader().describe(),
            rival.describe_origin()
        );
    }
    Ok(loader.record_as(name, class))
}
