//! How a game is shown to people and sent to programs.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text;
use crate::{Game, Seat};

/// A game that can be shown as text and sent as JSON, which is all that an [`Entry`] needs.
///
/// People type an action as its `Display` writes it, so each legal action needs a text of its own.
/// `names` always holds one name for each seat.
///
/// [`Entry`]: crate::Entry
///
/// ```
/// use tabletop::{Playable, Table, games::Pig};
///
/// let table = Table::new(Pig::default(), 1);
/// let prompt = table.game().prompt(&table.view(0), table.legal_actions(), &["Ann".into(), "Bo".into()]);
/// assert!(prompt.starts_with("First to 100") && prompt.ends_with("1) roll"));
/// ```
pub trait Playable:
    Game<Action: Display + Serialize + DeserializeOwned, View: Serialize + DeserializeOwned>
{
    /// The position, for a terminal.
    fn show(&self, view: &Self::View, names: &[String]) -> String;

    /// What a person sees before choosing: by default the position, and `legal` numbered from 1.
    fn prompt(&self, view: &Self::View, legal: &[Self::Action], names: &[String]) -> String {
        lay_out(&self.show(view, names), legal.iter().map(ToString::to_string).collect())
    }

    /// A few words on what an action led to. The whole table may hear them, so tell no secrets.
    fn remark(&self, _before: &Self::View, _after: &Self::View, _names: &[String]) -> Option<String> {
        None
    }

    /// A few words for the seat whose views these are, and nobody else, such as the card that it has just been shown.
    ///
    /// It is asked of every seat after every action.
    fn private_remark(&self, _before: &Self::View, _after: &Self::View, _names: &[String]) -> Option<String> {
        None
    }

    /// Why the game ended, in a sentence, from the views around its last action. The whole table hears it.
    fn why_over(&self, _before: &Self::View, _after: &Self::View, _names: &[String]) -> Option<String> {
        None
    }

    /// Why `seat` has been knocked out, if it has, in words that can follow "Ann is out:". The whole table hears them.
    fn why_out(&self, _view: &Self::View, _seat: Seat, _names: &[String]) -> Option<String> {
        None
    }
}

/// A game with a picture, which the web page shows above its text. `examples/duel.rs` has one.
///
/// A shape with `data-action='TEXT'` stands for the action that displays as TEXT, and takes its clicks, keys and hints.
/// `examples/connect_four.rs` marks its columns so.
pub trait Picture: Game {
    /// The position as a complete SVG document. [`markup`](crate::text::markup) makes a name safe to put in it.
    fn picture(&self, view: &Self::View, names: &[String]) -> String;
}

/// A game that draws itself in the web page, with a script of its own.
///
/// `docs/reference/web.md` describes the script's side.
pub trait Scene: Game {
    /// The source of a JavaScript module that exports `draw(element, frame, page)`.
    const SCRIPT: &'static str;

    /// What everybody at the screen may see, whichever seat's view this is.
    fn in_the_open(&self, view: &Self::View) -> impl Serialize;

    /// What is left out while the seat's hand is covered. An empty list says that there is nothing to cover.
    fn in_hand(&self, _view: &Self::View) -> impl Serialize {}
}

/// Whether some action reads as a number, so that numbering the list would be ambiguous.
pub(crate) fn numbers_name_actions(texts: &[String]) -> bool {
    texts.iter().any(|text| text.trim().parse::<i64>().is_ok())
}

/// A position, and the choices under it.
fn lay_out(position: &str, texts: Vec<String>) -> String {
    let numbered = (1..).zip(&texts).map(|(number, text)| format!("{number}) {text}")).collect();
    let choices = if numbers_name_actions(&texts) { texts } else { numbered };
    format!("{}\n{}", position.trim_end(), text::flow(&choices))
}
