//! When the speed of repeated calls has settled, and what it is then.
//!
//! A run is cut into thirds by time. It has settled if the typical call of its middle third took as long as that of
//! the last, and the compiler has rested since the middle: a busy one may be about to deliver faster code. Medians
//! decide this, so that a pause misleads nothing. But the figure is the mean of the last third, so that every pause
//! for a collection counts.

use serde::Serialize;

use crate::bench::statistics::median;

/// Two times are alike if neither is more than this many times the other.
const ALIKE: f64 = 1.05;
/// The share of one processor that a compiler may use and still be at rest.
const RESTING_SHARE: f64 = 0.1;
/// A third with fewer samples has no typical call.
const FEWEST_SAMPLES: usize = 3;
/// The speed at a moment is that of so many samples from there on.
const WINDOW: usize = 5;

/// A batch of calls. Times are seconds since the first call began.
#[derive(Clone, Copy, Serialize)]
pub struct Sample {
    pub start: f64,
    pub end: f64,
    pub calls: u64,
}

impl Sample {
    pub fn seconds_per_call(&self) -> f64 {
        (self.end - self.start) / self.calls as f64
    }
}

/// The CPU time that the compiler had used by some moment.
pub struct Effort {
    pub until: f64,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WarmUp {
    pub seconds_per_call: f64,
    /// `None` if the speed was still changing at the end.
    pub settled_after: Option<f64>,
}

impl WarmUp {
    /// `None` if there are too few samples.
    pub fn of(samples: &[Sample], efforts: &[Effort]) -> Option<WarmUp> {
        let length = samples.last()?.end;
        let [middle, last] = [1.0, 2.0].map(|thirds| samples.partition_point(|it| it.end <= length * thirds / 3.0));
        if last - middle < FEWEST_SAMPLES || samples.len() - last < FEWEST_SAMPLES {
            return None;
        }
        let typical = |part: &[Sample]| median(part.iter().map(Sample::seconds_per_call));
        let level = typical(&samples[last..])?;
        let is_level = |part: &[Sample]| typical(part).is_some_and(|time| time.max(level) <= ALIKE * time.min(level));
        let is_reached =
            |&index: &usize| is_level(&samples[index..index + WINDOW]) && is_level(&samples[index..=index]);
        let (seconds, calls) = samples[last..]
            .iter()
            .fold((0.0, 0), |(seconds, calls), it| (seconds + it.end - it.start, calls + it.calls));
        let effort_until = |time: f64| efforts.iter().rfind(|it| it.until <= time).map_or(0.0, |it| it.seconds);
        let rests = effort_until(f64::INFINITY) - effort_until(length / 2.0) <= RESTING_SHARE * length / 2.0;
        Some(WarmUp {
            seconds_per_call: seconds / calls as f64,
            settled_after: (rests && is_level(&samples[middle..last]))
                .then(|| samples[(0..middle).find(is_reached).unwrap_or(middle)].start),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Single calls for so many seconds. Each takes what `time` makes of its number and its start.
    fn run(seconds: f64, time: impl Fn(usize, f64) -> f64) -> Vec<Sample> {
        let (mut samples, mut start) = (Vec::new(), 0.0);
        while start < seconds {
            let end = start + time(samples.len(), start);
            samples.push(Sample { start, end, calls: 1 });
            start = end;
        }
        samples
    }

    fn steps(_: usize, now: f64) -> f64 {
        [(4.0, 1.0), (20.0, 0.5)].iter().find(|it| now < it.0).map_or(0.25, |it| it.1)
    }

    fn settled_after(samples: &[Sample]) -> Option<f64> {
        WarmUp::of(samples, &[]).unwrap().settled_after
    }

    #[test]
    fn a_run_settles_after_its_last_step() {
        assert_eq!(
            WarmUp::of(&run(90.0, steps), &[]),
            Some(WarmUp { seconds_per_call: 0.25, settled_after: Some(20.0) })
        );
        // The step is too recent to tell.
        assert_eq!(settled_after(&run(27.0, steps)), None);
    }

    #[test]
    fn a_run_that_keeps_speeding_up_or_slowing_down_does_not_settle() {
        assert_eq!(settled_after(&run(50.0, |_, now| 1.0 / (1.0 + now))), None);
        assert_eq!(settled_after(&run(50.0, |_, now| 0.1 + now / 100.0)), None);
    }

    #[test]
    fn a_level_speed_has_not_settled_while_the_compiler_works() {
        let compiling_for = |seconds: f64| {
            let efforts: Vec<_> =
                (1..=90).map(f64::from).map(|until| Effort { until, seconds: until.min(seconds) }).collect();
            WarmUp::of(&run(90.0, steps), &efforts).unwrap().settled_after
        };
        assert_eq!([45.0, 60.0].map(compiling_for), [Some(20.0), None]);
    }

    #[test]
    fn rare_pauses_count_in_the_time_and_do_not_unsettle_it() {
        let pausing = run(600.0, |number, _| if number % 10 == 9 { 11.0 } else { 1.0 });
        assert_eq!(WarmUp::of(&pausing, &[]), Some(WarmUp { seconds_per_call: 2.0, settled_after: Some(0.0) }));
    }

    #[test]
    fn a_few_long_calls_are_not_enough() {
        let is_enough = |seconds| WarmUp::of(&run(seconds, |_, _| 1.0), &[]).is_some();
        assert_eq!([0.0, 7.0, 8.0].map(is_enough), [false, false, true]);
    }
}
