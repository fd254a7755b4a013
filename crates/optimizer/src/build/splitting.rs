//! Keeps apart the paths that would merge a new object with a constant, such as an `Optional` with the empty one.
//!
//! The object would have to be allocated at the merge. Instead each kind of path gets its own copy of the following
//! instructions, until the register has died. This is splitting, as in Chambers and Ungar, "Iterative Type Analysis and
//! Extended Message Splitting".

use regcode::{Position, Reg};

use super::{Builder, Path, Step};
use crate::ir::Op;

/// Paths merge after all once the copies have this many nodes.
const MAX_NODES: usize = 600;

impl Builder<'_> {
    /// Takes from the paths that arrive at a position those that are to go on by themselves, and builds on from them.
    pub(super) fn split_off(&mut self, paths: &mut Vec<Path>, position: Position) -> Step {
        let settings = self.settings;
        if paths.len() < 2 || !settings.speculate || self.split_nodes > MAX_NODES {
            return Ok(());
        }
        let reg = self.frame().flow.liveness.before(position).iter().find(|&reg| self.would_allocate(paths, reg));
        let Some(reg) = reg.filter(|_| settings.is_enabled("escape")) else { return Ok(()) };
        if !settings.thorough {
            // The tick needs a path to stand on.
            let at = paths.iter().position(|path| self.holds_new(path, reg)).unwrap_or(0);
            std::mem::swap(&mut self.path, &mut paths[at]);
            self.is_thorough();
            std::mem::swap(&mut self.path, &mut paths[at]);
            return Ok(());
        }
        self.decide(None, "paths not merged: one has a new object where another has a constant");
        let (others, nodes) =
            (paths.extract_if(.., |path| !self.holds_new(path, reg)).collect(), self.graph.nodes.len());
        self.join_and_run(others, position)?;
        self.split_nodes += self.graph.nodes.len() - nodes;
        Ok(())
    }

    fn would_allocate(&self, paths: &[Path], reg: Reg) -> bool {
        let holds_constant = |path: &Path| {
            path.registers[self.frame().base + reg.index()].expand().and_then(|it| self.graph.as_object(it)).is_some()
        };
        paths.iter().any(|path| self.holds_new(path, reg) && !path.is_rare(&self.graph))
            && paths.iter().any(holds_constant)
    }

    fn holds_new(&self, path: &Path, reg: Reg) -> bool {
        let value = path.registers[self.frame().base + reg.index()].expand();
        value.is_some_and(|value| matches!(self.graph[self.graph.base(value)].op, Op::New { .. }))
    }
}
