//! The seconds that each stage takes.

use std::time::{Duration, Instant};

pub(crate) struct Stopwatch {
    last: Instant,
    pub laps: Vec<(&'static str, f64)>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last: Instant::now(), laps: Vec::new() }
    }

    pub fn lap(&mut self, stage: &'static str) {
        self.laps.push((stage, std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f64()));
    }

    /// Gives `time` of this lap to `first`, and the rest to `second`.
    pub fn split_lap(&mut self, first: &'static str, time: Duration, second: &'static str) {
        self.laps.push((first, time.as_secs_f64()));
        self.last += time;
        self.lap(second);
    }
}
