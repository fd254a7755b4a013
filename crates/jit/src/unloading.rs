//! Keeps the compiler from holding on to classes, and from using those that have been unloaded.
//!
//! Each compilation has [`CodeRoots`], which it holds until its code is installed. Whatever it learns from a source
//! that keeps no class alive (the queue, a profile, the code cache) it adds to them while no collection can run. All
//! else that it meets is kept alive by those.

use std::time::Duration;

use codegen::ids::Names;
use optimizer::vm::{Site, TypeProfile};
use runtime::Owner;
use runtime::owner::{CodeRoots, Hold, collection};
use runtime::threads::{StoppedWorld, without_collection};

use super::Jit;
use super::queue::Task;

/// A class that can die before the method is left out of its profile if it has less than this part of the counts.
const LEAST_SHARE: u64 = 50;

/// How long `System.gc` waits for the compilations that are under way.
pub const MAX_WAIT: Duration = Duration::from_millis(250);

/// Dropped roots are freed here too, since a program may go long without a collection.
pub fn new_roots() -> (CodeRoots, Hold) {
    // SAFETY: collections are held off.
    without_collection(|| unsafe { collection::free_dropped_code() });
    CodeRoots::new()
}

pub fn is_dead(site: &Site) -> bool {
    site.method.handle().owner().is_dead()
}

/// Adds the classes of a profile to `roots`, but for the rare ones, whose death would discard the code for nothing.
/// No collection may have run since the profile was read.
pub fn adopt_profile(roots: &CodeRoots, site: Site, profile: &mut TypeProfile) {
    let total = profile.classes.iter().map(|&(_, count)| u64::from(count)).sum::<u64>() + u64::from(profile.others);
    let can_die_first = |owner: Owner| !owner.is_permanent() && owner != site.method.handle().owner();
    let rare = profile.classes.extract_if(.., |(class, count)| {
        can_die_first(class.handle().owner()) && u64::from(*count) * LEAST_SHARE < total
    });
    profile.others = rare.fold(profile.others, |others, (_, count)| others.saturating_add(count));
    profile.classes.iter().for_each(|(class, _)| roots.add_class(class.handle()));
}

impl Jit {
    /// The roots for compiling a task that has been taken from the queue, unless its class has been unloaded since.
    pub(super) fn hold_task(&self, task: Task) -> Option<(CodeRoots, Hold)> {
        let (roots, hold) = new_roots();
        let add = || roots.add_class(task.method.holder());
        without_collection(|| self.state.lock().queue.is_running(task).then(add)).map(|()| (roots, hold))
    }

    pub(super) fn forget_dead_classes(&self, world: &StoppedWorld) {
        // SAFETY: a frame would have kept the roots alive.
        unsafe { self.discard_where(world, |installed, _| installed.unit.roots.is_lost()) };
        let state = &mut *self.state.lock();
        state.methods.retain(|method, _| !method.owner().is_dead());
        state.queue.retain(|task| !task.method.owner().is_dead());
        self.failures.write().retain(|(site, _)| !is_dead(site));
        self.earlier_profiles.forget_dead();
    }
}
