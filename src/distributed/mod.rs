//! The steps of a fit whose corpus lies on many machines. The caller moves the data; `docs/spark.md`
//! describes the caller that runs on Spark.
//!
//! What passes between machines is serde data, and is to be read only by the build that wrote it.
//! A worker's steps keep no state, so they can be repeated, and their results merge in any order:
//! how the corpus is divided does not change the model.
//!
//! ```
//! use newsclust::distributed::{Columns, Lloyd, Plan, Rules};
//! use newsclust::{Corpus, Progress, Settings};
//!
//! let here = ["The striker won the match", "The bank raised interest rates"];
//! let there = ["The striker lost the match", "The bank held interest rates"];
//! let (settings, progress) = (Settings { k: Some(2), ..Default::default() }, Progress::default());
//!
//! let (rules, sample) = Rules::choose(Corpus::from_texts(here), &settings, &progress)?;
//! let count = |texts| rules.count(Corpus::from_texts(texts), Vec::new(), &progress);
//! let pieces = [count(here)?, count(there)?];
//! let mut census = pieces[0].census(1).remove(0);
//! census.merge(&pieces[1].census(1)[0]);
//! let plan = Plan::new(&settings, &rules, &[&census])?;
//! let columns: Columns = plan.columns().clone();
//! let rows = pieces.map(|piece| columns.rows(&piece));
//!
//! let (mut lloyd, mut before) = (Lloyd::new(plan, &sample, None, &progress)?, None);
//! loop {
//!     let now = lloyd.centroids();
//!     let [mut moves, more] = rows.each_ref().map(|rows| rows.moves(&columns, &now, before.as_ref()));
//!     moves.merge(&more);
//!     let wanted = lloyd.add(&moves);
//!     let farthest = (wanted > 0).then(|| {
//!         let [mut farthest, more] = rows.each_ref().map(|rows| rows.farthest(&columns, &now, wanted));
//!         farthest.merge(&more);
//!         farthest
//!     });
//!     if let Some(fitted) = lloyd.advance(farthest.as_ref()) {
//!         assert_eq!(fitted.sizes, [2, 2]);
//!         break;
//!     }
//!     before = Some(now);
//! }
//! # Ok::<(), newsclust::Error>(())
//! ```

mod census;
mod lloyd;
mod piece;
mod plan;
mod sums;

pub use census::Census;
pub use lloyd::{Fitted, Lloyd};
pub use piece::{Piece, Rows, Rules};
pub use plan::{Columns, Plan};
pub use sums::{Centroids, Farthest, Sums};
