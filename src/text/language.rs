//! The languages that have stems or stop words, and which of them a corpus is written in.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;
use whatlang::Lang;

/// ISO 639-1 codes with the detector's name for each. The first [`LATIN_SCRIPT`] use Latin letters.
#[rustfmt::skip]
const KNOWN: [(&str, Lang); 42] = [
    ("en", Lang::Eng), ("az", Lang::Aze), ("ca", Lang::Cat), ("cs", Lang::Ces), ("da", Lang::Dan), ("de", Lang::Deu),
    ("eo", Lang::Epo), ("es", Lang::Spa), ("et", Lang::Est), ("fi", Lang::Fin), ("fr", Lang::Fra), ("hu", Lang::Hun),
    ("id", Lang::Ind), ("it", Lang::Ita), ("lt", Lang::Lit), ("nl", Lang::Nld), ("no", Lang::Nob), ("pl", Lang::Pol),
    ("pt", Lang::Por), ("ro", Lang::Ron), ("sv", Lang::Swe), ("tr", Lang::Tur), ("vi", Lang::Vie), ("hr", Lang::Hrv),
    ("sk", Lang::Slk), ("sl", Lang::Slv),
    ("ar", Lang::Ara), ("el", Lang::Ell), ("fa", Lang::Pes), ("he", Lang::Heb), ("hi", Lang::Hin), ("hy", Lang::Hye),
    ("ja", Lang::Jpn), ("ko", Lang::Kor), ("ne", Lang::Nep), ("ru", Lang::Rus), ("sr", Lang::Srp), ("ta", Lang::Tam),
    ("th", Lang::Tha), ("uk", Lang::Ukr), ("yi", Lang::Yid), ("zh", Lang::Cmn),
];
const LATIN_SCRIPT: usize = 26;

/// Snowball languages in Latin letters that the detector lacks. They can only be named.
const UNDETECTED: [&str; 3] = ["eu", "ga", "st"];

/// Which stems and stop words to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(into = "String")]
pub enum Language {
    /// Chosen from the corpus.
    #[default]
    Auto,
    /// No stems and no built-in stop words.
    None,
    /// An ISO 639-1 code. Parse a string to have it checked.
    Code(&'static str),
}

fn codes() -> impl Iterator<Item = &'static str> {
    KNOWN.iter().map(|&(code, _)| code).chain(UNDETECTED)
}

pub(super) fn uses_latin_letters(code: &str) -> bool {
    KNOWN[LATIN_SCRIPT..].iter().all(|&(other, _)| other != code)
}

impl FromStr for Language {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let lower = name.to_lowercase();
        match lower.split(['-', '_']).next().unwrap_or_default() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            base => codes().find(|&code| code == base).map(Self::Code).ok_or_else(|| {
                let mut known: Vec<_> = codes().collect();
                known.sort_unstable();
                format!("unknown language {name:?}; use auto, none or one of {}", known.join(", "))
            }),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Language {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::None => "none",
            Self::Code(code) => code,
        })
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.to_string()
    }
}

impl Language {
    /// The codes in use, the commonest first. `excerpts` gives the opening words of some documents.
    pub(crate) fn resolve(self, excerpts: impl FnOnce() -> Vec<String>) -> Vec<String> {
        let mut codes = match self {
            Self::None => return Vec::new(),
            Self::Code(code) => vec![code],
            Self::Auto => detect(&excerpts()),
        };
        // Text in any script quotes English.
        if !codes.iter().any(|code| uses_latin_letters(code)) {
            codes.push("en");
        }
        codes.into_iter().map(str::to_owned).collect()
    }
}

/// The languages of at least a sixth of the excerpts.
fn detect(excerpts: &[String]) -> Vec<&'static str> {
    let detector = whatlang::Detector::with_allowlist(KNOWN.iter().map(|&(_, lang)| lang).collect());
    let mut found: Vec<_> = excerpts.par_iter().filter_map(|excerpt| detect_one(&detector, excerpt)).collect();
    found.sort_unstable();
    let mut groups: Vec<_> = found.chunk_by(|a, b| a == b).filter(|group| group.len() * 6 >= excerpts.len()).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.iter().map(|group| group[0]).collect()
}

fn detect_one(detector: &whatlang::Detector, excerpt: &str) -> Option<&'static str> {
    let lower = excerpt.to_lowercase();
    let small_words = |code| {
        let list = stop_words::lookup(code).unwrap_or_default();
        lower.split(' ').filter(|word| word.len() > 1 && list.contains(word)).count()
    };
    // The detector is slow beside a small corpus's whole run, and plain English needs none.
    let english = small_words("en");
    if english * 4 > lower.split(' ').count() {
        return Some("en");
    }
    let found = detector.detect(excerpt)?;
    let &(code, _) = KNOWN.iter().find(|&&(_, lang)| lang == found.lang())?;
    if code == "en" || !uses_latin_letters(code) {
        return Some(code);
    }
    // Lists of English names and jargon pass for other languages, but lack their small words.
    let own = small_words(code);
    let telling_letters = found.is_reliable() && !excerpt.is_ascii();
    (own > english.max(1) || telling_letters && own >= english).then_some(code)
}
