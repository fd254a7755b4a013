//! Turns the runtime's samples into stacks of names, soon after they are taken.

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use classfile::Bytecode;
use codegen::Code;
use codegen::abi::{CODE_SIZE, CODE_START};
use codegen::observer::{self, Observer, Placement};
use optimizer::Graph;
use parking_lot::Mutex;
use runtime::linking::resolve;
use runtime::threads::sampling::{self, Listener, MAX_MARKS, Mark, Sample};
use runtime::{Class, Env, Method};
use rustc_hash::FxHashMap;

use super::Measure;
use super::allocations::Allocations;
use super::code::{CodeMap, CodeMaps};
use super::tree::{Frame, Name, Tier, Tree};
use super::wall::Debts;

/// The name of the profiler's own threads, which the kernel keeps whole.
pub const OWN_THREAD: &str = "stacklift prof";
/// The VM's other threads, by how their names start.
const VM_THREADS: [(&str, &str, Tier); 2] =
    [("stacklift comp", "[compiler]", Tier::Compiler), ("stacklift gc", COLLECTOR, Tier::Collector)];
const COLLECTOR: &str = "[collector]";
const VIRTUAL_THREADS: &str = "[virtual threads]";
/// Samples are named, and new threads of the VM's looked for, more often while the run is young.
const PERIODS: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(40)];
/// Listing the threads takes time, so with more than this many it is done less often.
const THREADS_PER_PERIOD: usize = 64;

pub struct Recorder {
    pub measure: Measure,
    keeps_decisions: bool,
    started: OnceLock<Instant>,
    /// `None` once the recording has ended. Nobody waits for a safepoint while they hold this.
    state: Mutex<Option<State>>,
}

#[derive(Default)]
pub struct State {
    pub tree: Tree,
    pub samples: u64,
    pub debts: Debts,
    pub allocations: Allocations,
    code: CodeMaps,
    /// By the kernel's id.
    thread_names: FxHashMap<i32, String>,
}

pub struct Recording {
    pub measure: Measure,
    pub tree: Tree,
    pub code: CodeMaps,
    pub samples: u64,
    pub elapsed: Duration,
}

impl Recorder {
    /// Comes before the VM starts, to hear of all its threads and code.
    pub fn prepare(measure: Measure, keeps_decisions: bool) -> &'static Recorder {
        let state = Mutex::new(Some(State::default()));
        let recorder = &*Box::leak(Box::new(Recorder { measure, keeps_decisions, started: OnceLock::new(), state }));
        observer::observe(recorder);
        sampling::listen(CODE_START..CODE_START + CODE_SIZE, recorder);
        recorder
    }

    /// Comes after the boot, since only a process with one thread can make the snapshot.
    pub fn start(&'static self) -> io::Result<()> {
        let started = *self.started.get_or_init(Instant::now);
        if self.measure != Measure::Alloc {
            sampling::start_interrupting()?;
            std::thread::Builder::new().name(OWN_THREAD.into()).spawn(move || self.keep_up(started))?;
        }
        Ok(())
    }

    fn keep_up(&self, started: Instant) {
        let mut rounds = 0;
        while self.with(|state| state.drain(self.measure)).is_some() {
            rounds = if rounds > 0 { rounds - 1 } else { os::sampling::follow_all() / THREADS_PER_PERIOD };
            std::thread::sleep((started.elapsed() / 8).clamp(PERIODS[0], PERIODS[1]));
        }
    }

    /// `None` once the recording has ended.
    pub fn with<T>(&self, work: impl FnOnce(&mut State) -> T) -> Option<T> {
        self.state.lock().as_mut().map(work)
    }

    pub fn finish(&self) -> Recording {
        os::sampling::stop();
        let mut state = self.state.lock().take().unwrap_or_default();
        state.drain(self.measure);
        let State { mut tree, code, samples, debts, .. } = state;
        debts.settle_all(&mut tree);
        Recording {
            measure: self.measure,
            tree,
            code,
            samples,
            elapsed: self.started.get().map(Instant::elapsed).unwrap_or_default(),
        }
    }
}

impl Observer for Recorder {
    fn installed(&self, graph: &Graph, code: Code, placement: Placement) {
        let map = CodeMap::of(graph, code, placement, self.keeps_decisions);
        self.with(|state| {
            // These may be of earlier code at the same addresses.
            state.drain(self.measure);
            state.code.add(map);
        });
    }
}

impl Listener for Recorder {
    fn thread_starts(&self, env: &Env) {
        let (thread, name) = (env.thread(), env.thread_name());
        self.with(|state| {
            state.allocations.forget(thread.id());
            if !thread.is_virtual() && !name.is_empty() {
                state.thread_names.insert(os::threads::current_id(), name);
            }
        });
    }

