//! How figures are written.

use super::means::Mean;
use super::report::{Measurement, Warming};
use super::statistics::Speedup;

/// What stands for a figure that there is not.
pub const MISSING: &str = "-";

pub fn megabytes(bytes: f64) -> String {
    format!("{:.0}", bytes / f64::from(1 << 20))
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.*}", usize::from(seconds < 0.1), seconds * 1e3)
}

/// The unit in which a time has one to three digits before the point, and how many of it make a second.
pub fn unit_of(seconds: f64) -> (&'static str, f64) {
    [("s", 1.0), ("ms", 1e3), ("µs", 1e6)].into_iter().find(|(_, scale)| seconds * scale >= 1.0).unwrap_or(("ns", 1e9))
}

fn three_digits(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 99.95) + usize::from(number < 9.995))
}

/// `12.3 µs`
pub fn duration(seconds: f64) -> String {
    let (unit, scale) = unit_of(seconds);
    format!("{} {unit}", three_digits(seconds * scale))
}

/// The median and its interval: of a process in milliseconds, and of a call in the median's unit.
pub fn time(measured: &Measurement) -> [String; 2] {
    let (time, scale) = (measured.seconds, unit_of(measured.seconds.median).1);
    let [median, interval] = match measured.warming {
        Some(_) => [duration(time.median), [time.low, time.high].map(|it| three_digits(it * scale)).join("..")],
        None => [milliseconds(time.median), [time.low, time.high].map(milliseconds).join("..")],
    };
    [median, if time.low < time.high { interval } else { MISSING.into() }]
}

pub fn settled(measured: &Measurement) -> String {
    measured.warming.as_ref().and_then(|it| it.settled_after).map_or("never".into(), milliseconds)
}

pub fn ratio(speedup: Option<Speedup>) -> String {
    speedup.map_or(MISSING.into(), |it| format!("{}{:.2}x", if it.is_clear { "" } else { "~" }, it.ratio))
}

/// Single runs give none.
pub fn ratio_interval(speedup: Option<Speedup>) -> String {
    speedup.filter(|it| it.low < it.high).map_or(MISSING.into(), |it| format!("{:.2}..{:.2}", it.low, it.high))
}

/// The speed-up, its interval, the worst program and the memory.
pub fn mean(mean: &Mean) -> [String; 4] {
    let how_bad = mean.worst_verdict.map_or_else(|| ratio(mean.worst_speedup), str::to_owned);
    let worst = mean.worst_program.as_ref().map_or(MISSING.into(), |program| format!("{program} {how_bad}"));
    let memory = mean.memory_ratio.map_or(MISSING.into(), |ratio| format!("{ratio:.2}x"));
    [ratio(mean.speedup), ratio_interval(mean.speedup), worst, memory]
}

/// The calls a second in twelve stretches of time. Each is twice as long as the one before, and the last ends at
/// `length` seconds.
pub fn speeds(Warming { curve, .. }: &Warming, length: f64) -> impl Iterator<Item = f64> {
    (0..12).rev().map(move |halvings| {
        let end = length / 2f64.powi(halvings);
        let during = curve.iter().filter(|sample| sample.start < end && sample.end > end / 2.0);
        let (calls, seconds) = during.fold((0, 0.0), |sum, it| (sum.0 + it.calls, sum.1 + it.end - it.start));
        calls as f64 / seconds
    })
}

/// A block for each value, which is full for `greatest`.
pub fn sparkline(values: impl Iterator<Item = f64>, greatest: f64) -> String {
    const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let height = |value: f64| (value / greatest * BLOCKS.len() as f64).round() as usize;
    values.map(|value| BLOCKS[height(value).clamp(1, BLOCKS.len()) - 1]).collect()
}
