//! The text of a piece of HTML, such as a feed's description.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};

use super::tags::{Closed, is_block, is_inline};

/// All of the text but code, with a line for each block.
pub(super) fn text(html: &str, closed: &Closed) -> String {
    let (mut text, mut tag, mut code) = (String::new(), String::new(), None);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => String::from_utf8_lossy(name).as_ref().clone_into(&mut tag),
            CallbackEvent::CloseStartTag { self_closing } => {
                if code.is_none() && !self_closing && is_code(&tag) && closed.has(&tag) {
                    code = Some(tag.clone());
                } else if code.is_none() {
                    add_boundary(&tag, &mut text);
                }
                return self_closing.then_some(());
            }
            CallbackEvent::EndTag { name } => {
                let name = String::from_utf8_lossy(name);
                code.take_if(|code| *code == name);
                if code.is_none() {
                    add_boundary(&name, &mut text);
                }
            }
            CallbackEvent::String { value } if code.is_none() => {
                text.push_str(&encoding_rs::UTF_8.decode_without_bom_handling(value).0);
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    let mut tokenizer = Tokenizer::new_with_emitter(html, emitter);
    // The switch goes by the tag's name alone, and would take all that follows XHTML's `<script/>` for a script.
    while tokenizer.next().is_some() {
        tokenizer.set_state(State::Data);
    }
    drop(tokenizer);
    text.trim().to_owned()
}

fn add_boundary(name: &str, text: &mut String) {
    if is_block(name) {
        text.truncate(text.trim_end().len());
        text.push('\n');
    } else if !is_inline(name) {
        text.push(' ');
    }
}

fn is_code(name: &str) -> bool {
    matches!(name, "script" | "style" | "noscript" | "template" | "iframe" | "svg")
}
