//! Settings that take one of a few names, spelled alike in flags, TOML and JSON.

macro_rules! choice {
    ($definition:item) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        #[serde(rename_all = "kebab-case")]
        $definition
    };
}
pub(crate) use choice;
