//! One line of XML as a small tree: read leniently, and within limits.

use std::error::Error;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

use crate::text;

/// Real messages go 8 deep, and have about 700 elements.
const MAX_DEPTH: usize = 32;
const MAX_ELEMENTS: usize = 10_000;

#[derive(Default)]
pub(super) struct Element {
    pub(super) name: String,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub(super) fn parse(line: &str) -> Result<Self, String> {
        let mut reader = Reader::from_str(line.trim_start());
        reader.config_mut().expand_empty_elements = true;
        // `current` starts as the document, which holds the one element.
        let (mut ancestors, mut current, mut count) = (Vec::new(), Self::default(), 0);
        loop {
            match reader.read_event().map_err(|error| unparsed(&error))? {
                Event::Start(_) if ancestors.len() == MAX_DEPTH || count == MAX_ELEMENTS => {
                    return Err(format!(
                        "XML may nest {MAX_DEPTH} deep and have {MAX_ELEMENTS} elements, and no more"
                    ));
                }
                Event::Start(tag) => {
                    let child = Self { name: tag.name().into_inner().into(), ..Self::default() };
                    ancestors.push(std::mem::replace(&mut current, child));
                    count += 1;
                }
                Event::End(_) => {
                    let parent = ancestors.pop().ok_or_else(|| malformed("a tag closes nothing"))?;
                    let child = std::mem::replace(&mut current, parent);
                    current.children.push(child);
                }
                Event::Text(text) => current.text += &text,
                Event::CData(text) => current.text += &text,
                Event::GeneralRef(entity) => {
                    match entity.resolve_char_ref().map_err(|error| unparsed(&error))? {
                        Some(character) => current.text.push(character),
                        None => {
                            current.text +=
                                resolve_xml_entity(&entity).ok_or("XML may use no entities of its own")?
                        }
                    }
                }
                Event::DocType(_) => return Err("XML may have no DTD".into()),
                Event::Eof if !ancestors.is_empty() => {
                    return Err(malformed(&format!("<{}> is never closed", current.name)));
                }
                Event::Eof => break,
                _ => {}
            }
        }
        let root =
            current.children.pop().filter(|_| current.children.is_empty() && current.text().is_empty());
        root.ok_or_else(|| "a line must hold one XML element".into())
    }

    pub(super) fn text(&self) -> &str {
        self.text.trim()
    }

    pub(super) fn unexpected(&self, wanted: &str) -> String {
        format!("expected {wanted}, but found <{}>", text::excerpt(&self.name))
    }

    /// This element, if it has that name.
    pub(super) fn named(&self, name: &str) -> Result<&Self, String> {
        if self.name == name { Ok(self) } else { Err(self.unexpected(&format!("<{name}>"))) }
    }

    /// The children of an element that must have this name.
    pub(super) fn all(&self, name: &str) -> Result<&[Self], String> {
        match self.named(name)?.text() {
            "" => Ok(&self.children),
            stray => Err(format!("<{name}> holds the text `{}`", text::excerpt(stray))),
        }
    }

    /// The children of an element that must have this name, and N children.
    pub(super) fn exactly<const N: usize>(&self, name: &str) -> Result<&[Self; N], String> {
        self.all(name)?
            .try_into()
            .map_err(|_| format!("<{name}> must hold {N} elements, not {}", self.children.len()))
    }

    pub(super) fn number(&self, name: &str) -> Result<u8, String> {
        let text = self.named(name)?.text();
        text.parse()
            .map_err(|_| format!("<{name}> holds `{}`, which is no number in range", text::excerpt(text)))
    }
}

fn malformed(problem: &str) -> String {
    format!("malformed XML: {}", text::plain(problem).chars().take(160).collect::<String>())
}

/// The parser's own message is only the kind of error. Its sources have the detail.
fn unparsed(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    malformed(&causes.last().unwrap_or(error).to_string())
}

/// Whether a line is an XML declaration and nothing else.
pub(super) fn is_declaration(line: &str) -> bool {
    line.trim()
        .strip_prefix("<?xml")
        .and_then(|rest| rest.split_once("?>"))
        .is_some_and(|(_, rest)| rest.is_empty())
}

/// An element, written strictly: no spaces, and no short form.
pub(super) fn tag(name: &str, content: impl std::fmt::Display) -> String {
    format!("<{name}>{content}</{name}>")
}

/// An element with these children.
pub(super) fn group(name: &str, children: impl IntoIterator<Item = String>) -> String {
    tag(name, String::from_iter(children))
}
