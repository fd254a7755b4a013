//! Invalidates the code that a change is about to make wrong.
//!
//! The world is stopped, if there is any such code. It is retired, and its flag is set. Each of its frames is then at a
//! safepoint, and tests the flag before it next relies on an assumption.

use heap::ObjRef;
use runtime::meta::known::CALL_SITE;
use runtime::threads::StoppedWorld;
use runtime::tiers::Dependents;
use runtime::{Class, Env, Field, KnownField, Obj};

use super::Jit;
use super::assumptions::{Assumptions, Change, SiteKey, is_concrete};
use super::journal::{self, Event};
use super::policy::State;

/// A call site's target is not assumed any more once it has invalidated code this often.
const MAX_RETARGETINGS: u32 = 4;

/// What a `CallSite` object keeps for the JIT, in one field. The JIT's lock guards it.
#[derive(Clone, Copy)]
pub struct SiteMark {
    /// Zero unless a compilation has asked for the current target.
    key: SiteKey,
    retargetings: u32,
}

static MARK: KnownField<i32> = CALL_SITE.field("vmassumed");

impl SiteMark {
    fn from_bits(bits: i32) -> SiteMark {
        SiteMark { key: bits as u32 / (MAX_RETARGETINGS + 1), retargetings: bits as u32 % (MAX_RETARGETINGS + 1) }
    }

    fn bits(self) -> i32 {
        (self.key * (MAX_RETARGETINGS + 1) + self.retargetings.min(MAX_RETARGETINGS)) as i32
    }

    /// The key under which the current target of a call site may be assumed.
    pub fn watch(site: ObjRef, assumptions: &mut Assumptions) -> Option<SiteKey> {
        Class::of(site).is_subtype_of(CALL_SITE.get()).then_some(())?;
        // SAFETY: it is a `CallSite`.
        let mark = SiteMark::from_bits(unsafe { site.get(MARK.get().offset()) });
        let key = (mark.retargetings < MAX_RETARGETINGS).then(|| assumptions.watch_call_site(mark.key))?;
        // SAFETY: as above.
        unsafe { site.set(MARK.get().offset(), SiteMark { key, ..mark }.bits()) };
        Some(key)
    }
}

impl State {
    fn valid_units_broken_by(&self, change: Change) -> impl Iterator<Item = u32> {
        self.assumptions.broken_by(change).filter(|&id| self.units.is_valid(id))
    }
}

impl Jit {
    /// `change` is asked for under the lock. `then` runs before any code can assume the old state of things again, and
    /// learns whether some had.
    fn make_change(&self, env: &mut Env, change: impl Fn() -> Change, then: impl FnOnce(&Env, bool)) {
        let mut state = self.state.lock();
        let is_assumed = state.valid_units_broken_by(change()).next().is_some();
        let world = is_assumed.then(|| parking_lot::MutexGuard::unlocked(&mut state, || StoppedWorld::stop(env)));
        let change = change();
        world.iter().for_each(|world| self.invalidate(&mut state, change, world));
        state.assumptions.apply(change);
        then(env, is_assumed);
    }

    fn invalidate(&self, state: &mut State, change: Change, world: &StoppedWorld) {
        for id in state.valid_units_broken_by(change).collect::<Vec<_>>() {
            let unit = state.units.invalidate(id, world);
            if state.retire_invalid(&unit, self.reprofile_calls()) {
                journal::note(&unit, || Event::Invalidated(change.to_string()));
                self.report_retired(&unit, format_args!("invalidated: {change}"));
            }
        }
    }
}

impl Dependents for Jit {
    fn class_gets_instances(&self, env: &mut Env, class: Class) {
        if is_concrete(class) {
            self.make_change(env, || Change::Instances(class), |_, _| ());
        }
    }

    fn final_is_exposed(&self, env: &mut Env, field: Field) {
        self.make_change(env, || Change::Exposure(field), |_, _| ());
    }

    fn forget_dead(&self) {
        self.state.lock().assumptions.forget_dead();
    }

    fn retarget(&self, env: &mut Env, site: Obj, write: &dyn Fn(&Env)) {
        let mark = || SiteMark::from_bits(site.get(&MARK));
        self.make_change(
            env,
            || Change::Retargeting(mark().key),
            |env, was_assumed| {
                site.set(&MARK, SiteMark { key: 0, retargetings: mark().retargetings + u32::from(was_assumed) }.bits());
                write(env);
            },
        );
    }
}
