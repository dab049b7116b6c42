//! Writing an SVG document, in which users' text stays text.

use std::fmt::{Display, Write};

use super::{cut, markup};

/// A picture on a white page, with dark text in a plain font.
///
/// ```
/// let mut svg = tabletop::text::Svg::default();
/// svg.draw(r#"<circle cx="50" cy="50" r="40" fill="none" stroke="teal"/>"#);
/// svg.text([50.0, 54.0], r#"text-anchor="middle""#, "Ann & Bo");
/// assert!(svg.finish(100.0, 100.0).contains("Ann &amp; Bo"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Svg(String);

impl Svg {
    /// Adds some markup as it is.
    pub fn draw(&mut self, element: impl Display) {
        let _ = writeln!(self.0, "{element}");
    }

    /// Writes any text at a point, with these attributes.
    pub fn text(&mut self, at: [f64; 2], attributes: &str, text: impl Display) {
        self.label(at, attributes, &text.to_string(), 1000);
    }

    /// Writes text that is cut to a width in `columns`, and whole in its tooltip.
    pub(crate) fn label(&mut self, [x, y]: [f64; 2], attributes: &str, whole: &str, columns: usize) {
        let shown = cut(whole, columns);
        let tooltip =
            if shown == whole { String::new() } else { format!("<title>{}</title>", markup(whole)) };
        let shown = markup(&shown);
        self.draw(format_args!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{shown}{tooltip}</text>"#));
    }

    /// The document, of this size.
    pub fn finish(self, width: f64, height: f64) -> String {
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="{width}" height="{height}" fill="#fff"/>
{}</svg>
"##,
            self.0
        )
    }
}
