//! Messages that name settings, which each interface spells in its own way.

use std::fmt;

macro_rules! settings {
    ($($name:ident $key:literal),+ $(,)?) => {
        /// A setting that a [`Message`] names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum Setting {
            $($name),+
        }

        impl Setting {
            /// Its name in Rust, TOML and JSON.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$name => $key),+
                }
            }
        }
    };
}

settings! {
    K "k", Seed "seed", Language "language", StopWords "stop_words",
    UserDict "user_dict", KeepBoilerplate "keep_boilerplate", Dedup "dedup", Tf "tf",
    Idf "idf", Norm "norm", MinDf "min_df", MaxDf "max_df",
    Metric "metric", Init "init", Restarts "restarts", Algorithm "algorithm",
    Split "split", MergeTo "merge_to", MergeBy "merge_by", MaxIter "max_iter",
    WcssTol "wcss_tol", MoveTol "move_tol", Top "top", Subtopics "subtopics",
    Stories "stories", StorySimilarity "story_similarity", StoryDays "story_days", Topics "topics",
    Excerpt "excerpt", Encoding "encoding", TextColumn "text_column", LabelColumn "label_column",
    IdColumn "id_column", DateColumn "date_column", SourceColumn "source_column", UrlColumn "url_column",
    DateFormat "date_format", KeepColumns "keep_columns", NoHeader "no_header", LabelsFrom "labels_from",
    Lines "lines", Separator "separator", Sheet "sheet",
}

impl Setting {
    /// Its name on the command line.
    pub fn flag(self) -> String {
        if self == Self::K { "-k".to_owned() } else { format!("--{}", self.key().replace('_', "-")) }
    }
}

/// An error, a warning or a note. It displays settings by their keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    Setting(Setting),
}

impl Message {
    /// The text, with each setting as `spell` writes it: [`Setting::flag`], for one.
    pub fn spelled(&self, spell: impl Fn(Setting) -> String) -> String {
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => spell(*setting),
        };
        self.0.iter().map(text).collect()
    }

    /// Whether it speaks of this setting.
    pub fn names(&self, setting: Setting) -> bool {
        self.0.contains(&Part::Setting(setting))
    }

    pub(crate) fn then(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spelled(|setting| setting.key().to_owned()))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

/// Joins format strings, [`Setting`]s by name, and anything in parentheses that converts to a message:
/// `message!("{rare} terms are too rare; lower " MinDf)`.
macro_rules! message {
    (@part $text:literal) => { format!($text) };
    (@part $setting:ident) => { $crate::support::message::Setting::$setting };
    (@part ($value:expr)) => { $value };
    ($($part:tt)+) => { $crate::support::message::Message::default()$(.then(message!(@part $part)))+ };
}
pub(crate) use message;
