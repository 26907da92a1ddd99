//! The command line, as typed.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Arg, ArgGroup, Args, CommandFactory, Parser, Subcommand};
use newsclust::corpus::{DateFormat, LabelSource};
use newsclust::{Algorithm, Frequency, Idf, Init, Language, MergeBy, Metric, Norm, Split, Tf};

const ABOUT: &str = "\
Turns a pile of news articles into topics.

Examples:
  newsclust --corpus all_NewsData -k 5                five topics from a folder of articles
  newsclust --corpus export.xlsx --html page.html     as many as there are, and a page to share
  newsclust --corpus feeds --stories --csv rows.csv   single events too, and a row per article
  newsclust --corpus news --save-model topics.model   fit once, and then:
  newsclust predict --model topics.model today.xml    sort new articles, and see what is new";

#[derive(Parser)]
#[command(version, about = ABOUT, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(
    arg_required_else_help = true,
    disable_help_subcommand = true,
    allow_negative_numbers = true,
    max_term_width = 110
)]
#[command(subcommand_help_heading = "Other commands")]
#[command(override_usage = "newsclust --corpus PATH [-k N] [OPTIONS]\n       newsclust <COMMAND> --help")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub fit: FitFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare values of k, and suggest some
    #[command(allow_negative_numbers = true)]
    Sweep(Box<SweepFlags>),
    /// Assign new documents with a saved model
    Predict(Box<PredictFlags>),
    /// Write a corpus's counts and TF-IDF as Matrix Market files
    Vectorize(Box<VectorizeFlags>),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct FitFlags {
    #[command(flatten)]
    pub source: Source,
    /// Topics to find, or auto
    #[arg(short, value_name = "N", value_parser = count_or_auto)]
    pub k: Option<Auto<usize>>,
    /// Divide each topic again
    #[arg(long)]
    pub subtopics: bool,
    /// Also group the articles that report one event
    #[arg(long)]
    pub stories: bool,
    /// Write one page, to browse and share
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub exports: Exports,
    /// Write a map of the clusters
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Write a model, for predict
    #[arg(long, value_name = "FILE")]
    pub save_model: Option<PathBuf>,
    /// Start from your own topics: "Name: word, other words" on each line
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    pub topics: Option<PathBuf>,
    /// Write the topics in that form, to edit
    #[arg(long, value_name = "FILE")]
    pub save_topics: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub clustering: Clustering,
    /// Begin from one cluster number per document
    #[arg(long, value_name = "FILE", conflicts_with_all = ["init", "restarts", "algorithm", "from_model"])]
    pub start: Option<PathBuf>,
    /// Refit from a model and its settings; surviving topics keep their numbers
    #[arg(long, value_name = "FILE")]
    pub from_model: Option<PathBuf>,
    /// Merge the k clusters down to N
    #[arg(long, value_name = "N")]
    pub merge_to: Option<usize>,
    /// Which pair is merged next
    #[arg(long, value_name = "RULE")]
    pub merge_by: Option<MergeBy>,
    /// Terms listed per cluster
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Characters of each article in the page; 0 for none
    #[arg(long, value_name = "N")]
    pub excerpt: Option<usize>,
    #[command(flatten)]
    pub grouping: Grouping,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
#[command(mut_args = hide(&["labels", "labels_from"]))]
pub struct SweepFlags {
    #[command(flatten)]
    pub source: Source,
    /// The values to compare, both ends included [default: 2..15]
    #[arg(short, value_name = "FROM..TO", value_parser = range)]
    pub k: Option<RangeInclusive<usize>>,
    /// Write the scores as JSON; - puts them alone on stdout
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the score curves
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub clustering: Clustering,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct PredictFlags {
    /// A model from --save-model
    #[arg(long, value_name = "FILE")]
    pub model: PathBuf,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub exports: Exports,
    /// Also group the articles that report one event; nothing is written until the input ends
    #[arg(long)]
    pub stories: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub grouping: Grouping,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
#[command(mut_args = hide(&["points", "matrix", "labels"]))]
#[command(override_usage = "newsclust vectorize --corpus PATH --out DIR [OPTIONS]")]
pub struct VectorizeFlags {
    #[command(flatten)]
    pub source: Source,
    /// The folder for counts.mtx, tfidf.mtx, terms.txt, ids.txt and labels.txt
    #[arg(long, value_name = "DIR", conflicts_with_all = ["points", "matrix"])]
    pub out: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new("input").required(true).args(["corpus", "points", "matrix", "path"]))]
pub struct Source {
    /// Articles: a folder, a table, a workbook, a feed, or - for stdin
    #[arg(long, value_name = "PATH")]
    pub corpus: Option<PathBuf>,
    /// Rows of numbers
    #[arg(long, value_name = "FILE")]
    pub points: Option<PathBuf>,
    /// A Matrix Market file of counts, weighted as text is
    #[arg(long, value_name = "FILE.mtx")]
    pub matrix: Option<PathBuf>,
    /// The same as --corpus
    #[arg(hide = true)]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub struct Exports {
    /// Write JSON; - puts it alone on stdout
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write a row per document, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Any WHATWG label, such as gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// A header name or a position from 1; 2,3 joins two
    #[arg(long, value_name = "COLUMN")]
    pub text_column: Option<String>,
    /// The column of labels, which only score the result
    #[arg(long, value_name = "COLUMN")]
    pub label_column: Option<String>,
    /// The column that names each row
    #[arg(long, value_name = "COLUMN")]
    pub id_column: Option<String>,
    /// The column of dates
    #[arg(long, value_name = "COLUMN")]
    pub date_column: Option<String>,
    /// The column of outlets
    #[arg(long, value_name = "COLUMN")]
    pub source_column: Option<String>,
    /// The column of addresses
    #[arg(long, value_name = "COLUMN")]
    pub url_column: Option<String>,
    /// For dates that could be either way round
    #[arg(long, value_name = "FORMAT")]
    pub date_format: Option<DateFormat>,
    /// Columns to carry into the CSV, or all
    #[arg(long, value_name = "A,B")]
    pub keep_columns: Option<String>,
    /// Each line of a text file is an article
    #[arg(long)]
    pub lines: bool,
    /// What stands between a table's cells, such as _!_
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub separator: Option<String>,
    /// A workbook's sheet [default: the one with text]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The table's first row is data
    #[arg(long)]
    pub no_header: bool,
    /// Where labels come from [default: auto]
    #[arg(long, value_name = "SOURCE")]
    pub labels_from: Option<LabelSource>,
    /// One label per line, for --matrix and --points
    #[arg(long, value_name = "FILE", conflicts_with = "label_column")]
    pub labels: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Words and weights")]
pub struct Text {
    /// A language code, or none for no stems and no stop words
    #[arg(long, value_name = "CODE")]
    pub language: Option<Language>,
    /// Words added to the built-in stop list
    #[arg(long, value_name = "FILE")]
    pub stop_words: Option<PathBuf>,
    /// Chinese words to keep whole
    #[arg(long, value_name = "FILE")]
    pub user_dict: Option<PathBuf>,
    /// Keep the lines that recur across different articles
    #[arg(long)]
    pub keep_boilerplate: bool,
    /// Count near copies once
    #[arg(long)]
    pub dedup: bool,
    /// The weight of a count
    #[arg(long)]
    pub tf: Option<Tf>,
    /// The weight of a term
    #[arg(long)]
    pub idf: Option<Idf>,
    /// The length of a row
    #[arg(long)]
    pub norm: Option<Norm>,
    /// Drop terms in fewer documents: a count or a share [default: 2; 1 below 50 documents]
    #[arg(long, value_name = "N|N%")]
    pub min_df: Option<Frequency>,
    /// Drop terms in more documents
    #[arg(long, value_name = "N|N%")]
    pub max_df: Option<Frequency>,
}

#[derive(Args)]
#[command(next_help_heading = "Clustering")]
pub struct Clustering {
    /// [default: cosine; euclidean for points]
    #[arg(long)]
    pub metric: Option<Metric>,
    /// The start [default: voted; kmeans++ for points]
    #[arg(long)]
    pub init: Option<Init>,
    /// Runs of which the best is kept [default: 1 when voted or k > 100, else 10]
    #[arg(long, value_name = "N")]
    pub restarts: Option<usize>,
    /// Plain or bisecting k-means
    #[arg(long)]
    pub algorithm: Option<Algorithm>,
    /// Which cluster bisecting splits next
    #[arg(long, value_name = "RULE")]
    pub split: Option<Split>,
    /// The most iterations in a run
    #[arg(long, value_name = "N")]
    pub max_iter: Option<usize>,
    /// Stop when WCSS falls by less than this share; 0 is off
    #[arg(long, value_name = "X")]
    pub wcss_tol: Option<f64>,
    /// Stop when the summed squared centroid movement is less; 0 is off
    #[arg(long, value_name = "X")]
    pub move_tol: Option<f64>,
    /// Fixes every random choice
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "Stories")]
pub struct Grouping {
    /// How alike the articles of a story must be, from 0 to 1; auto is 0.245
    #[arg(long, value_name = "X", value_parser = number_or_auto)]
    pub story_similarity: Option<Auto<f64>>,
    /// The longest gap within a story, in days
    #[arg(long, value_name = "N")]
    pub story_days: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Settings in TOML; flags win
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Threads, which change no result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(MOST_THREADS)))]
    pub threads: Option<u16>,
    /// Write each stage's seconds as JSON
    #[arg(long, value_name = "FILE")]
    pub timings: Option<PathBuf>,
}

