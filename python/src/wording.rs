//! The library's settings and messages, in scikit-learn's words.

use std::io;

use newsclust::corpus::{Problem, ReadError};
use newsclust::{Error, Message, ModelError, Remarks, Setting};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// The other parameters are named as their settings are.
const RENAMED: [(Setting, &str); 5] = [
    (Setting::K, "n_clusters"),
    (Setting::Seed, "random_state"),
    (Setting::Restarts, "n_init"),
    (Setting::MoveTol, "tol"),
    (Setting::Top, "n_top_terms"),
];

fn parameter(key: &str) -> &str {
    RENAMED.iter().find(|(setting, _)| setting.key() == key).map_or(key, |(_, parameter)| parameter)
}

fn key(parameter: &str) -> &str {
    RENAMED.iter().find(|(_, name)| *name == parameter).map_or(parameter, |(setting, _)| setting.key())
}

fn spelled(message: &Message) -> String {
    message.spelled(|setting| parameter(setting.key()).to_owned())
}

pub fn exception(error: Error) -> PyErr {
    let message = spelled(&error.message());
    match error {
        Error::Write { cause, .. }
        | Error::Model(ModelError::Read { cause, .. })
        | Error::Read(ReadError::Input { problem: Problem::Io(cause), .. }) => {
            io::Error::new(cause.kind(), message).into()
        }
        Error::Memory(_) => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Each warning comes with whether it is about convergence.
pub fn warnings(warnings: &[Message]) -> Value {
    warnings.iter().map(|warning| json!([spelled(warning), warning.names(Setting::MaxIter)])).collect()
}

pub fn add_remarks(outcome: &mut Value, remarks: &Remarks) {
    outcome["notes"] = remarks.notes.iter().map(spelled).collect();
    outcome["warnings"] = warnings(&remarks.warnings);
}

/// Settings from a JSON object of parameters.
pub fn settings(json: &str) -> PyResult<newsclust::Settings> {
    let broken = |cause: serde_json::Error| PyValueError::new_err(cause.to_string());
    let mut settings = Map::new();
    for (name, value) in serde_json::from_str::<Map<String, Value>>(json).map_err(broken)? {
        // Each is first read alone, since serde's errors do not name their key.
        read::<newsclust::Settings>(&name, &value, json!({ key(&name): value }))?;
        settings.insert(key(&name).to_owned(), value);
    }
    serde_json::from_value(settings.into()).map_err(broken)
}

/// Reads `whole`, in which only this parameter's `value` can be at fault.
pub fn read<T: DeserializeOwned>(name: &str, value: &Value, whole: Value) -> PyResult<T> {
    serde_json::from_value(whole).map_err(|cause| PyValueError::new_err(format!("{name} cannot be {value}: {cause}")))
}

/// The inverse of [`settings`].
pub fn parameters(settings: &newsclust::Settings) -> Value {
    let settings = json!(settings);
    settings.as_object().into_iter().flatten().map(|(key, value)| (parameter(key), value.clone())).collect()
}
