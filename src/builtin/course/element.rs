//! One line of XML: read leniently, and written strictly.

use roxmltree::{Document, Node, ParsingOptions};

use crate::text;

/// Real messages have about 700 elements.
const MAX_NODES: u32 = 30_000;

#[derive(Clone, Copy)]
pub(super) struct Element<'a>(Node<'a, 'a>);

/// Parses a line, and gives its one element to `read`.
pub(super) fn parse<T>(line: &str, read: impl FnOnce(Element<'_>) -> Result<T, String>) -> Result<T, String> {
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let malformed = |error: roxmltree::Error| {
        format!("malformed XML: {}", String::from_iter(text::plain(&error.to_string()).chars().take(160)))
    };
    read(Element(Document::parse_with_options(line.trim_start(), options).map_err(malformed)?.root_element()))
}

impl<'a> Element<'a> {
    pub(super) fn name(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub(super) fn unexpected(self, wanted: &str) -> String {
        format!("expected {wanted}, but found <{}>", text::excerpt(self.name()))
    }

    /// The text of an element that must have this name.
    pub(super) fn text(self, name: &str) -> Result<String, String> {
        let text: String = self.0.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
        if self.name() == name { Ok(text.trim().into()) } else { Err(self.unexpected(&format!("<{name}>"))) }
    }

    /// The children of an element that must have this name.
    pub(super) fn all(self, name: &str) -> Result<Vec<Self>, String> {
        match &*self.text(name)? {
            "" => Ok(self.0.children().filter(Node::is_element).map(Self).collect()),
            stray => Err(format!("<{name}> holds the text `{}`", text::excerpt(stray))),
        }
    }

    /// The children of an element that must have this name, and N children.
    pub(super) fn exactly<const N: usize>(self, name: &str) -> Result<[Self; N], String> {
        let miscounted = |all: Vec<_>| format!("<{name}> must hold {N} elements, not {}", all.len());
        self.all(name)?.try_into().map_err(miscounted)
    }

    pub(super) fn number(self, name: &str) -> Result<u8, String> {
        let text = self.text(name)?;
        text.parse()
            .map_err(|_| format!("<{name}> holds `{}`, which is no number in range", text::excerpt(&text)))
    }
}

/// Whether a line is an XML declaration and nothing else.
pub(super) fn is_declaration(line: &str) -> bool {
    let declaration = line.trim().strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    declaration.is_some_and(|(_, rest)| rest.is_empty())
}

/// An element, written strictly: no spaces, and no short form.
pub(super) fn tag(name: &str, content: impl std::fmt::Display) -> String {
    format!("<{name}>{content}</{name}>")
}

/// An element with these children.
pub(super) fn group(name: &str, children: impl IntoIterator<Item = String>) -> String {
    tag(name, String::from_iter(children))
}
