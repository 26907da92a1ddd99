//! Text → words → terms.
//!
//! Splitting knows no language, so the language can be chosen once the whole corpus is split.

#[cfg(feature = "chinese")]
mod chinese;
mod detect;
mod edges;
mod endings;
mod headline;
mod language;
pub(crate) mod markup;
mod normalize;
mod rules;
mod simplified;
mod split;
mod stop_lists;
mod terms;
mod unspaced;

pub(crate) use endings::{Spaces, endings};
pub(crate) use headline::{as_written, openings};
pub use language::Language;
pub(crate) use normalize::normalize;
pub(crate) use rules::{StopList, TermRules};
pub(crate) use simplified::simplified;
pub(crate) use split::{Split, Splitter};
pub(crate) use terms::{Role, Terms, is_in_capitals};
pub(crate) use unspaced::{Writing, is_han};

/// Rises whenever some text comes to other terms under the same [`TermRules`], be it by this code or by a
/// library's. A model records it.
pub(crate) const RULES_VERSION: u32 = 2;

#[cfg(all(test, feature = "chinese", feature = "japanese-thai"))]
mod tests {
    use super::*;

    /// If this fails, saved models would read text differently: raise the version, and migrate them.
    #[test]
    fn the_version_covers_how_a_sample_is_split_and_stemmed() {
        let sample = [
            ("en", "The U.S. ﬁrms’ generously running ＡＴ＆Ｔ won't re-open cafe\u{301}s"),
            ("de", "Regierungen verhandeln über Straßen"),
            ("tr", "İstanbul'daki IŞIKLARIN değişiklikleri"),
            ("ru", "Правительства обсуждают выборы"),
            ("ar", "الحكومات تناقش الانتخابات"),
            ("zh", "颱風影響下，發展中國家的A股市場由杭研大廈裡的歐陽先生研究生命起源"),
            ("ja", "政府は東京で新しい経済政策を発表しました"),
            ("th", "ตำรวจตรวจสอบราคาน้ำมัน"),
        ];
        let stems = |(code, text): (&str, &str)| {
            let terms = Terms::new(&TermRules { languages: vec![code.to_owned()], ..TermRules::default() });
            let (text, mut split, mut spelling) = (normalize(text), Split::default(), String::new());
            Splitter::new(&[]).unwrap().split(&text, &mut split);
            let words = split.words.iter().map(|word| &text[word.start as usize..word.end as usize]);
            let mut stems = Vec::new();
            for word in words {
                if terms.keep(word, &mut spelling) {
                    stems.push(terms.stem(&spelling).into_owned());
                }
            }
            stems.join(" ")
        };
        let expected = [
            "the us firm generous run at&t re open café",
            "regier verhandel uber strass",
            "istanbul daki ışık değişiklik",
            "правительств обсужда выбор",
            "حكوم تناقش انتخاب",
            "台风 影响 下 发展中国家 的 a股 市场 由 杭研 大厦 里 的 欧阳先生 研究 生命 起源",
            "政府 东京 新しい 経済 政策 発表",
            "ตำรวจ ตรวจ สอบ ราคา น้ำมัน",
        ];
        assert_eq!((RULES_VERSION, sample.map(stems)), (2, expected.map(String::from)));
    }
}
