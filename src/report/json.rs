//! The JSON that `docs/json.md` describes.

use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::{Assignment, Prediction};

/// Rises only when a field changes its meaning or goes.
pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

/// Writes an [`Outcome`](crate::Outcome) or a [`Sweep`](crate::Sweep).
pub fn write(content: &impl Serialize, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, &Versioned { format: FORMAT, content })?;
    writeln!(out)
}

/// Writes a prediction as it is made, one document on each line.
#[derive(Default)]
pub struct PredictionWriter {
    begun: bool,
}

impl PredictionWriter {
    fn begin(out: &mut impl Write) -> io::Result<()> {
        write!(out, "{{\n  \"format\": {FORMAT},\n  \"documents\": [")
    }

    /// Adds the next documents.
    pub fn documents(&mut self, documents: &[Assignment], mut out: impl Write) -> io::Result<()> {
        for document in documents {
            if std::mem::replace(&mut self.begun, true) { out.write_all(b",") } else { Self::begin(&mut out) }?;
            out.write_all(b"\n    ")?;
            serde_json::to_writer(&mut out, document)?;
        }
        Ok(())
    }

    /// Ends the JSON.
    pub fn finish(self, prediction: &Prediction, mut out: impl Write) -> io::Result<()> {
        if !self.begun {
            Self::begin(&mut out)?;
        }
        write!(out, "\n  ],\n  \"new_terms\": {},", serde_json::to_string(&prediction.new_terms)?)?;
        if let Some(stories) = &prediction.stories {
            write!(out, "\n  \"stories\": {},", serde_json::to_string(stories)?)?;
        }
        writeln!(out, "\n  \"skipped\": {}\n}}", serde_json::to_string(&prediction.skipped)?)
    }
}
