//! Which columns hold a table's text, going by their names and by what its first rows have in them.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use hashbrown::{HashMap, HashSet};

use super::error::Problem;
use super::header::is_long;
use super::names::{self, Role};
use super::options::ReadOptions;
use super::prose::{LONG_PROSE, PROSE, words};

/// What the first rows show of one column. A cell that recurs, such as a placeholder, counts once.
#[derive(Default)]
struct Profile {
    role: Option<(Role, usize)>,
    /// It is an object, whose fields are columns too.
    nests: bool,
    cells: HashSet<u64>,
    words: usize,
}

impl Profile {
    fn has(&self, words_a_cell: usize) -> bool {
        self.words >= words_a_cell * self.cells.len().max(1)
    }
}

fn hash(cell: &str) -> u64 {
    foldhash::fast::FixedState::default().hash_one(cell)
}

/// The first rows of a table, by column.
#[derive(Default)]
pub(super) struct Survey {
    pub names: Vec<String>,
    pub rows: usize,
    places: HashMap<String, usize>,
    profiles: Vec<Profile>,
}

/// The columns of the text, by name.
#[derive(Default)]
pub(super) struct TextColumns {
    /// They are joined by line ends.
    pub parts: Vec<String>,
    /// Where each row has its own fields, its title is looked for anew.
    pub any_title: bool,
    /// The last part, which gives way in a row that has its text elsewhere.
    pub body: Option<String>,
    /// Whether a row may have its text elsewhere.
    pub any_body: bool,
}

impl Survey {
    /// The place of each of these columns among all that were seen.
    pub fn enter(&mut self, names: &[String]) -> Vec<usize> {
        let enter = |(at, role): (usize, _)| {
            let place = *self.places.entry_ref(&names[at]).or_insert(self.names.len());
            if place == self.names.len() {
                self.names.push(names[at].clone());
                self.profiles.push(Profile { role, ..Profile::default() });
            }
            if !names::within(names, at).is_empty() {
                (self.profiles[place].nests, self.profiles[place].role) = (true, role);
            }
            place
        };
        names::roles(names).into_iter().enumerate().map(enter).collect()
    }

    pub fn add(&mut self, place: usize, cell: &str) {
        let profile = &mut self.profiles[place];
        if !cell.trim().is_empty() && profile.cells.insert(hash(cell.trim())) {
            profile.words += words(cell);
        }
    }

    /// Whether some column has been empty so far, and so may yet turn out to hold the text.
    pub fn has_gaps(&self) -> bool {
        self.profiles.iter().any(|profile| profile.role.is_none() && profile.cells.is_empty())
    }

    pub fn has_long_prose(&self) -> bool {
        self.profiles.iter().any(|profile| profile.has(LONG_PROSE))
    }

    /// Whether a header with the text under the names `parts` is really the first article.
    pub fn is_article(&self, parts: &[String], options: &ReadOptions) -> bool {
        let is_unknown = |name: &&String| !names::is_column_name(name, options);
        let recurs = |(name, profile): (&String, &Profile)| profile.cells.contains(&hash(name));
        parts.iter().filter(is_unknown).any(|name| words(name) >= PROSE || is_long(name))
            || (!parts.is_empty()
                && parts.iter().all(|name| is_unknown(&name))
                && self.names.iter().zip(&self.profiles).filter(|(name, _)| !parts.contains(name)).any(recurs))
    }

