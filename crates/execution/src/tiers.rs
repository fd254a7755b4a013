//! What the runtime asks of the two tiers, and they of each other.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use meta::known::CALL_SITE_TARGET;
use meta::{Class, Field, Method, Owner, Result};
use regcode::{Position, Reg};

use crate::threads::StoppedWorld;
use crate::{Env, Obj, Slot, vm};

pub trait Interpreter: Sync {
    /// Calls a method in whatever way it runs: natively, compiled or interpreted. Initialises its class if needed.
    ///
    /// # Safety
    /// The method's arguments must lie at `arguments`, the thread's first free slot.
    unsafe fn call(&self, env: &mut Env, method: Method, arguments: *mut Slot) -> Result<Slot>;

    /// Runs frames that compiled code has given up, outermost first, until that one returns or throws.
    ///
    /// The innermost starts its instruction afresh; or, if `throwing`, that instruction has thrown the thread's
    /// pending exception. Each of the others waits in the call at its position.
    ///
    /// # Safety
    /// Every register that is live there must hold its value and every other zero, with no collection since.
    unsafe fn resume(&self, env: &mut Env, frames: &[ResumedFrame], throwing: bool) -> Result<Slot>;

    /// The bytecode offset of the instruction that a frame record points to.
    fn offset_at(&self, method: Method, instruction: u32) -> u16;

    /// The registers that hold references at that instruction, in ascending order.
    fn references_at(&self, method: Method, instruction: u32) -> &'static [Reg];

    /// Removes the classes of [dead](Owner::is_dead) owners from its profiles. The world is stopped.
    fn forget_dead(&self);
}

/// Hears of each change that compiled code may have assumed not to happen, before the program can see it. It listens
/// from before the boot. Its methods may stop the world.
pub trait Dependents: Sync {
    /// The class's initialisation begins, so it may have instances from now on.
    fn class_gets_instances(&self, env: &mut Env, class: Class);

    /// The program is getting the means to write a final field.
    fn final_is_exposed(&self, env: &mut Env, field: Field);

    /// Has `write` give a `java.lang.invoke.CallSite` another target.
    fn retarget(&self, env: &mut Env, site: Obj, write: &dyn Fn(&Env));

    /// Forgets the classes of [dead](Owner::is_dead) owners. The world is stopped.
    fn forget_dead(&self);
}

impl Env<'_> {
    /// For a field that is about to be written, or may be, without regard to `final`.
    #[inline]
    pub fn expose(&mut self, field: Field) {
        if field.is_final()
            && let Some(dependents) = vm().dependents()
        {
            dependents.final_is_exposed(self, field);
        }
    }

    pub fn set_call_site_target(&mut self, site: Obj, target: Obj) {
        let write = |env: &Env| site.set_object(env, &CALL_SITE_TARGET, target);
        match vm().dependents() {
            Some(dependents) if site.get_object(self, &CALL_SITE_TARGET) != Some(target) => {
                dependents.retarget(self, site, &write)
            }
            _ => write(self),
        }
        fence(SeqCst);
    }
}

pub struct ResumedFrame {
    pub method: Method,
    pub position: Position,
    /// From register zero on. Missing ones are zero.
    pub registers: Vec<Slot>,
}

/// The address of compiled code that takes over an interpreted frame at a loop header.
#[derive(Clone, Copy, Debug)]
pub struct LoopEntry(pub usize);

/// The methods that take `&mut Env` may block and collect.
pub trait Compiler: Sync {
    /// `method` is about to be interpreted, having used up its budget of calls (at first it has none). Returns how
    /// many more the interpreter may make before it asks again. If the method has an entry by then, this call uses it.
    fn method_is_called(&self, env: &mut Env, method: Method) -> u32;

    /// Discards the code whose [roots](meta::owner::CodeRoots) are lost, and all that it knows of the classes of
    /// [dead](Owner::is_dead) owners.
    fn forget_dead(&self, world: &StoppedWorld);

    /// The owners of the [roots](meta::owner::CodeRoots) of all code that has a frame.
    fn running_code(&self, world: &StoppedWorld) -> Vec<Owner>;

    /// Runs `work` once no compilation is under way, or after a short wait for that.
    fn between_compilations(&self, env: &mut Env, work: fn(&mut Env));

    /// How long it has compiled so far.
    fn time_spent(&self) -> std::time::Duration;

    /// Runs a method that has an entry.
    ///
    /// # Safety
    /// `arguments` must be its arguments. Nothing keeps them up to date, so they must be read before any safepoint.
    unsafe fn call(&self, env: &mut Env, method: Method, arguments: *const Slot) -> Result<Slot>;

    /// A branch back to `header` has been taken `count` times, over all calls. The interpreter reports this at
    /// regular intervals, and leaves its frame for the entry, if it gets one.
    fn loop_is_running(&self, env: &mut Env, method: Method, header: Position, count: u32) -> Option<LoopEntry>;

    /// Runs the rest of a method whose interpreted frame has just been popped.
    ///
    /// # Safety
    /// `registers` must be that frame's, at the entry's loop header. They must be read before any safepoint.
    unsafe fn enter_loop(
        &self,
        env: &mut Env,
        method: Method,
        entry: LoopEntry,
        registers: *const Slot,
    ) -> Result<Slot>;
}
