//! Fits a folder of articles, saves the model, and assigns a new article with it.
//!
//!     cargo run --release --example topics -- corpus/english

use newsclust::{Corpus, Model, ReadOptions, Settings};

fn main() -> Result<(), newsclust::Error> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| "corpus/english".to_owned());
    let fit = newsclust::fit(Corpus::open(folder, &ReadOptions::default())?, &Settings::default())?;
    for cluster in &fit.outcome.clusters {
        println!("{}: {} articles about {}", cluster.id, cluster.size, cluster.name);
    }

    let path = std::env::temp_dir().join("topics.model");
    fit.model.save(&path)?;
    let tomorrow = Model::load(&path)?.predict(&["The coach praised his team after the final"])?;
    println!("The new article goes to cluster {:?}", tomorrow.documents[0].cluster);
    Ok(())
}
