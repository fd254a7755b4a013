//! Ranks the methods of a run by where its time goes.
//!
//! A thread stops the others at intervals and walks their stacks, inlined frames too. They stop only at safepoints,
//! so the time of a small callee that has none counts for its caller.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use runtime::threads::{StoppedWorld, lifecycle, running_threads};
use runtime::{Env, Method};
use serde::Serialize;
use vm::journal::{self, Event};

use crate::output::Output;
use crate::terminal::{CODE, DIM, PLAIN, Text, cell, headers, number};
use crate::{Error, Result, Subject, lookup, names};

const PERIOD: Duration = Duration::from_millis(1);
const STACK_SIZE: usize = 256 << 10;
/// Frames beneath this many are not looked at, so that a deep recursion does not slow the run.
const MAX_FRAMES: usize = 256;
const SHOWN: usize = 20;

#[derive(Default)]
struct Samples {
    count: u32,
    /// How often each method was the newest frame, and how often it was any.
    methods: HashMap<Method, (u32, u32)>,
}

#[derive(Serialize)]
struct Report {
    samples: u32,
    methods: Vec<Hot>,
}

#[derive(Serialize)]
struct Hot {
    method: String,
    own_samples: u32,
    total_samples: u32,
    interpreted_calls: u32,
    compilations: usize,
    failed_guards: usize,
}

pub fn rank(subject: Subject, output: &Output) -> Result<i32> {
    let samples = Arc::new(Mutex::new(Samples::default()));
    let shared = samples.clone();
    let (loader, code) = subject.boot(true, |env| {
        let sampler = move |env: &mut Env| {
            while Arc::strong_count(&shared) > 1 {
                sample(env, &shared);
            }
        };
        lifecycle::spawn("stacklift sampler", STACK_SIZE, sampler).map_err(Error::new)?;
        lookup::system_loader(env)
    })?;
    let Samples { count, mut methods } = std::mem::take(&mut *samples.lock());
    // A short run has few samples, but its own methods and the compiled ones are still worth listing.
    let entries = journal::entries();
    let own = loader.classes().into_iter().filter(|class| class.loader() == loader).flat_map(|class| class.methods());
    own.filter(|method| method.calls() > 0)
        .chain(entries.iter().map(|entry| entry.method))
        .for_each(|method| _ = methods.entry(method).or_default());
    let hot = |(method, (own_samples, total_samples)): (Method, (u32, u32))| {
        let events = || entries.iter().filter(|entry| entry.method == method).map(|entry| &entry.event);
        Hot {
            method: names::qualified(method),
            own_samples,
            total_samples,
            interpreted_calls: method.calls(),
            compilations: events().filter(|event| matches!(event, Event::Compiled { .. })).count(),
            failed_guards: events().filter(|event| matches!(event, Event::GuardFailed(_))).count(),
        }
    };
    let mut methods: Vec<Hot> = methods.into_iter().map(hot).collect();
    methods.sort_by_cached_key(|hot| {
        (std::cmp::Reverse((hot.own_samples, hot.total_samples, hot.interpreted_calls)), hot.method.clone())
    });
    output.print(&Report { samples: count, methods }, render).map(|()| code)
}

fn sample(env: &mut Env, samples: &Mutex<Samples>) {
    let running = env.blocking(|| {
        std::thread::sleep(PERIOD);
        running_threads()
    });
    let world = StoppedWorld::stop(env);
    let mut samples = samples.lock();
    for thread in world.threads().filter(|thread| running.contains(&thread.id())) {
        let mut stack = Vec::new();
        thread.walk(|frame| {
            stack.extend(Some(frame.method).filter(|method| !method.is_hidden()));
            if stack.len() < MAX_FRAMES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let Some(&newest) = stack.first() else { continue };
        samples.count += 1;
        samples.methods.entry(newest).or_default().0 += 1;
        stack
            .into_iter()
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(|method| samples.methods.entry(method).or_default().1 += 1);
    }
}

fn render(report: &Report) -> Text {
    let mut text = Text::default();
    text.heading(format!("Hot methods, from {} samples", report.samples));
    let share = |samples: u32| format!("{:.1}%", f64::from(samples) * 100.0 / f64::from(report.samples.max(1)));
    let rows = report.methods.iter().take(SHOWN).map(|hot| {
        let counts =
            [hot.interpreted_calls as usize, hot.compilations, hot.failed_guards].map(|count| number(DIM, count));
        let shares = [hot.own_samples, hot.total_samples].map(|samples| number(PLAIN, share(samples)));
        shares.into_iter().chain(counts).chain([cell(CODE, &hot.method)]).collect()
    });
    text.table(
        [headers(&["itself", "with callees", "interpreted calls", "compiled", "guards failed", "method"])]
            .into_iter()
            .chain(rows),
    );
    text.line(DIM, "Put a method before --run to see its code.");
    text
}
