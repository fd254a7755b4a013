//! Medians and their confidence intervals. Run times are skewed, so nothing here assumes a distribution.

use serde::Serialize;

const WANTED_CONFIDENCE: f64 = 0.95;
/// That of three runs. The intervals of fewer are too narrow to tell a difference from noise.
const LEAST_CONFIDENCE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    /// The chance that an interval made like this holds the true median. With under six samples it is below 95%.
    pub confidence: f64,
}

impl Estimate {
    /// The interval runs from the k-th smallest sample to the k-th largest. It misses the median only if fewer than k
    /// samples fall on one side of that, and their number is binomial.
    pub fn of(samples: impl Iterator<Item = f64>) -> Option<Estimate> {
        let mut sorted: Vec<f64> = samples.collect();
        sorted.sort_by(f64::total_cmp);
        let (count, last) = (sorted.len(), sorted.len().checked_sub(1)?);
        let mut exactly = 0.5f64.powi(count as i32);
        let (mut dropped, mut at_most) = (0, exactly);
        while dropped < last / 2 {
            exactly *= (count - dropped) as f64 / (dropped + 1) as f64;
            if 1.0 - 2.0 * (at_most + exactly) < WANTED_CONFIDENCE {
                break;
            }
            (dropped, at_most) = (dropped + 1, at_most + exactly);
        }
        let median = sorted[last / 2].midpoint(sorted[count / 2]);
        Some(Estimate { median, low: sorted[dropped], high: sorted[last - dropped], confidence: 1.0 - 2.0 * at_most })
    }
}

/// How many times as fast one row is as another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Speedup {
    pub ratio: f64,
    /// The least and the greatest ratio that the two intervals allow.
    pub low: f64,
    pub high: f64,
    /// Noise does not explain it: the times can be trusted, and their intervals do not overlap.
    pub is_clear: bool,
    #[serde(skip)]
    is_trusted: bool,
}

impl Speedup {
    /// Of a row over itself.
    pub const NONE: Speedup = Speedup { ratio: 1.0, low: 1.0, high: 1.0, is_clear: true, is_trusted: true };

    pub fn of(own: Estimate, other: Estimate, have_settled: bool) -> Speedup {
        let is_trusted = have_settled && own.confidence.min(other.confidence) >= LEAST_CONFIDENCE;
        Speedup::new([other.median / own.median, other.low / own.high, other.high / own.low], is_trusted)
    }

    pub fn mean(all: &[Speedup]) -> Option<Speedup> {
        let mean = |part: fn(&Speedup) -> f64| geometric_mean(all.iter().map(part));
        let parts = [mean(|it| it.ratio)?, mean(|it| it.low)?, mean(|it| it.high)?];
        Some(Speedup::new(parts, all.iter().all(|it| it.is_trusted)))
    }

    pub fn inverse(self) -> Speedup {
        Speedup::new([self.ratio, self.high, self.low].map(f64::recip), self.is_trusted)
    }

    fn new([ratio, low, high]: [f64; 3], is_trusted: bool) -> Speedup {
        Speedup { ratio, low, high, is_clear: is_trusted && !(low..=high).contains(&1.0), is_trusted }
    }
}

pub fn median(samples: impl Iterator<Item = f64>) -> Option<f64> {
    Estimate::of(samples).map(|estimate| estimate.median)
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = ratios.len();
    (count > 0).then(|| (ratios.map(f64::ln).sum::<f64>() / count as f64).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_those_of_the_sign_test() {
        let of = |count: u32| {
            Estimate::of((1..=count).rev().map(f64::from))
                .map(|it| (it.median, it.low, it.high, (it.confidence * 1e3).round()))
        };
        assert_eq!(of(0), None);
        assert_eq!(of(1), Some((1.0, 1.0, 1.0, 0.0)));
        assert_eq!(of(5), Some((3.0, 1.0, 5.0, 938.0)));
        assert_eq!(of(6), Some((3.5, 1.0, 6.0, 969.0)));
        assert_eq!(of(10), Some((5.5, 2.0, 9.0, 979.0)));
        assert_eq!(of(100), Some((50.5, 40.0, 61.0, 965.0)));
        assert_eq!(median((1..=2001).map(f64::from)), Some(1001.0));
    }

    fn speedup(own: &[f64], other: &[f64], have_settled: bool) -> Speedup {
        let [own, other] = [own, other].map(|times| Estimate::of(times.iter().copied()).unwrap());
        Speedup::of(own, other, have_settled)
    }

    #[test]
    fn a_speedup_is_clear_only_if_enough_settled_runs_lie_apart() {
        let clear = speedup(&[1.0, 2.0, 4.0], &[8.0, 16.0, 32.0], true);
        assert_eq!((clear.ratio, clear.low, clear.high, clear.is_clear), (8.0, 2.0, 32.0, true));
        assert_eq!((clear.inverse().low, clear.inverse().high), (1.0 / 32.0, 0.5));
        assert!(!speedup(&[1.0, 2.0, 8.0], &[8.0, 16.0, 32.0], true).is_clear);
        assert!(!speedup(&[1.0, 2.0, 4.0], &[8.0, 16.0, 32.0], false).is_clear);
        assert!(!speedup(&[1.0, 2.0], &[8.0, 16.0], true).is_clear && !speedup(&[1.0], &[8.0], true).is_clear);
    }

    #[test]
    fn a_mean_is_as_uncertain_as_its_parts() {
        let (clear, noisy) = (speedup(&[1.0; 3], &[2.0; 3], true), speedup(&[0.5, 1.0, 64.0], &[8.0; 3], true));
        let mean = Speedup::mean(&[clear, noisy]).unwrap();
        assert_eq!([mean.ratio, mean.low, mean.high].map(|it| (it * 100.0).round()), [400.0, 50.0, 566.0]);
        assert!(!mean.is_clear && Speedup::mean(&[clear, clear]).unwrap().is_clear);
        assert!(!Speedup::mean(&[clear, speedup(&[1.0], &[8.0], true)]).unwrap().is_clear);
        assert_eq!(Speedup::mean(&[]), None);
    }
}
