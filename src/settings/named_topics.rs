//! The user's own topics, and the lines in which they are written.

use serde::{Deserialize, Serialize};

const COLONS: [char; 2] = [':', '：'];
const COMMAS: [char; 5] = [',', '，', '、', ';', '；'];

/// A topic that the user wants, by its name and some words or phrases of its subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedTopic {
    /// What it is called.
    pub name: String,
    /// Words or phrases that its articles hold.
    pub words: Vec<String>,
}

impl NamedTopic {
    /// The topics of a file's text, or the number of the line at fault and its flaw.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>, (usize, String)> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines: Vec<_> = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '＃'])).collect();
        let parse = |&(number, line): &(usize, &str)| {
            let (name, words) = line.split_once(COLONS).ok_or((number, "there is no colon".to_owned()))?;
            // Joining two lines leaves the second name and its colon among the words.
            let words = words.split(|letter| COMMAS.contains(&letter) || COLONS.contains(&letter));
            let words = words.map(str::trim).filter(|word| !word.is_empty());
            Ok(Self { name: name.trim().to_owned(), words: words.map(str::to_owned).collect() })
        };
        let topics = lines.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        if topics.is_empty() {
            return Err((1, "there is no topic".to_owned()));
        }
        Self::check_all(&topics).map_err(|(at, flaw)| (lines[at].0, flaw))?;
        Ok(topics)
    }

    /// An error has the place of the topic at fault.
    pub(super) fn check_all(topics: &[Self]) -> Result<(), (usize, String)> {
        let mut names = hashbrown::HashSet::new();
        for (at, Self { name, words }) in topics.iter().enumerate() {
            let flaw = match () {
                () if name.trim().is_empty() => "the name is missing".to_owned(),
                () if words.is_empty() => format!("{name:?} has no words"),
                () if !names.insert(name.to_lowercase()) => format!("the name {name:?} is used twice"),
                () => continue,
            };
            return Err((at, flaw));
        }
        Ok(())
    }
}

/// Its line in a topics file.
impl std::fmt::Display for NamedTopic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let one_line = |text: &str| text.replace(|letter: char| letter.is_control() || COLONS.contains(&letter), " ");
        let words: Vec<String> = self.words.iter().map(|word| one_line(word)).collect();
        write!(formatter, "{}: {}", one_line(&self.name).trim_start_matches(['#', '＃', ' ']), words.join(", "))
    }
}
