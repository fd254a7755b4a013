//! Tiering: decides what to compile and when, compiles it in the background, and retires code that has guessed wrong.
//!
//! - [`policy`]: the thresholds, and what is remembered of each method. [`failures`]: what failed guards lead to.
//! - [`queue`]: the requests that wait, and the threads that serve them.
//! - [`compile`]: one compilation, from the register form to installed code.
//! - [`units`]: the installed code, and the freeing of it.
//! - [`unloading`]: what is discarded when classes die.
//! - [`assumptions`] and [`invalidation`]: what that code relies on, and what happens when it changes.
//! - [`view`], [`constants`] and [`assumed`]: the running program as the optimizer sees it.
//! - [`cache`]: code that is kept between runs.
//! - [`report`]: what is printed about all this.
//! - [`journal`] and [`replay`]: what tools see of it.
//!
//! Nothing of Cranelift is set up, and no thread is started, before the first request.

mod assumed;
mod assumptions;
mod cache;
mod compile;
mod compile_commands;
mod constants;
mod failures;
mod invalidation;
pub mod journal;
mod options;
mod policy;
mod queue;
pub mod replay;
mod report;
pub mod stats;
mod units;
mod unloading;
mod view;

use std::sync::OnceLock;

use codegen::Backend;
use parking_lot::{Condvar, Mutex, RwLock};
use regcode::Position;
use runtime::threads::StoppedWorld;
use runtime::tiers::{Compiler, LoopEntry};
use runtime::{Env, Method, Owner, Result, Slot, vm};
use rustc_hash::FxHashSet;

pub use compile_commands::{CompileCommand, CompileCommands, Directive, MethodPattern};
pub use options::{ExecutionMode, JitKind, Options};

struct Jit {
    options: Options,
    backend: OnceLock<std::result::Result<&'static Backend, &'static codegen::Error>>,
    state: Mutex<policy::State>,
    /// A request has been queued.
    queued: Condvar,
    /// A request has been served.
    served: Condvar,
    /// Shared by the threads that hold the roots of a compilation. It is taken before any other lock.
    at_work: RwLock<()>,
    /// What must not be assumed again.
    failures: RwLock<FxHashSet<(optimizer::vm::Site, optimizer::ir::Reason)>>,
    cache: Option<cache::CodeCache>,
    earlier_profiles: cache::EarlierProfiles,
}

static JIT: OnceLock<&'static Jit> = OnceLock::new();

/// Comes before the boot, so that cached code can be read meanwhile.
pub fn prepare(options: Options) {
    if options.mode != ExecutionMode::Interpret {
        let jit = Jit {
            backend: OnceLock::new(),
            state: Mutex::default(),
            queued: Condvar::new(),
            served: Condvar::new(),
            at_work: RwLock::new(()),
            failures: RwLock::default(),
            cache: cache::CodeCache::open(&options),
            options,
            earlier_profiles: Default::default(),
        };
        let jit: &'static Jit = Box::leak(Box::new(jit));
        JIT.get_or_init(|| jit);
        for class in runtime::snapshot::objects::classes_with_instances().filter(|&it| assumptions::is_concrete(it)) {
            jit.state.lock().assumptions.apply(assumptions::Change::Instances(class));
        }
        vm().attach_dependents(jit);
        jit.watch_for_cached_code();
    }
}

/// From now on, hot methods are compiled.
pub fn attach() {
    JIT.get().inspect(|jit| vm().attach_compiler(*jit));
}

/// Keeps this run's code for the next.
pub fn save() {
    JIT.get().inspect(|jit| jit.save_code());
}

impl Compiler for &'static Jit {
    fn time_spent(&self) -> std::time::Duration {
        stats::OPTIMIZER.time() + stats::BACKEND.time()
    }

    fn forget_dead(&self, world: &StoppedWorld) {
        self.forget_dead_classes(world);
    }

    fn between_compilations(&self, env: &mut Env, work: fn(&mut Env)) {
        let _alone = env.blocking(|| self.at_work.try_write_for(unloading::MAX_WAIT));
        work(env);
    }

    fn running_code(&self, world: &StoppedWorld) -> Vec<Owner> {
        self.owners_of_running_code(world)
    }

    fn method_is_called(&self, env: &mut Env, method: Method) -> u32 {
        self.count_call(env, method)
    }

    unsafe fn call(&self, env: &mut Env, method: Method, arguments: *const Slot) -> Result<Slot> {
        // SAFETY: the caller's promise.
        unsafe { codegen::call(env, method, arguments) }
    }

    fn loop_is_running(&self, env: &mut Env, method: Method, header: Position, count: u32) -> Option<LoopEntry> {
        self.count_loop(env, method, header, count)
    }

    unsafe fn enter_loop(
        &self,
        env: &mut Env,
        method: Method,
        entry: LoopEntry,
        registers: *const Slot,
    ) -> Result<Slot> {
        // SAFETY: the caller's promise.
        unsafe { codegen::enter_loop(env, method, entry, registers) }
    }
}
