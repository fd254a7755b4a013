//! The code cache, which keeps compiled code, and the profiles behind it, from one run to the next.
//!
//! A program has a file of its own. A thread watches the run load and initialise classes, and installs each entry
//! as soon as all that it assumed is true again. Quick code for the JDK's methods also goes to a general file, which
//! is consulted before any program compiles one of them.
//!
//! - [`facts`]: what a compilation assumed. [`names`]: what those facts are about.
//! - [`entry`]: one compilation. [`store`]: the files. [`profiles`]: what earlier runs counted.

mod entry;
mod facts;
mod names;
mod profiles;
mod store;

use std::time::Duration;

use cache_dir::CacheDir;
use codegen::Relocatable;
use parking_lot::Mutex;
use runtime::owner::CodeRoots;
use runtime::relocation::Moves;
use runtime::threads::without_collection;
use runtime::{Id, arena, vm};
use rustc_hash::{FxHashMap, FxHashSet};

pub use facts::{Log, Recorder};
pub use profiles::EarlierProfiles;

use super::Jit;
use super::assumptions::Assumption;
use super::policy::{Candidate, Effort};
use super::queue::COMPILER_THREAD;
use super::queue::Task;
use super::view::View;
use crate::{Directive, ExecutionMode, Options, unloading};
use entry::{Check, Entry, Subject};
use names::Classes;
use store::Store;

const PROGRAM_BYTES: usize = 48 << 20;
const GENERAL_BYTES: usize = 2 << 20;
/// The watching thread looks again after this fraction of the time that the run has taken, within these bounds.
const PAUSE_DIVISOR: u32 = 64;
const PAUSES: (Duration, Duration) = (Duration::from_micros(100), Duration::from_millis(200));

pub struct CodeCache {
    own: Store,
    general: Store,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    classes: Classes,
    /// What the program's file held, then what this run has compiled.
    entries: Option<Vec<Entry>>,
    /// How many of them were read.
    read: usize,
    /// The size of those that this run has compiled.
    new_bytes: usize,
    /// The entries that may yet be installed, newest first.
    waiting: Vec<Waiting>,
    /// The compilation id that each subject's cached code got.
    installed: FxHashMap<Subject, u32>,
    /// The general file, once it has been needed, and which of its entries this run has tried.
    general: Option<Vec<(Entry, bool)>>,
}

/// Where the addresses of an entry are in this run, and what its code assumes here.
type Checked = (Moves, Vec<Assumption>);

struct Waiting {
    number: usize,
    check: Option<Check>,
}

impl CodeCache {
    /// `None` if this run can have no cache. Code is bound to the snapshot, whose addresses it holds.
    pub fn open(options: &Options) -> Option<CodeCache> {
        // These ask to see the compiler at work.
        let is_watched = options.mode != ExecutionMode::Mixed
            || options.compile_commands.mention(Directive::Print)
            || options.verify_ir
            || options.assert_facts;
        let snapshot = runtime::snapshot::identity().filter(|_| options.code_cache && !is_watched)?;
        let Options { batch, compile_threshold, compile_commands, disabled_passes, stress_guards, stress_gc, .. } =
            options;
        let flags = (batch, compile_threshold, compile_commands, disabled_passes, stress_guards, stress_gc);
        let limits = (vm().heap.young_boundary(), vm().config.max_vector_bytes);
        let general = format!("{snapshot} {limits:?} {:?} {flags:?}", options.jit);
        let (own, cache) = (format!("{general} {}", options.program), CacheDir::open()?);
        let (own, general) = (Store::new(&cache, &own, PROGRAM_BYTES), Store::new(&cache, &general, GENERAL_BYTES));
        Some(CodeCache { own, general, state: Mutex::default() })
    }
}

impl Jit {
    /// Starts installing the program's code, if an earlier run has left some.
    pub(super) fn watch_for_cached_code(&'static self) {
        let watch = || {
            while self.install_cached_code() {
                std::thread::sleep((vm().started.elapsed() / PAUSE_DIVISOR).clamp(PAUSES.0, PAUSES.1));
            }
        };
        if self.cache.as_ref().is_some_and(|cache| cache.own.exists()) {
            // Without the thread, cached code is still found whenever the compiler is asked for some.
            _ = std::thread::Builder::new().name(COMPILER_THREAD.into()).spawn(watch);
        }
    }

    /// Installs what has become valid, and says whether there may be more to come.
    pub(super) fn install_cached_code(&'static self) -> bool {
        let (Some(cache), Ok(backend)) = (&self.cache, self.backend()) else { return false };
        let _at_work = self.at_work.read();
        let State { classes, entries, read, waiting, installed, .. } = &mut *cache.state.lock();
        let entries = entries.get_or_insert_with(|| {
            let mut entries = cache.own.read(&backend.features());
            entries.iter_mut().for_each(|entry| entry.age += 1);
            *read = entries.len();
            waiting.extend((0..entries.len()).rev().map(|number| Waiting { number, check: None }));
            entries
        });
        // Until the compiler is attached, the JDK is booting, and is not to be disturbed.
        if vm().compiler().is_none() || waiting.is_empty() {
            return !waiting.is_empty();
        }
        classes.catch_up();
        let mut superseded = Vec::new();
        waiting.retain_mut(|Waiting { number, check }| {
            let entry = &mut entries[*number];
            if superseded.contains(&entry.subject) {
                return false;
            }
            // Between two steps a check keeps nothing alive. It starts afresh if something that it has met has died.
            let mut _hold = check.as_ref().and_then(|check| without_collection(|| check.roots().hold()));
            if _hold.is_none() {
                *check = None;
                if !entry.subject.is_loaded(classes) {
                    return true;
                }
                let (roots, hold) = unloading::new_roots();
                let Some(task) = entry.subject.task(classes, &roots) else { return true };
                (*check, _hold) =
                    (Check::start(entry, task, View::new(self, Effort::default(), roots), classes), Some(hold));
            }
            let Some(started) = check else { return false };
            let moves = started.advance(classes);
            // A call site may yet get the target that the code was made for.
            if !self.all_hold(&started.assumptions()) {
                *check = None;
                return true;
            }
            let Some(moves) = moves else { return true };
            let assumptions = started.assumptions_of_code();
            if !self.all_hold(&assumptions) {
                return false;
            }
            let Some(id) = self.install(started, entry, (moves, assumptions), installed.get(&entry.subject).copied())
            else {
                return true;
            };
            installed.insert(entry.subject, id);
            superseded.push(entry.subject);
            entry.age = 0;
            check.take().into_iter().for_each(|check| check.pass_on_profiles(&self.earlier_profiles, classes));
            false
        });
        !waiting.is_empty()
    }