    /// The columns that a model was fitted on, if they are all here, or else those that the table itself suggests.
    pub fn choose(&self, options: &ReadOptions) -> Result<TextColumns, Problem> {
        let find = |name: &String| self.names.iter().position(|own| names::fold(own) == names::fold(name));
        let preferred: Option<Vec<_>> = options.preferred_text_columns.iter().map(find).collect();
        if let Some(places) = preferred
            && let Some(&last) = places.last().filter(|&&last| self.profiles[last].words > 0)
        {
            let body = (!self.is(last, Role::Title)).then(|| self.names[last].clone());
            let parts = places.iter().map(|&place| self.names[place].clone()).collect();
            return Ok(TextColumns { parts, any_title: false, any_body: body.is_some(), body });
        }
        let given = options.given_columns().filter_map(|(_, name)| names::find(name, &self.names)).collect::<Vec<_>>();
        let free: Vec<_> = (0..self.names.len()).filter(|place| !given.contains(place)).collect();
        let title = self.best_named(&free, Role::Title);
        let body = self.body(&free, title)?.or((self.names == ["1"]).then_some(0));
        if title.or(body).is_none() {
            return Err(Problem::NoTextColumn(self.names.clone()));
        }
        let name = |place: usize| self.names[place].clone();
        let parts = title.into_iter().chain(body).map(name).collect();
        Ok(TextColumns { parts, any_title: true, body: body.map(name), any_body: true })
    }

    fn is(&self, place: usize, role: Role) -> bool {
        self.profiles[place].role.is_some_and(|(own, _)| own == role)
    }

    fn words(&self, place: Option<usize>) -> usize {
        place.map_or(0, |place| self.profiles[place].words)
    }

    /// The column with the role's best name, unless it holds far less than another with a usual name.
    fn best_named(&self, free: &[usize], role: Role) -> Option<usize> {
        let named = free.iter().copied().filter(|&place| self.is(place, role));
        let most = named.clone().map(|place| self.profiles[place].words).max()?;
        named.filter(|&at| self.profiles[at].words * 3 >= most).min_by_key(|&at| self.profiles[at].role.map(|r| r.1))
    }

    fn body(&self, free: &[usize], title: Option<usize>) -> Result<Option<usize>, Problem> {
        let (body, summary) = (self.best_named(free, Role::Body), self.best_named(free, Role::Summary));
        let body = body.filter(|_| self.words(body) * 3 >= self.words(summary));
        // A column called "story" or "content" that repeats a few single words is one of labels.
        let has_labels = |own: &Profile| {
            let is_richer = |other: &Profile| other.has(2) && other.cells.len() > 4 * own.cells.len();
            own.words > 0 && !own.has(2) && own.cells.len() * 4 < self.rows && self.profiles.iter().any(is_richer)
        };
        let body = body.filter(|&place| !has_labels(&self.profiles[place]));
        let named = body.or(summary);

        let could_be_text = |&place: &usize| match &self.profiles[place] {
            Profile { nests: true, .. } => false,
            profile @ Profile { role: None, .. } => profile.has(PROSE),
            Profile { role: Some((Role::Title | Role::Body | Role::Summary | Role::Aside, _)), .. } => false,
            profile => profile.has(LONG_PROSE),
        };
        let mut others: Vec<_> = free.iter().copied().filter(could_be_text).collect();
        others.sort_by_key(|&place| Reverse(self.profiles[place].words));
        let Some(&longest) = others.first() else { return Ok(named) };
        let (most, is_long) = (self.profiles[longest].words, self.profiles[longest].has(LONG_PROSE));
        let several =
            |places: &[usize]| Problem::SeveralTexts(places.iter().map(|&at| self.names[at].clone()).collect());

        match body.map(|place| (place, &self.profiles[place])) {
            Some((place, body)) if body.has(PROSE) => {
                // One row may be a short article, so it takes far more to cast doubt on a usual name.
                let outweighed = is_long && most > body.words * if self.rows > 1 { 2 } else { 10 };
                return if outweighed { Err(several(&[place, longest])) } else { Ok(named) };
            }
            Some((_, body)) if body.has(2) && !is_long => return Ok(named),
            _ if most <= self.words(named) + self.words(title) && (named.is_some() || !is_long) => return Ok(named),
            _ => {}
        }
        others.retain(|&place| self.profiles[place].has(LONG_PROSE) || self.profiles[place].words * 3 > most);
        if others.len() > 1 { Err(several(&others)) } else { Ok(Some(longest)) }
    }
}
