//! What a person should know of a run.

use crate::input::Reading;
use crate::support::message::Message;

/// What accompanies a result without being part of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Remarks {
    /// How the input was understood, such as where the labels came from.
    pub notes: Vec<Message>,
    /// What may need the user's attention.
    pub warnings: Vec<Message>,
    /// Seconds for each stage, in order.
    pub timings: Vec<(&'static str, f64)>,
}

impl Remarks {
    pub(super) fn of(reading: &mut Reading) -> Self {
        let (notes, warnings) = (reading.notes.drain(..), reading.warnings.drain(..));
        Self { notes: notes.collect(), warnings: warnings.collect(), timings: Vec::new() }
    }

    pub(crate) fn note(&mut self, notes: impl IntoIterator<Item: Into<Message>>) {
        self.notes.extend(notes.into_iter().map(Into::into));
    }
}