    fn all_hold(&self, assumptions: &[Assumption]) -> bool {
        assumptions.is_empty() || self.state.lock().assumptions.all_hold(assumptions)
    }

    /// Makes an entry's code the task's, if it has none or only that of compilation `replacing`. Returns its id.
    fn install(&'static self, check: &Check, entry: &Entry, checked: Checked, replacing: Option<u32>) -> Option<u32> {
        let id = self.state.lock().reserve_for_cached(check.task, replacing)?;
        let candidate = self.restore(check, id, entry, checked);
        let state = &mut *self.state.lock();
        let is_published = candidate.is_some() && self.publish(state, check.task, candidate);
        if is_published {
            state.queue.withdraw(check.task);
            self.served.notify_all();
        }
        is_published.then_some(id)
    }

    fn restore(
        &'static self,
        check: &Check,
        id: u32,
        entry: &Entry,
        (moves, assumptions): Checked,
    ) -> Option<Candidate> {
        // SAFETY: the file's name and checksum cover the build, snapshot, heap and processor, and the caller has
        // checked the entry's facts.
        let code = unsafe { Relocatable::deserialize(&entry.code, moves) }.ok()?;
        let installed =
            self.backend().ok()?.install(self.new_unit(check.task, id, check.roots().clone()), code).ok()?;
        self.report_reused(&installed.unit, installed.code);
        Some(Candidate { installed, assumptions })
    }

    /// Code from the general file that is valid now. Each entry is used at most once in a run.
    pub(super) fn general_code(&'static self, task: Task, id: u32, roots: &CodeRoots) -> Option<Candidate> {
        let cache = self.cache.as_ref().filter(|_| arena::is_from_snapshot(task.method.bits()))?;
        let (State { classes, entries, general, .. }, features) =
            (&mut *cache.state.lock(), self.backend().ok()?.features());
        let general = general
            .get_or_insert_with(|| cache.general.read(&features).into_iter().map(|entry| (entry, false)).collect());
        let subject = Subject::of(task, classes);
        let (entry, is_tried) = general.iter_mut().find(|(entry, is_tried)| entry.subject == subject && !is_tried)?;
        *is_tried = true;
        let mut check = Check::start(entry, task, View::new(self, Effort::default(), roots.clone()), classes)?;
        let moves = check.advance(classes)?;
        let assumptions = Some(check.assumptions_of_code()).filter(|assumptions| self.all_hold(assumptions))?;
        let candidate = self.restore(&check, id, entry, (moves, assumptions))?;
        // The program's own file gets it too, so that the next run need not wait for the method to be hot.
        entries.get_or_insert_default().push(entry.clone());
        Some(candidate)
    }

    /// Adds a compilation of this run.
    pub(super) fn remember(&self, task: Task, is_thorough: bool, log: Log, code: &Relocatable) {
        let Some(cache) = &self.cache else { return };
        let State { classes, entries, read, new_bytes, .. } = &mut *cache.state.lock();
        let Some(entry) = Entry::new(task, is_thorough, log, code, classes) else { return };
        // A program that reloads its classes compiles without end, so what the file could not hold is dropped now.
        let entries = entries.get_or_insert_default();
        let mut versions = (*read..entries.len()).rev().filter(|&number| entries[number].subject == entry.subject);
        if let Some(oldest) = versions.nth(store::VERSIONS - 1) {
            *new_bytes = new_bytes.saturating_sub(entries.remove(oldest).size());
        }
        if *new_bytes + entry.size() <= PROGRAM_BYTES {
            *new_bytes += entry.size();
            entries.push(entry);
        }
    }

    /// Writes the files, if this run has compiled anything. A cache that cannot be written is done without.
    pub(super) fn save_code(&self) {
        let (Some(cache), Some(Ok(backend))) = (&self.cache, self.backend.get()) else { return };
        let (State { entries, read, general, .. }, features) = (&*cache.state.lock(), backend.features());
        let Some(entries) = entries.as_ref().filter(|entries| entries.len() > *read) else { return };
        _ = cache.own.write(entries.iter(), &features);
        // A method gets one general version: that of the first program to compile it.
        let Some(general) = general else { return };
        let mut subjects: FxHashSet<Subject> = general.iter().map(|(entry, _)| entry.subject).collect();
        let added: Vec<&Entry> =
            entries[*read..].iter().filter(|entry| entry.is_general && subjects.insert(entry.subject)).collect();
        if !added.is_empty() {
            _ = cache.general.write(general.iter().map(|(entry, _)| entry).chain(added), &features);
        }
    }
}
