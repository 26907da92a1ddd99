//! Pairs the columns of two sets of points by their names.

use hashbrown::HashMap;

use crate::error::ModelError;

/// Where each of the model's columns is among those given, or `None` if they go by position.
pub(crate) fn places(model: Option<&[String]>, given: Option<&[String]>) -> Result<Option<Vec<usize>>, ModelError> {
    let Some((model, given)) = model.zip(given).filter(|(model, given)| model != given) else { return Ok(None) };
    let fold = |name: &String| name.to_lowercase().replace([' ', '_'], "");
    let exact: HashMap<&String, usize> = given.iter().zip(0..).collect();
    let loose: HashMap<String, usize> = given.iter().map(fold).zip(0..).collect();
    let mut unused: Vec<_> = given.iter().map(Some).collect();
    let (mut places, mut missing) = (Vec::new(), Vec::new());
    for name in model {
        match exact.get(name).or_else(|| loose.get(&fold(name))) {
            Some(&at) if unused[at].take().is_some() => places.push(at),
            _ => missing.push(name.clone()),
        }
    }
    let extra: Vec<_> = unused.into_iter().flatten().cloned().collect();
    if missing.is_empty() && extra.is_empty() { Ok(Some(places)) } else { Err(ModelError::Names { missing, extra }) }
}
