//! Java inside a Rust program.

mod convert;
mod java;
mod members;
mod object;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use runtime::threads::{attached, lifecycle};
use runtime::{Env, exit, vm};

pub use convert::{Arguments, JavaResult, JavaType};
pub use java::Java;
pub(crate) use java::find_class;
pub use members::{Class, Constructor, Field, InstanceMethod, Method, StaticField};
pub use object::Object;

use crate::{Entry, Error, Exception, Options, Program, Statistics, boot, run};

/// The one Java VM of this process. It can be shared between threads.
///
/// ```no_run
/// use stacklift_vm::{Jvm, Options};
///
/// let jvm = Jvm::start(Options::default())?;
/// let number = jvm.enter(|java| {
///     let parse = java.class("java.lang.Integer")?.method::<(String, i32), i32>("parseInt")?;
///     java.call(&parse, &("ff".into(), 16))
/// })??;
/// assert_eq!(number, 255);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// As under JNI, the VM answers Ctrl-C by running its shutdown hooks, and `System.exit` ends the whole process.
pub struct Jvm(());

impl Jvm {
    /// Boots the class library. [`Options::mode`] chooses the tier.
    ///
    /// The start-up snapshot is made only by a process that has a single thread, so start the VM early.
    pub fn start(options: Options) -> Result<Jvm, Error> {
        let program =
            Program { entry: Entry::Class(std::env::args().next().unwrap_or_default()), arguments: Vec::new() };
        run::set_up(&options, &program)?;
        let boot = |env: &mut Env| run::boot(env, &options).then(|| lifecycle::finish(env));
        lifecycle::run("main", vm().config.stack_size, boot).map_err(Error::Thread)?.ok_or(Error::Boot)?;
        let await_exit = move || std::process::exit(run::conclude(&options, exit::wait()));
        std::thread::Builder::new().name("stacklift exit".into()).spawn(await_exit).map_err(Error::Thread)?;
        Ok(Jvm(()))
    }

    /// Runs `work` on a new Java thread, and waits for it. Make many calls in one `work`: each then costs far less
    /// than a thread.
    pub fn enter<T: Send>(&self, work: impl FnOnce(&mut Java) -> T + Send) -> Result<T, Error> {
        let on_thread = |env: &mut Env| {
            boot::attach(env, "embedder").map_err(|throw| Exception::caught(env, throw))?;
            let outcome = env.suspended(|thread| catch_unwind(AssertUnwindSafe(|| work(&mut Java(thread)))));
            lifecycle::finish(env);
            Ok::<_, Exception>(outcome)
        };
        let outcome = lifecycle::run("embedder", vm().config.stack_size, on_thread).map_err(Error::Thread)??;
        Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    pub fn statistics(&self) -> Statistics {
        Statistics::now()
    }

    /// Waits for the threads that are not daemons, runs the shutdown hooks, and keeps compiled code for the next run.
    pub fn shut_down(self) -> Result<(), Error> {
        lifecycle::run("DestroyJavaVM", vm().config.stack_size, attached::shut_down).map_err(Error::Thread)?;
        jit::save();
        Ok(())
    }
}
