//! Turns the options into a VM that has yet to boot.

use os::limits;
use runtime::native::NativeLookup;
use runtime::{Config, Loader, StartError, Vm, linking, loading};

use crate::{Entry, Jdk, Options, Program, heap_size, snapshot};

const DEFAULT_STACK_SIZE: usize = 1 << 20;

pub fn start(jdk: &Jdk, options: &Options, program: &Program) -> Result<&'static Vm, StartError> {
    exit_on_panic();
    limits::spare_address_space();
    if !options.unload_classes {
        runtime::owner::keep_all_for_good();
    }
    let natives: NativeLookup = |class| foreign::lookup(class).unwrap_or_else(|| natives::lookup(class));
    runtime::meta::known::load_with(|name| loading::load(None, Loader::BOOT, name));
    Vm::start(
        runtime_config(jdk, options, program),
        heap_config(options),
        &interpreter::Interpreter,
        natives,
        &foreign::Linker,
        linking::initialize::initialize,
    )
}

/// For a process that runs no program, and only makes a cache file. Returns the options that it has chosen.
pub fn start_for_cache(jdk: &Jdk) -> Result<Options, StartError> {
    let options = Options { jdk: Some(jdk.clone()), max_heap_size: Some(64 << 20), ..Options::default() };
    start(jdk, &options, &Program { entry: Entry::Class(String::new()), arguments: Vec::new() }).map(|_| options)
}

/// A Java thread that has panicked may hold locks that the others need, so the whole process ends. The compiler
/// recovers, and its method stays interpreted.
fn exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        snapshot::damage::look_for_damage();
        if runtime::threads::is_in_vm() {
            std::process::abort();
        }
    }));
}

fn runtime_config(jdk: &Jdk, options: &Options, program: &Program) -> Config {
    Config {
        java_home: jdk.home().into(),
        java_release: jdk.feature_version() as u16,
        properties: [vec![("java.library.path".into(), jdk.library_path())], options.launch_properties(program)]
            .concat(),
        vm_arguments: options.vm_arguments.clone(),
        assertions: options.assertions.clone(),
        verify: options.verify,
        enable_preview: options.enable_preview,
        finalization: options.finalization,
        explain_null_pointers: options.show_code_details_in_exception_messages,
        stack_size: options.stack_size.filter(|&size| size > 0).unwrap_or(DEFAULT_STACK_SIZE),
        processors: options.active_processor_count,
        max_vector_bytes: match options.use_avx {
            Some(0 | 1) => 16,
            Some(2) => 32,
            _ => 64,
        },
        container_support: options.container_support,
        on_out_of_memory: options.on_out_of_memory.clone(),
        explicit_gc: options.explicit_gc,
        max_metaspace: options.max_metaspace,
        max_trace_depth: if options.stack_traces { options.max_stack_trace_depth } else { 0 },
        handles_signals: options.handles_signals,
        reports_to_stderr: options.reports_to_stderr,
        verbose_gc: options.verbose_gc,
        gc_logs: options.gc_logs.clone(),
        verbose_class: options.verbose_class,
        stress_gc: options.stress_gc,
    }
}

fn heap_config(options: &Options) -> heap::Config {
    let (initial_size, max_size) = heap_size::choose(options);
    let (unbuffered, poison, verify) = (options.stress_gc, options.stress_gc, options.verify_heap);
    heap::Config {
        initial_size,
        eden_size: options.eden_size,
        pre_touch: options.pre_touch,
        workers: options.gc_threads,
        count_processors: || runtime::vm().config.available_processors(),
        eager_workers: options.stress_gc && options.gc_threads.is_some(),
        unbuffered,
        poison,
        verify,
        ..heap::Config::new(max_size)
    }
}
