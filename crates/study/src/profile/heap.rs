//! `--heap`: which classes the live objects belong to, when there are most of them.
//!
//! By the end of `main` its data is gone. So the heap is counted again and again, and the largest count is kept.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use runtime::heap_dump::{self, Tally};
use runtime::threads::lifecycle;
use runtime::{Env, vm};
use serde::Serialize;

use super::recorder::OWN_THREAD;
use crate::output::Output;
use crate::terminal::{CODE, DIM, PLAIN, Text, cell, counted, number};
use crate::{Error, Result, Subject};

const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const STACK_SIZE: usize = 512 << 10;
/// The text has so many classes, and the JSON all.
const SHOWN_CLASSES: usize = 20;

#[derive(Default, Serialize)]
struct Histogram {
    /// Since the VM started.
    seconds: f64,
    objects: u64,
    bytes: u64,
    /// The largest first.
    classes: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    class: String,
    objects: u64,
    bytes: u64,
}

pub fn run(subject: Subject, output: &Output) -> Result<i32> {
    let no_thread = |error| Error::new(format!("cannot start the profiler's thread: {error}"));
    let largest = Arc::new(Mutex::new(Histogram::default()));
    let shared = largest.clone();
    let ((), code) = subject.boot(true, move |env| {
        env.blocking(|| lifecycle::spawn(OWN_THREAD, STACK_SIZE, move |env| watch(env, &shared)).map(drop))
            .map_err(no_thread)
    })?;
    lifecycle::run(OWN_THREAD, STACK_SIZE, |env| count(env, &largest)).map_err(no_thread)?;
    let histogram = std::mem::take(&mut *largest.lock());
    output.print(&histogram, render).map(|()| code)
}

/// Leaves the program at least half of the time.
fn watch(env: &mut Env, largest: &Mutex<Histogram>) {
    loop {
        let started = Instant::now();
        count(env, largest);
        let pause = started.elapsed().max(SHORTEST_PAUSE);
        env.blocking(|| std::thread::sleep(pause));
    }
}

fn count(env: &mut Env, largest: &Mutex<Histogram>) {
    if vm().heap.totals().used as u64 <= largest.lock().bytes {
        return;
    }
    let seconds = vm().started.elapsed().as_secs_f64();
    let line = |Tally { class, objects, bytes }| Line { class, objects, bytes };
    let mut classes: Vec<Line> = heap_dump::histogram(env).into_iter().map(line).collect();
    let (objects, bytes) = classes.iter().fold((0, 0), |sum, line| (sum.0 + line.objects, sum.1 + line.bytes));
    let largest = &mut *largest.lock();
    if bytes > largest.bytes {
        classes.sort_by(|a, b| (Reverse(a.bytes), &a.class).cmp(&(Reverse(b.bytes), &b.class)));
        *largest = Histogram { seconds, objects, bytes, classes };
    }
}

fn render(Histogram { seconds, objects, bytes: total, classes }: &Histogram) -> Text {
    let (mut text, megabytes) = (Text::default(), *total as f64 / f64::from(1 << 20));
    let objects = counted(*objects, "object");
    text.heading(format!("{megabytes:.1} MB in {objects} were live after {seconds:.2} s, the most that was seen"));
    let row = |style, class: &str, objects: u64, bytes: u64| {
        let share = format!("{:.1}%", bytes as f64 * 100.0 / *total as f64);
        vec![number(PLAIN, share), number(PLAIN, bytes), number(PLAIN, objects), cell(style, class)]
    };
    let (shown, rest) = classes.split_at(classes.len().min(SHOWN_CLASSES));
    let sum = |part: fn(&Line) -> u64| rest.iter().map(part).sum();
    let others =
        (!rest.is_empty()).then(|| row(DIM, &format!("{} more", rest.len()), sum(|it| it.objects), sum(|it| it.bytes)));
    let titles = vec![number(DIM, ""), number(DIM, "bytes"), number(DIM, "objects"), cell(DIM, "class")];
    text.table(
        [titles].into_iter().chain(shown.iter().map(|it| row(CODE, &it.class, it.objects, it.bytes))).chain(others),
    );
    text
}
