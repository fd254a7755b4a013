//! Fills [`Graph::construction`](crate::Graph::construction), if the settings ask for that.

use super::{Builder, Path};
use crate::ir::construction::{Event, Registers, Snapshot};

fn registers(path: &Path) -> Registers {
    path.registers.iter().map(|register| register.expand()).collect()
}

impl Builder<'_> {
    #[inline]
    pub(super) fn record(&mut self, event: impl FnOnce() -> Event) {
        if self.settings.explains && self.frames.len() == 1 {
            self.push_snapshot(event());
        }
    }

    #[cold]
    fn push_snapshot(&mut self, event: Event) {
        let (position, block, nodes) = (self.frame().position, self.path.block, self.graph.nodes.len());
        self.graph.construction.push(Snapshot { event, position, block, registers: registers(&self.path), nodes });
    }

    /// Merges the paths that have arrived at the current position.
    pub(super) fn merge_and_record(&mut self, paths: Vec<Path>) {
        if paths.len() == 1 {
            return self.merge(paths);
        }
        self.record(|| Event::Merge(paths.iter().map(|path| (path.block, registers(path))).collect()));
        self.merge(paths);
        self.record(|| Event::Done);
    }
}
