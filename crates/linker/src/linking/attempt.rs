//! Gives every attempt to resolve one reference the outcome of the first that finishes (JVMS 5.4.3).
//!
//! Only a `LinkageError` is such an outcome: after running out of stack or memory, the next attempt starts afresh.
//! Fields and methods need none of this, since looking for one in a resolved class always ends the same way.

use execution::Env;
use meta::known::LINKAGE_ERROR;
use meta::owner::Swept;
use meta::{Class, Method, Owner, Result, Root, Throw, exception};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Attempt {
    /// By its index in the class's pool.
    Constant(Class, u16),
    /// An `invokedynamic`, by its bytecode offset.
    Site(Method, u16),
}

/// A copy of each first error, which no program has had the chance to change. Held while an outcome is settled.
static FAILURES: Swept<FxHashMap<Attempt, Root>> = Attempt::table();

impl Attempt {
    /// Its entries go with their classes.
    pub const fn table<T: Send>() -> Swept<FxHashMap<Attempt, T>> {
        Swept::new(FxHashMap::with_hasher(FxBuildHasher), |table| table.retain(|it, _| !it.owner().is_dead()))
    }

    pub fn owner(self) -> Owner {
        match self {
            Attempt::Constant(class, _) => class.owner(),
            Attempt::Site(method, _) => method.owner(),
        }
    }

    pub fn has_failed(self) -> bool {
        FAILURES.lock().contains_key(&self)
    }

    /// Fails if an earlier attempt has.
    pub fn begin(self, env: Option<&mut Env>) -> Result<()> {
        let earlier = FAILURES.lock().get(&self).copied();
        earlier.map_or(Ok(()), |earlier| Err(fail_again(env, earlier)))
    }

    /// Makes `outcome` the lasting one, unless another thread has been quicker. On success the reference is resolved.
    ///
    /// `keep` resolves it, and `is_resolved` says whether any thread has. Neither may reach a safepoint.
    pub fn end<T>(
        self,
        env: Option<&mut Env>,
        outcome: Result<T>,
        is_resolved: impl FnOnce() -> bool,
        keep: impl FnOnce(T),
    ) -> Result<()> {
        let (throw, env) = match (outcome, env) {
            (Err(throw), None) => return Err(throw),
            (Err(throw), Some(env)) => (throw, &mut env.scope()),
            (Ok(found), env) => {
                let failures = FAILURES.lock();
                let Some(&earlier) = failures.get(&self) else {
                    (!is_resolved()).then(|| keep(found));
                    return Ok(());
                };
                drop(failures);
                return Err(fail_again(env, earlier));
            }
        };
        let error = env.catch_only(throw, &LINKAGE_ERROR)?;
        let cause = env.cause_of(error).filter(|_| matches!(self, Attempt::Constant(..)));
        let cause = cause.map(|cause| env.copy_without_trace(cause, None)).transpose()?;
        let copy = env.copy_without_trace(error, cause)?;
        let mut failures = FAILURES.lock();
        if is_resolved() {
            return Ok(());
        }
        let earlier = *failures.entry(self).or_insert_with(|| Root::holding_for(self.owner(), copy));
        drop(failures);
        Err(if earlier.get(env) == Some(copy) { env.throw(error) } else { fail_again(Some(env), earlier) })
    }
}

/// Throws a new error each time, with the stack trace of that time.
fn fail_again(env: Option<&mut Env>, earlier: Root) -> Throw {
    let Some(env) = env else { return exception!(LinkageError) };
    let env = &mut env.scope();
    let earlier = earlier.get(env).expect("the root was filled");
    let cause = env.cause_of(earlier).map(|cause| env.copy_exception(cause, None)).transpose();
    cause.and_then(|cause| env.copy_exception(earlier, cause)).map_or_else(|instead| instead, |it| env.throw(it))
}
