//! The languages that have stems or stop words.

use std::fmt;
use std::str::FromStr;

use whatlang::Lang::{self, *};
use whatlang::Script;

/// An ISO 639-1 code, and the detector's name for the language if it knows it.
type Names = (&'static str, Option<Lang>);

/// In each script the likeliest language is first. `Mandarin` is the detector's name for Han characters.
#[rustfmt::skip]
const KNOWN: &[(Script, &[Names])] = &[
    (Script::Latin, &[
        ("en", Some(Eng)), ("af", Some(Afr)), ("az", Some(Aze)), ("ca", Some(Cat)), ("cs", Some(Ces)), ("da", Some(Dan)),
        ("de", Some(Deu)), ("eo", Some(Epo)), ("es", Some(Spa)), ("et", Some(Est)), ("fi", Some(Fin)), ("fr", Some(Fra)),
        ("hr", Some(Hrv)), ("hu", Some(Hun)), ("id", Some(Ind)), ("it", Some(Ita)), ("lt", Some(Lit)), ("lv", Some(Lav)),
        ("nl", Some(Nld)), ("no", Some(Nob)), ("pl", Some(Pol)), ("pt", Some(Por)), ("ro", Some(Ron)), ("sk", Some(Slk)),
        ("sl", Some(Slv)), ("sv", Some(Swe)), ("tl", Some(Tgl)), ("tr", Some(Tur)), ("uz", Some(Uzb)), ("vi", Some(Vie)),
        ("eu", None), ("ga", None), ("gl", None), ("ms", None), ("sq", None), ("st", None),
        ("sw", None),
    ]),
    (Script::Cyrillic, &[
        ("ru", Some(Rus)), ("be", Some(Bel)), ("bg", Some(Bul)), ("sr", Some(Srp)), ("uk", Some(Ukr)), ("kk", None),
    ]),
    (Script::Arabic, &[("ar", Some(Ara)), ("fa", Some(Pes)), ("ur", Some(Urd))]),
    (Script::Devanagari, &[("hi", Some(Hin)), ("mr", Some(Mar)), ("ne", Some(Nep))]),
    (Script::Hebrew, &[("he", Some(Heb)), ("yi", Some(Yid))]),
    (Script::Mandarin, &[("zh", Some(Cmn)), ("ja", Some(Jpn))]),
    (Script::Armenian, &[("hy", Some(Hye))]),
    (Script::Bengali, &[("bn", Some(Ben))]),
    (Script::Greek, &[("el", Some(Ell))]),
    (Script::Gujarati, &[("gu", Some(Guj))]),
    (Script::Hangul, &[("ko", Some(Kor))]),
    (Script::Tamil, &[("ta", Some(Tam))]),
    (Script::Thai, &[("th", Some(Tha))]),
];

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

fn known() -> impl Iterator<Item = (Script, Names)> {
    KNOWN.iter().flat_map(|&(script, languages)| languages.iter().map(move |&names| (script, names)))
}

pub(super) fn codes() -> impl Iterator<Item = &'static str> {
    known().map(|(_, (code, _))| code)
}

pub(super) fn code_of(language: Lang) -> Option<&'static str> {
    known().find(|&(_, (_, name))| name == Some(language)).map(|(_, (code, _))| code)
}

pub(super) fn script_of(code: &str) -> Script {
    known().find(|&(_, (other, _))| other == code).map_or(Script::Latin, |(script, _)| script)
}

pub(super) fn uses_latin_letters(code: &str) -> bool {
    script_of(code) == Script::Latin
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
