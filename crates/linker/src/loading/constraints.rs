//! Loader constraints (JVMS 5.3.4).
//!
//! The verifier compares types by name. When a value passes between classes of two loaders, both must therefore mean
//! the same class by that name, whether they have loaded it yet or not.

use classfile::{FieldType, MethodType};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::prelude::*;
use crate::{Class, Loader, Result, throw};

/// For each name, the disjoint groups of loaders that must agree on it, as a union-find forest.
struct Groups {
    /// The node of each loader that is constrained in a name.
    members: FxHashMap<(&'static str, Loader), usize>,
    nodes: Vec<Node>,
}

struct Node {
    /// At the root of a group, the node itself.
    parent: usize,
    /// At the root, the class that the name means to the group, once one of its loaders has bound it.
    class: Option<Class>,
}

/// Held while a loader binds a name.
static GROUPS: Mutex<Groups> = Mutex::new(Groups { members: FxHashMap::with_hasher(FxBuildHasher), nodes: Vec::new() });

impl Groups {
    /// The root of the loader's group, if it is in one. Each search halves the path.
    fn find(&mut self, name: &'static str, loader: Loader) -> Option<usize> {
        let mut node = *self.members.get(&(name, loader))?;
        while self.nodes[node].parent != node {
            self.nodes[node].parent = self.nodes[self.nodes[node].parent].parent;
            node = self.nodes[node].parent;
        }
        Some(node)
    }

    fn find_or_add(&mut self, name: &'static str, loader: Loader) -> usize {
        self.find(name, loader).unwrap_or_else(|| {
            let node = self.nodes.len();
            self.nodes.push(Node { parent: node, class: loader.loaded(name) });
            self.members.insert((name, loader), node);
            node
        })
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
            let groups = &mut *GROUPS.lock();
            groups.find(name, loaders[0]).is_some_and(|root| groups.find(name, loaders[1]) == Some(root))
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
    let groups = &mut *GROUPS.lock();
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
    let (name, groups) = (class.name(), &mut *GROUPS.lock());
    let agreed = groups.find(name, loader).map(|root| *groups.nodes[root].class.get_or_insert(class));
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
