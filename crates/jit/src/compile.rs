//! One compilation.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use codegen::ids::Names;
use codegen::observer;
use codegen::{Backend, Job, Unit};
use optimizer::ir::kernel::VectorUnit;
use optimizer::vm::MethodId;
use optimizer::{Request, Settings, Vm};
use runtime::owner::CodeRoots;

use super::Jit;
use super::cache::Recorder;
use super::journal::{self, Compilation};
use super::policy::{Candidate, Effort};
use super::queue::Task;
use super::view::View;
use crate::compile_commands::name_of;
use crate::{ExecutionMode, JitKind, stats};

/// A method that has been retired this often is compiled with all its branches, and at four times that with no guards.
pub const PATIENCE: u32 = 20;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("excluded by CompileCommand")]
    Excluded,
    #[error(transparent)]
    Optimizer(#[from] optimizer::Refusal),
    #[error(transparent)]
    Codegen(#[from] codegen::Error),
    #[error(transparent)]
    NoBackend(&'static codegen::Error),
    #[error("the compiler panicked")]
    Panic,
}

impl Refusal {
    /// It is a bug in the compiler, not a limit that the method has passed.
    fn is_fault(&self) -> bool {
        use optimizer::Refusal::Broken;
        matches!(self, Refusal::Panic | Refusal::Optimizer(Broken { .. }))
            || matches!(self, Refusal::Codegen(error) if error.is_fault())
    }
}

impl Jit {
    pub(super) fn compile(&'static self, task: Task, id: u32, effort: Effort, roots: CodeRoots) -> Option<Candidate> {
        let is_first = !effort.thorough && effort.retirements == 0;
        if let Some(code) = is_first.then(|| self.general_code(task, id, &roots)).flatten() {
            return Some(code);
        }
        let unit = &self.new_unit(task, id, roots);
        let started = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| self.try_to_compile(unit, effort))).unwrap_or(Err(Refusal::Panic)) {
            Ok(candidate) => {
                self.report_compiled(unit, candidate.installed.code, started.elapsed());
                Some(candidate)
            }
            Err(refusal) => {
                self.report_refused(unit, &refusal);
                if refusal.is_fault() {
                    self.report_fault(unit, &refusal);
                }
                None
            }
        }
    }

    pub(super) fn new_unit(&'static self, Task { method, osr }: Task, id: u32, roots: CodeRoots) -> Arc<Unit> {
        Arc::new(Unit { id, method, osr, roots, listener: self })
    }

    pub(super) fn backend(&self) -> Result<&Backend, &codegen::Error> {
        *self.backend.get_or_init(|| Backend::shared(self.options.verify_ir))
    }

    pub(super) fn prepare(
        &'static self,
        effort @ Effort { retirements, thorough, .. }: Effort,
        roots: CodeRoots,
    ) -> (View, Settings) {
        let options = &self.options;
        let direct = options.jit == JitKind::Direct;
        let speculate = !direct && options.mode != ExecutionMode::Compile && retirements < 4 * PATIENCE;
        // Whoever lowers the threshold wants to see the final code early.
        let thorough = thorough || options.compile_threshold.is_some();
        let (verify, disabled) = (options.verify_ir, options.disabled_passes.clone());
        (
            View::new(self, effort, roots),
            Settings {
                direct,
                speculate,
                thorough,
                verify,
                assert_facts: options.assert_facts,
                vector_unit: VectorUnit::of(runtime::vm().config.vector_bytes()),
                java_release: runtime::vm().config.java_release,
                disabled,
                ..Settings::default()
            },
        )
    }

    pub(super) fn try_to_compile(&'static self, unit: &Arc<Unit>, effort: Effort) -> Result<Candidate, Refusal> {
        let options = &self.options;
        if !options.compile_commands.allow_compiling(name_of(unit.method)) {
            return Err(Refusal::Excluded);
        }
        let backend = self.backend().map_err(Refusal::NoBackend)?;
        let (view, mut settings) = self.prepare(effort, unit.roots.clone());
        let (watcher, mut graphs) = (journal::watcher_of(unit.method), Vec::new());
        settings.explains = watcher.is_some() || self.prints_graphs_of(unit.method);
        settings.decides = observer::current().is_some();
        let request = Request { method: MethodId::of(unit.method), osr: unit.osr };
        let started = Instant::now();
        let recorder = self.cache.is_some().then(|| Recorder::new(&view));
        let graph = optimizer::optimize(
            recorder.as_ref().map_or(&view as &dyn Vm, |recorder| recorder),
            request,
            &settings,
            &mut |pass, graph| {
                self.report_graph(unit, pass, graph, &view);
                graphs.extend(watcher.map(|_| (pass, graph.clone())));
            },
        )?;
        let optimized = Instant::now();
        let mut relocatable = backend.compile(&Job { graph: &graph, unit, stress_guards: options.stress_guards })?;
        self.report_inlined(unit, &graph);
        if let Some(recorder) = recorder {
            self.remember(
                Task { method: unit.method, osr: unit.osr },
                effort.thorough,
                recorder.into_log(),
                &relocatable,
            );
        }
        let observed = observer::current().zip(relocatable.placement.take());
        let installed = backend.install(unit.clone(), relocatable)?;
        if let Some((observer, placement)) = observed {
            observer.installed(&graph, installed.code, placement);
        }
        stats::OPTIMIZER.add_time(optimized - started);
        stats::BACKEND.add_time(optimized.elapsed());
        if let Some(watcher) = watcher {
            watcher.installed(Compilation {
                method: unit.method,
                osr: unit.osr,
                settings,
                graphs,
                code: installed.code,
            });
        }
        Ok(Candidate { installed, assumptions: view.assumptions() })
    }
}
