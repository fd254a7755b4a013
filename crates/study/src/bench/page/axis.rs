//! The axes of the charts. Places on them are percentages.

use crate::bench::figures::unit_of;

pub struct Axis {
    pub title: String,
    pub ticks: Vec<Tick>,
    /// The value at the start, which is zero unless the scale is logarithmic.
    start: f64,
    end: f64,
}

pub struct Tick {
    pub place: f64,
    pub label: String,
}

impl Axis {
    /// From zero to a round time that is at least `longest` seconds.
    pub fn of_time(longest: f64, title: &str) -> Axis {
        let (unit, scale) = unit_of(longest);
        Axis::linear(longest, scale, format!("{title}, in {unit}"))
    }

    pub fn of_speed(fastest: f64) -> Axis {
        let (unit, scale) = [("Millions of calls", 1e-6), ("Thousands of calls", 1e-3)]
            .into_iter()
            .find(|(_, scale)| fastest * scale >= 2.0)
            .unwrap_or(("Calls", 1.0));
        Axis::linear(fastest, scale, format!("{unit} a second"))
    }

    /// The labels are the values times `scale`.
    fn linear(greatest: f64, scale: f64, title: String) -> Axis {
        let greatest = if greatest > 0.0 { greatest * scale } else { 1.0 };
        let exponent = (greatest / 8.0).log10().floor() as i32;
        let steps = [1.0, 2.0, 5.0, 10.0].map(|it| it * 10f64.powi(exponent));
        let step = steps.into_iter().find(|step| greatest / step <= 8.0).unwrap_or(steps[3]);
        let (count, decimals) = ((greatest / step).ceil(), (-step.log10() - 1e-9).ceil().max(0.0) as usize);
        let tick = |index: f64| Tick { place: index * 100.0 / count, label: format!("{:.decimals$}", index * step) };
        Axis {
            title,
            ticks: (0..=count as u32).map(f64::from).map(tick).collect(),
            start: 0.0,
            end: count * step / scale,
        }
    }

    /// From a millisecond to `longest` seconds, with a tick at each power of ten and at three times that.
    pub fn of_logarithmic_time(longest: f64, title: &str) -> Axis {
        let mut axis = Axis { title: title.into(), ticks: Vec::new(), start: 1e-3, end: longest.max(1e-2) };
        let milliseconds = (0..10).flat_map(|power| [1, 3].map(|it: u64| it * 10u64.pow(power)));
        for time in milliseconds.take_while(|&time| time as f64 <= axis.end * 1e3) {
            let label = if time < 1000 { format!("{time} ms") } else { format!("{} s", time / 1000) };
            axis.ticks.push(Tick { place: axis.place(time as f64 / 1e3), label });
        }
        axis
    }

    pub fn place(&self, value: f64) -> f64 {
        let share = match self.start > 0.0 {
            true => (value.max(self.start) / self.start).ln() / (self.end / self.start).ln(),
            false => value / self.end,
        };
        100.0 * share.clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks.iter().map(|tick| tick.label.as_str()).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn ticks_are_round_and_lie_where_their_values_do() {
        let axis = Axis::of_time(0.23, "Time");
        assert_eq!((axis.title.as_str(), labels(&axis).as_str()), ("Time, in ms", "0|50|100|150|200|250"));
        assert_eq!([axis.place(0.1).round(), axis.ticks[2].place], [40.0; 2]);
        assert_eq!(labels(&Axis::of_time(1.1e-6, "Time")), "0.0|0.2|0.4|0.6|0.8|1.0|1.2");
        assert_eq!(labels(&Axis::of_speed(29e6)), "0|5|10|15|20|25|30");
        let axis = Axis::of_logarithmic_time(1.0, "Time");
        assert_eq!(labels(&axis), "1 ms|3 ms|10 ms|30 ms|100 ms|300 ms|1 s");
        assert_eq!([0.0, 0.01, 1.0].map(|time| axis.place(time).round()), [0.0, 33.0, 100.0]);
    }
}
