//! The one VM of the process.

use std::io;
use std::sync::OnceLock;
use std::time::Instant;

use heap::{Heap, HeapError};
use meta::{Class, arena};

use crate::binding::Libraries;
use crate::exceptions::Stock;
use crate::exit::Exit;
use crate::gc_history::GcHistory;
use crate::gc_log::LogError;
use crate::native::NativeLookup;
use crate::objects::Tables;
use crate::threads::lifecycle::Population;
use crate::tiers::{Compiler, Dependents, Interpreter};
use crate::{Config, Env};

/// Links and initialises a class that is not ready for the calling thread.
pub type Initialize = fn(&mut Env, Class) -> meta::Result<()>;

pub struct Vm {
    pub config: Config,
    pub heap: Heap,
    pub gc_history: GcHistory,
    pub interpreter: &'static dyn Interpreter,
    pub natives: NativeLookup,
    pub libraries: &'static dyn Libraries,
    pub initialize: Initialize,
    pub started: Instant,
    pub threads: Population,
    pub exit: Exit,
    pub(crate) objects: Tables,
    pub(crate) exceptions: Stock,
    compiler: OnceLock<&'static dyn Compiler>,
    dependents: OnceLock<&'static dyn Dependents>,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("a VM is already running in this process")]
    AlreadyRunning,
    #[error("could not reserve address space for class metadata: {0}.\nRaise `ulimit -v`.")]
    Metadata(io::Error),
    #[error("{0}.\nChoose another heap size with -Xmx{hint}.", hint = if matches!(.0, HeapError::Reserve { .. }) { ", or raise `ulimit -v`" } else { "" })]
    Heap(#[from] HeapError),
    #[error(transparent)]
    Log(#[from] LogError),
}

static VM: OnceLock<Vm> = OnceLock::new();

impl Vm {
    /// Reserves the VM's memory. No class is loaded and no thread attached yet.
    pub fn start(
        config: Config,
        heap: heap::Config,
        interpreter: &'static dyn Interpreter,
        natives: NativeLookup,
        libraries: &'static dyn Libraries,
        initialize: Initialize,
    ) -> Result<&'static Vm, StartError> {
        if VM.get().is_some() {
            return Err(StartError::AlreadyRunning);
        }
        let started = Instant::now();
        arena::reserve().map_err(StartError::Metadata)?;
        let (heap, gc_history) = (Heap::new(heap)?, GcHistory::new(&config.gc_logs)?);
        Ok(VM.get_or_init(|| Vm {
            config,
            heap,
            gc_history,
            interpreter,
            natives,
            libraries,
            initialize,
            started,
            threads: Population::default(),
            exit: Exit::default(),
            objects: Tables::default(),
            exceptions: Stock::default(),
            compiler: OnceLock::new(),
            dependents: OnceLock::new(),
        }))
    }

    /// Until this is called, everything is interpreted. Only the first call has an effect.
    pub fn attach_compiler(&self, compiler: &'static dyn Compiler) {
        self.compiler.get_or_init(|| compiler);
    }

    #[inline]
    pub fn compiler(&self) -> Option<&'static dyn Compiler> {
        self.compiler.get().copied()
    }

    /// Must come before any Java code runs. Only the first call has an effect.
    pub fn attach_dependents(&self, dependents: &'static dyn Dependents) {
        self.dependents.get_or_init(|| dependents);
    }

    #[inline]
    pub fn dependents(&self) -> Option<&'static dyn Dependents> {
        self.dependents.get().copied()
    }
}

#[inline]
pub fn vm() -> &'static Vm {
    VM.get().expect("the VM has been started")
}
