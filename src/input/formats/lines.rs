//! Text with an article on each line.

use super::{Chunk, Contents, FileKind, Format, Row};
use crate::input::error::ReadError;
use crate::input::stream::{Frame, Stream, text_of};

struct Lines(Stream);

fn names() -> Vec<String> {
    vec!["text".to_owned()]
}

pub(super) fn open(input: Stream) -> Contents {
    Contents::new(FileKind::Lines, names(), Lines(input))
}

impl Format for Lines {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError> {
        let (records, encoding) =
            (self.0.next_records(|bytes, at_end| Ok(Frame::line(bytes, at_end)))?, self.0.encoding);
        Ok(records.map(|records| {
            Chunk::of(records, move |records, visit| {
                let names = &names();
                for (at, (_, line)) in records.iter().enumerate() {
                    let (text, damaged) = text_of(line, encoding);
                    visit(Row { names, renamed: at == 0, cells: &vec![text], damaged });
                }
                Ok(())
            })
        }))
    }
}
