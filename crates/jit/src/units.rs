//! Owns all installed code, and frees what nothing leads to once no frame runs it.
//!
//! Code falls out of use when it is replaced or retired. A *sweep* stops the world, walks every stack, and frees all
//! such code that has no frame. A running thread is never between the load of an entry and the call, so none can enter
//! it later.

use std::sync::Arc;

use codegen::{Installed, Unit};
use runtime::threads::StoppedWorld;
use runtime::{Env, Owner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::policy::State;
use super::{Jit, stats};

/// A sweep is considered when this many bytes have been installed since the last, or this share of all if that is more.
const SWEEP_BYTES: usize = 256 << 10;
const SWEEP_SHARE: usize = 4;
/// It is made if this share of all is out of use.
const WASTE_SHARE: usize = 16;

/// By id.
#[derive(Default)]
pub struct Units {
    installed: FxHashMap<u32, Installed>,
    bytes: usize,
    new_bytes: usize,
}

impl Units {
    pub fn add(&mut self, installed: Installed) {
        self.bytes += installed.bytes();
        self.new_bytes += installed.bytes();
        self.installed.insert(installed.unit.id, installed);
    }

    /// False once it has been freed, too.
    pub fn is_valid(&self, id: u32) -> bool {
        self.installed.get(&id).is_some_and(|installed| !installed.is_invalid())
    }

    pub fn invalidate(&self, id: u32, world: &StoppedWorld) -> Arc<Unit> {
        self.installed[&id].invalidate(world);
        self.installed[&id].unit.clone()
    }

    fn take(&mut self, id: u32) -> Installed {
        let installed = self.installed.remove(&id).expect("the unit is installed");
        self.bytes -= installed.bytes();
        installed
    }
}

impl State {
    fn is_sweep_due(&mut self, is_stressed: bool) -> bool {
        let Units { bytes, new_bytes, .. } = self.units;
        if new_bytes < if is_stressed { bytes / 64 } else { SWEEP_BYTES.max(bytes / SWEEP_SHARE) } {
            return false;
        }
        self.units.new_bytes = 0;
        let unused = self.units.installed.values().filter(|installed| !self.is_in_use(&installed.unit));
        unused.map(Installed::bytes).sum::<usize>() > if is_stressed { 0 } else { bytes / WASTE_SHARE }
    }
}

/// Where each piece of code starts that has a frame.
fn running_code(world: &StoppedWorld) -> FxHashSet<usize> {
    let mut running = FxHashSet::default();
    world.threads().for_each(|thread| thread.visit_running_code(|code| _ = running.insert(code)));
    running
}

impl Jit {
    pub(super) fn owners_of_running_code(&self, world: &StoppedWorld) -> Vec<Owner> {
        let (running, state) = (running_code(world), self.state.lock());
        let units = state.units.installed.values().filter(|installed| running.contains(&installed.code.address));
        units.map(|installed| installed.unit.roots.owner()).collect()
    }

    pub(super) fn sweep_if_due(&self, env: &mut Env) {
        if self.keeps_code() || !self.state.lock().is_sweep_due(self.options.stress_gc) {
            return;
        }
        let world = StoppedWorld::stop(env);
        let running = running_code(&world);
        let is_idle = |installed: &Installed, is_in_use: bool| !is_in_use && !running.contains(&installed.code.address);
        // SAFETY: such code has no frame.
        unsafe { self.discard_where(&world, is_idle) };
    }

    /// Tools find code by its address, long after it has run.
    fn keeps_code(&self) -> bool {
        self.options.perf_map || super::journal::is_watched()
    }

    /// Frees the code that `is_chosen`, which also learns whether it is in use. Its methods may grow hot again.
    ///
    /// # Safety
    /// That code must have no frame.
    pub(super) unsafe fn discard_where(&self, _: &StoppedWorld, is_chosen: impl Fn(&Installed, bool) -> bool) {
        let state = &mut *self.state.lock();
        let chosen = state.units.installed.values().filter(|it| is_chosen(it, state.is_in_use(&it.unit)));
        for id in chosen.map(|installed| installed.unit.id).collect::<Vec<_>>() {
            let installed = state.units.take(id);
            state.take_out_of_use(&installed.unit, self.reprofile_calls());
            if self.keeps_code() {
                continue;
            }
            stats::FREED_BYTES.add(installed.code.size as u64);
            // SAFETY: the caller's promise, and nothing leads to the code any more.
            unsafe { self.backend().expect("it has installed the code").free(installed) };
        }
        state.assumptions.retain_units(|id| state.units.is_valid(id));
    }
}