    fn allocates(&self, env: &Env, class: Class, bytes: usize) {
        if self.measure == Measure::Alloc
            && self.started.get().is_some()
            && let Some(weight @ 1..) = self.with(|state| state.allocations.weigh(env.thread(), bytes))
        {
            let (mut marks, name) = (Vec::new(), thread_name(env, env.thread()));
            env.thread().marks(&mut marks);
            let object = Frame { name: Name::Class(class), offset: 0, tier: Tier::Object };
            self.with(|state| state.count(&name, Some(object), &marks, weight));
        }
    }
}

/// Of the caller's own thread, or one that is stopped.
pub fn thread_name(env: &Env, thread: &runtime::Thread) -> String {
    let name = |object| runtime::threads::lifecycle::name_of(env, object);
    let name = if thread.is_virtual() { Some(VIRTUAL_THREADS.into()) } else { thread.object(env).map(name) };
    name.filter(|name| !name.is_empty()).or_else(|| os::sampling::thread_name(thread.native_id())).unwrap_or_default()
}

impl State {
    pub fn drain(&mut self, measure: Measure) {
        sampling::drain(|sample| {
            let Some(node) = self.node_of(sample) else { return };
            match (measure, sample.thread) {
                (Measure::Cpu, _) => self.tree.nodes[node].own += sample.nanoseconds / 1000,
                (_, Some(thread)) if !thread.is_blocked => self.debts.note_sample(thread.id, node),
                (_, Some(thread)) => return self.debts.note_carrier(thread.id, sample.native_id),
                (_, None) => return,
            }
            self.samples += 1;
        });
    }

    /// Counts a stack that was taken without an interruption.
    pub fn count(&mut self, thread: &str, innermost: Option<Frame>, marks: &[Mark], weight: u64) {
        let node = self.node(thread, innermost, marks);
        self.tree.nodes[node].own += weight;
        self.samples += 1;
    }

    /// `None` for the profiler's own work.
    fn node_of(
        &mut self,
        Sample { native_id, thread, instruction, is_collecting, marks, .. }: &Sample,
    ) -> Option<usize> {
        let kernel_name = || os::sampling::thread_name(*native_id).unwrap_or_else(|| "[ended threads]".into());
        let name = match thread {
            Some(thread) if thread.is_virtual => VIRTUAL_THREADS.into(),
            _ => self.thread_names.entry(*native_id).or_insert_with(kernel_name).clone(),
        };
        if let Some(&(_, label, tier)) = VM_THREADS.iter().find(|known| thread.is_none() && name.starts_with(known.0)) {
            let frame = self.tree.label(label, tier);
            return Some(self.tree.node(label, &[frame]));
        }
        let is_in_library = thread.is_none() || matches!(marks.first(), Some(Mark::Native(_)));
        let innermost = match is_in_library.then(|| os::library::function_at(*instruction)).flatten() {
            _ if *is_collecting => Some(self.tree.label(COLLECTOR, Tier::Collector)),
            function => function.map(|function| self.tree.label(&function, Tier::Native)),
        };
        (name != OWN_THREAD).then(|| self.node(&name, innermost, marks))
    }

    fn node(&mut self, thread: &str, innermost: Option<Frame>, marks: &[Mark]) -> usize {
        let mut frames = Vec::from_iter(innermost);
        for &mark in marks {
            match mark {
                Mark::Interpreted(method, instructions) => {
                    let offset = instructions.into_iter().find_map(|address| interpreter::offset_of(method, address));
                    frames.push(Frame::of(method, offset.unwrap_or(0), Tier::Interpreted));
                }
                Mark::Native(method) => frames.push(Frame::of(method, 0, Tier::Native)),
                Mark::Code(address) => self.code.frames_at(address, &mut frames),
                Mark::Compiled(frame, is_inlined) => {
                    let tier = if is_inlined { Tier::Inlined } else { Tier::Compiled };
                    frames.push(Frame::of(frame.method, frame.offset, tier));
                }
                Mark::Routine | Mark::Runtime => {}
            }
        }
        let callee = match (innermost, marks.first(), frames.first()) {
            (None, Some(Mark::Routine), Some(&Frame { name: Name::Method(caller), offset, .. })) => {
                callee_at(caller, offset).map(|callee| Frame::of(callee, 0, Tier::Intrinsic))
            }
            (None, Some(Mark::Runtime), _) | (None, _, None) => Some(self.tree.label("[runtime]", Tier::Runtime)),
            _ => None,
        };
        frames.splice(..0, callee);
        frames.extend((marks.len() == MAX_MARKS).then(|| self.tree.label("[older frames]", Tier::Runtime)));
        self.tree.node(thread, &frames)
    }
}

/// The intrinsic that a bytecode calls. Other routines do what the caller's own bytecodes say.
fn callee_at(caller: Method, offset: u16) -> Option<Method> {
    let found = caller.code()?.instructions().flatten().find(|instruction| instruction.0 as u16 == offset)?;
    let Bytecode::Invoke(_, index) = found.1 else { return None };
    resolve::method(None, caller.holder(), index).ok().filter(|callee| callee.intrinsic().is_some())
}
