//! Topics → descriptions.

pub(crate) mod describe;
pub(crate) mod layout;
pub(crate) mod outcome;
