//! A prediction, written as it is made.

use newsclust::report::{csv, json, terminal};
use newsclust::{Assignment, Cancelled, Error, Model, Prediction};

use super::flags::Exports;
use super::outputs::{Files, Sink};

enum Format<'a> {
    Json(json::PredictionWriter),
    Csv(csv::Writer),
    Lines(&'a Model),
}

pub struct Assignments<'a>(Vec<(Sink, Format<'a>)>);

impl<'a> Assignments<'a> {
    /// With no export, the assignments go to stdout as lines.
    pub fn begin(exports: &Exports, model: &'a Model, kept_columns: &[String]) -> anyhow::Result<Self> {
        let mut outputs = Vec::new();
        if let Some(path) = &exports.json {
            outputs.push((Sink::open(path)?, Format::Json(json::PredictionWriter::default())));
        }
        if let Some(path) = &exports.csv {
            let (mut sink, mut header) = (Sink::open(path)?, Vec::new());
            let rows = csv::Writer::begin(model, kept_columns, &mut header)?;
            sink.write(|out| out.write_all(&header))?;
            outputs.push((sink, Format::Csv(rows)));
        }
        if outputs.is_empty() {
            outputs.push((Sink::stdout(), Format::Lines(model)));
        }
        Ok(Self(outputs))
    }

    /// Cancels the prediction, whose input may never end, once no output has a reader.
    pub fn write(&mut self, documents: &[Assignment]) -> Result<(), Error> {
        for (sink, format) in &mut self.0 {
            sink.write(|out| match format {
                Format::Json(writer) => writer.documents(documents, out),
                Format::Csv(rows) => rows.documents(documents, out),
                Format::Lines(model) => terminal::assignments(documents, model, out),
            })?;
        }
        if self.0.iter().all(|(sink, _)| matches!(sink, Sink::Closed)) { Err(Cancelled.into()) } else { Ok(()) }
    }

    pub fn finish(self, prediction: &Prediction) -> Result<Files, Error> {
        let mut files = Files::default();
        for (mut sink, format) in self.0 {
            if let Format::Json(writer) = format {
                sink.write(|out| writer.finish(prediction, out))?;
            }
            files.0.push(sink);
        }
        Ok(files)
    }
}