pub const MOST_THREADS: u16 = 1024;

/// A value, or `auto`.
#[derive(Clone, Copy)]
pub struct Auto<T>(pub Option<T>);

impl<T> From<Auto<T>> for Option<T> {
    fn from(auto: Auto<T>) -> Self {
        auto.0
    }
}

/// The command, with the library's own defaults in its help.
pub fn command() -> clap::Command {
    let defaults = serde_json::to_value(newsclust::Settings::default()).unwrap_or_default();
    let with_default = |flag: Arg| {
        let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
        let default = match &defaults[flag.get_id().as_str()] {
            // Some defaults depend on the input, and their help says how.
            _ if help.contains("[default") => return flag,
            serde_json::Value::String(name) => name.clone(),
            serde_json::Value::Number(number) => number.to_string(),
            _ => return flag,
        };
        flag.help(format!("{help} [default: {default}]"))
    };
    Cli::command().mut_args(with_default).mut_subcommands(|command| command.mut_args(with_default))
}

/// Keeps shared flags that a subcommand refuses out of its help.
fn hide(names: &'static [&str]) -> impl Fn(Arg) -> Arg {
    move |flag| if names.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

fn count_or_auto(text: &str) -> Result<Auto<usize>, &'static str> {
    match text {
        "auto" => Ok(Auto(None)),
        _ if text.contains("..") => Err("a range is for `newsclust sweep`; give one number, or auto"),
        _ => text.parse().map(|count| Auto(Some(count))).map_err(|_| "give a whole number of at least 1, or auto"),
    }
}

fn number_or_auto(text: &str) -> Result<Auto<f64>, &'static str> {
    (text != "auto").then(|| text.parse()).transpose().map(Auto).map_err(|_| "give a number, or auto")
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let ends = text
        .split_once("..")
        .and_then(|(from, to)| Some(from.parse().ok()?..=to.trim_start_matches('=').parse().ok()?));
    ends.ok_or("give two whole numbers, as in 2..15")
}
