//! Reads the page's articles again, as the clustering read them, for their excerpts and the search index.

use rayon::prelude::*;

use super::excerpt::excerpt;
use super::search::{Index, Words};
use crate::analysis::layout::Entry;
use crate::error::Error;
use crate::features::vocabulary::CounterState;
use crate::report::chart::Chart;
use crate::support::ids::DocId;
use crate::text::markup::plain_text;

/// Both are empty unless the input was text.
#[derive(Default)]
pub(super) struct Texts {
    pub excerpts: Vec<String>,
    pub index: Option<Index>,
}

/// `own_terms` has the columns that the page shows for each entry.
pub(super) fn read(chart: &Chart, own_terms: &[Vec<(u32, f64)>]) -> Result<Texts, Error> {
    let (fit, length) = (chart.fit.clustering(), chart.outcome.settings.excerpt);
    let Some(counter) = fit.vectorizer.text().map(|text| text.counter()).transpose()? else {
        return Ok(Texts::default());
    };
    let read_part = |part: &[(usize, &Entry)]| {
        let (mut state, mut words, mut excerpts) = (CounterState::default(), Words::default(), Vec::new());
        for &(at, entry) in part {
            let headline = &chart.outcome.documents[entry.document].headline;
            let text = fit.texts.get(DocId(entry.document as u32)).filter(|_| length > 0).map(plain_text);
            // Without excerpts, the index knows only what the page shows anyway.
            let shown = || {
                let terms = own_terms[at].iter().filter_map(|&(column, _)| fit.vectorizer.word(column));
                terms.fold(headline.clone(), |text, term| text + " ;\n" + &term)
            };
            let tokens = match &text {
                Some(text) => counter.tokens(&mut state, text),
                None => counter.tokens(&mut state, &shown()),
            };
            words.add(at as u32, &tokens, |term| counter.stem(&state, term));
            excerpts.push(text.map(|text| excerpt(&text, &tokens, headline, length)).unwrap_or_default());
        }
        (words, excerpts)
    };
    // Each part stems its own words, so there are as few as threads.
    let entries: Vec<_> = chart.layout.entries.iter().enumerate().collect();
    let parts = entries.par_chunks(entries.len().div_ceil(rayon::current_num_threads()).max(1));
    let (words, excerpts): (Vec<Words>, Vec<Vec<String>>) = parts.map(read_part).unzip();
    let excerpts = excerpts.into_iter().flatten().filter(|_| length > 0).collect();
    Ok(Texts { excerpts, index: Some(Index::of(words)) })
}
