//! The file that holds a model, in the safetensors format. `docs/reference/formats.md` describes it.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::{Deserialize, Serialize};

use super::network::{Learner, Network, SLABS, WIDTH};
use super::{Course, Trainer, model};
use crate::analysis::solvers::file::{digest, spec};
use crate::encoding::{Encoding, Shape};
use crate::options::Values;
use crate::record::FormatHeader;
use crate::{Game, Setup};

const FORMAT: &str = "tabletop-model";
const VERSION: u32 = 1;
/// All of the metadata is under this one key, since several would be written in any order.
const KEY: &str = "tabletop";
/// How every model goes on after the length of its header.
const OPENING: &[u8] = br#"{"__metadata__":{"tabletop":"#;
const TENSORS: [&str; 4] = ["current", "mean", "first_moments", "second_moments"];

/// Why a model cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum ModelError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("this is not a model that `train` wrote")]
    Foreign,
    #[error("this model is in format {0}, newer than this program's {VERSION}; upgrade to open it")]
    Newer(u64),
    #[error("this is a model of {saved}, and not of {ours}")]
    OtherGame { saved: String, ours: String },
    #[error("the game's rules, views or features have changed since this model was trained; train a new one")]
    OtherRules,
    #[error("this model is damaged or cut short")]
    Damaged,
    #[error("a view or an action cannot be written as JSON: {0}")]
    Json(#[from] serde_json::Error),
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    game: String,
    options: Values,
    rules: u32,
    digest: u32,
    training: Course,
    encoding: Shape,
    /// Of this header with a 0 here, and then of the tensors.
    checksum: u32,
}

impl Header {
    fn sum_with<'a>(&mut self, tensors: impl Iterator<Item = &'a [u8]>) -> serde_json::Result<u32> {
        let mut sum = crc32fast::Hasher::new();
        self.checksum = 0;
        sum.update(&serde_json::to_vec(self)?);
        tensors.for_each(|tensor| sum.update(tensor));
        Ok(sum.finalize())
    }
}

/// Whether a file begins as a model does.
pub(crate) fn is_model(path: &Path) -> bool {
    let mut start = [0; 8 + OPENING.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.ends_with(OPENING)
}

/// It reads no more than the start of a file that is no model.
fn contents(path: &Path) -> Result<Vec<u8>, ModelError> {
    if !path.metadata()?.is_file() || std::fs::File::open(path).map(|_| !is_model(path))? {
        return Err(ModelError::Foreign);
    }
    Ok(std::fs::read(path)?)
}

/// The name and the options of the game that a model is for.
#[cfg(feature = "web")]
pub(crate) fn game_of(path: &Path) -> Result<(String, Values), ModelError> {
    read(&contents(path)?).map(|(header, _)| (header.game, header.options))
}

fn write(mut header: Header, learner: &Learner) -> Result<Vec<u8>, ModelError> {
    let Learner { current, mean, moments: [first, second], .. } = learner;
    let bytes = |network: &Network| {
        Vec::from_iter(network.slabs.iter().flatten().flat_map(|row| row.0).flat_map(f32::to_le_bytes))
    };
    let (tensors, shape) =
        ([current, mean, first, second].map(bytes), vec![SLABS, current.slabs[0].len(), WIDTH]);
    header.checksum = header.sum_with(tensors.iter().map(Vec::as_slice))?;
    let views = tensors
        .iter()
        .map(|bytes| TensorView::new(Dtype::F32, shape.clone(), bytes).expect("it has that shape"));
    let metadata = HashMap::from([(KEY.to_owned(), serde_json::to_string(&header)?)]);
    Ok(safetensors::serialize(TENSORS.into_iter().zip(views), Some(metadata))
        .map_err(std::io::Error::other)?)
}

fn read(bytes: &[u8]) -> Result<(Header, [Network; 4]), ModelError> {
    let unreadable = |_| {
        if bytes.get(8..).is_some_and(|rest| rest.starts_with(OPENING)) {
            ModelError::Damaged
        } else {
            ModelError::Foreign
        }
    };
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
    let json = metadata.metadata().as_ref().and_then(|all| all.get(KEY)).ok_or(ModelError::Foreign)?;
    let mut header: Header = match serde_json::from_str(json).map_err(|_| ModelError::Damaged)? {
        FormatHeader { format, .. } if format != FORMAT => return Err(ModelError::Foreign),
        FormatHeader { version, .. } if version > VERSION.into() => return Err(ModelError::Newer(version)),
        _ => serde_json::from_str(json).map_err(|_| ModelError::Damaged)?,
    };
    let all = SafeTensors::deserialize(bytes).map_err(unreadable)?;
    let tensors: Vec<_> = TENSORS.iter().filter_map(|name| all.tensor(name).ok()).collect();
    let rows = tensors.first().and_then(|tensor| tensor.shape().get(1)).copied().unwrap_or(0);
    let is_whole = tensors.len() == TENSORS.len()
        && tensors
            .iter()
            .all(|tensor| tensor.dtype() == Dtype::F32 && tensor.shape() == [SLABS, rows, WIDTH]);
    if !is_whole || header.checksum != header.sum_with(tensors.iter().map(TensorView::data))? {
        return Err(ModelError::Damaged);
    }
    let network = |index: usize| {
        let (mut network, numbers) = (Network::zeros(rows), tensors[index].data().as_chunks().0);
        let weights = network.slabs.iter_mut().flatten().flat_map(|row| &mut row.0);
        weights.zip(numbers).for_each(|(weight, &bytes)| *weight = f32::from_le_bytes(bytes));
        network
    };
    Ok((header, std::array::from_fn(network)))
}

impl<G: Game> Trainer<G> {
    /// The model, with all that is needed to go on training it.
    ///
    /// # Errors
    ///
    /// If the game's views or actions cannot be written as JSON.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ModelError> {
        let setup @ Setup { entry, settings, .. } = &self.encoding.setup;
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            game: entry.meta.name.clone(),
            options: settings.values(),
            rules: entry.meta.rules_version,
            digest: digest::of(setup)?,
            training: self.course,
            encoding: self.encoding.shape.clone(),
            checksum: 0,
        };
        write(header, &self.learner)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) or `train` wrote.
    ///
    /// # Errors
    ///
    /// If it is damaged, or is no model of this game with these options and rules.
    pub fn from_bytes(setup: &Setup<G>, bytes: &[u8]) -> Result<Self, ModelError> {
        let ((header, networks), meta) = (read(bytes)?, &setup.entry.meta);
        if header.game != meta.name || header.options != setup.settings.values() {
            return Err(ModelError::OtherGame {
                saved: spec(&header.game, &header.options),
                ours: spec(&meta.name, &setup.settings.values()),
            });
        }
        let has_same_rules = header.rules == meta.rules_version && header.digest == digest::of(setup)?;
        let encoding = Encoding::with_shape(setup, header.encoding)
            .filter(|_| has_same_rules)
            .ok_or(ModelError::OtherRules)?;
        let Course { batch, max_steps, .. } = header.training;
        let fits = model::size(&encoding).iter().sum::<usize>() == networks[0].slabs[0].len();
        let is_sound = fits && (1..=1 << 16).contains(&batch) && max_steps <= 1 << 20;
        is_sound.then(|| Self::with(encoding, header.training, networks)).ok_or(ModelError::Damaged)
    }

    pub(crate) fn open(setup: &Setup<G>, path: &Path) -> Result<Self, ModelError> {
        Self::from_bytes(setup, &contents(path)?)
    }
}
