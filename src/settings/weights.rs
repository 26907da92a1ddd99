//! The choices of weighting.

use crate::support::choice::choice;

choice! {
    /// The weight of a term's count in one document.
    pub enum Tf {
        /// The count ÷ the document's words
        Sum,
        /// The count ÷ the document's largest count
        Max,
        /// 1 + ln(count)
        Log,
        /// The count
        Raw,
    }
}

choice! {
    /// The weight of a term that is in df of N documents.
    pub enum Idf {
        /// ln((N+1)/(df+1))
        Smooth,
        /// ln(N/(df+1))
        Classic,
        /// ln((N+1)/(df+1)) + 1
        Sklearn,
        /// 1
        None,
    }
}

choice! {
    /// How a weighted row is scaled.
    pub enum Norm {
        /// To unit length
        L2,
        /// Not at all
        None,
    }
}
