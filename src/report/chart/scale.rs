//! An axis: from values to pixels, with ticks at round numbers.

#[derive(Clone, Copy)]
pub(crate) struct Scale {
    middle: f64,
    span: f64,
    /// Where the least and the greatest value lie.
    ends: [f64; 2],
}

impl Scale {
    /// Holds the values, with `margin` times their range to spare at each end.
    pub fn around(values: impl Iterator<Item = f64>, margin: f64, ends: [f64; 2]) -> Self {
        let bounds = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = bounds.unwrap_or_default();
        // Ticks must differ within the digits of a float.
        let range = if high > low { (high - low).max(1e-13 * low.abs()) } else { (0.1 * low.abs()).max(1.0) };
        Self { middle: low + (high - low) / 2.0, span: range.max(1e-300) * (1.0 + 2.0 * margin), ends }
    }

    /// The difference in value that one pixel stands for.
    pub fn unit(&self) -> f64 {
        self.span / (self.ends[1] - self.ends[0]).abs()
    }

    pub fn with_unit(self, unit: f64) -> Self {
        Self { span: self.span * (unit / self.unit()), ..self }
    }

    pub fn place(&self, value: f64) -> f64 {
        self.ends[0] + ((value - self.middle) / self.span + 0.5) * (self.ends[1] - self.ends[0])
    }

    /// Where each tick lies and what it reads. There are about `most` at most, a step of 1, 2 or 5 apart.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let least_step = self.span / most as f64;
        let magnitude = |value: f64| libm::log10(value).floor();
        let power = libm::exp10(magnitude(least_step));
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= least_step).unwrap_or(10.0);
        let (last_digit, first_digit) = (magnitude(step * 1.1), magnitude(self.middle.abs() + self.span / 2.0));
        let text = |value: f64| match value {
            0.0 => "0".to_owned(),
            _ if (-5.0..9.0).contains(&first_digit) => format!("{value:.*}", (-last_digit) as usize),
            _ => format!("{value:.*e}", (first_digit - last_digit) as usize),
        };
        let first = ((self.middle - self.span / 2.0) / step).ceil();
        let values = (0..=most).map(|count| (first + count as f64) * step);
        let inside = values.filter(|value| value - self.middle <= self.span / 2.0);
        inside.map(|value| (self.place(value), text(value))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> Vec<String> {
        Scale::around([low, high].into_iter(), 0.01, [0.0, 100.0]).ticks(4).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round_and_distinct_at_any_magnitude() {
        assert_eq!(labels(-5.0, 7.0), ["-5", "0", "5"]);
        assert_eq!(labels(1e6, 1e6 + 1.0), ["1000000.0", "1000000.5", "1000001.0"]);
        assert_eq!(labels(1e-20, 3e-20), ["1e-20", "2e-20", "3e-20"]);
        assert_eq!(labels(0.0, 1e140), ["0", "5.0e139", "1.0e140"]);
        assert_eq!(labels(3.0, 3.0), ["2.5", "3.0", "3.5"]);
    }
}
