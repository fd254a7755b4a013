//! Medians and their confidence intervals. Run times are skewed, so nothing here assumes a distribution.

use serde::Serialize;

const WANTED_CONFIDENCE: f64 = 0.95;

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
        loop {
            exactly *= (count - dropped) as f64 / (dropped + 1) as f64;
            if 1.0 - 2.0 * (at_most + exactly) < WANTED_CONFIDENCE {
                break;
            }
            (dropped, at_most) = (dropped + 1, at_most + exactly);
        }
        let median = sorted[last / 2].midpoint(sorted[count / 2]);
        Some(Estimate { median, low: sorted[dropped], high: sorted[last - dropped], confidence: 1.0 - 2.0 * at_most })
    }

    pub fn overlaps(self, other: Estimate) -> bool {
        self.low <= other.high && other.low <= self.high
    }
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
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
    }
}
