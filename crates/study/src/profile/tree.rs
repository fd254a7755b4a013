//! All the stacks of a profile, with their common beginnings shared.

use runtime::{Class, Method};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// How a frame was running, or what was going on in place of Java code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Interpreted,
    Compiled,
    Inlined,
    Intrinsic,
    Native,
    Runtime,
    Collector,
    Compiler,
    Waiting,
    /// The frame is the class of a new object.
    Object,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Method(Method),
    Class(Class),
    /// An index into [`Tree::labels`].
    Label(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    pub name: Name,
    /// In a method's bytecode.
    pub offset: u16,
    pub tier: Tier,
}

/// A stack. One without a caller stands for all the threads of one name, which is its frame's.
pub struct Node {
    /// An earlier node.
    pub caller: Option<usize>,
    pub frame: Frame,
    /// What was counted for just this stack.
    pub own: u64,
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub labels: Vec<String>,
    node_indices: FxHashMap<(Option<usize>, Frame), usize>,
    label_indices: FxHashMap<String, usize>,
}

impl Frame {
    pub fn of(method: Method, offset: u16, tier: Tier) -> Frame {
        Frame { name: Name::Method(method), offset, tier }
    }
}

impl Tree {
    /// A frame that is no method.
    pub fn label(&mut self, text: &str, tier: Tier) -> Frame {
        let index = self.label_indices.get(text).copied().unwrap_or_else(|| {
            self.label_indices.insert(text.into(), self.labels.len());
            self.labels.push(text.into());
            self.labels.len() - 1
        });
        Frame { name: Name::Label(index), offset: 0, tier }
    }

    /// The node of a thread's frames, which are given innermost first.
    pub fn node(&mut self, thread: &str, frames: &[Frame]) -> usize {
        let root = self.label(thread, Tier::Runtime);
        let root = self.callee(None, root);
        frames.iter().rev().fold(root, |caller, &frame| self.callee(Some(caller), frame))
    }

    fn callee(&mut self, caller: Option<usize>, frame: Frame) -> usize {
        *self.node_indices.entry((caller, frame)).or_insert_with(|| {
            self.nodes.push(Node { caller, frame, own: 0 });
            self.nodes.len() - 1
        })
    }
}
