//! How a game that is written in Python says that it has ended.

use pyo3::prelude::*;

use crate::work::refusal;

/// How a game ended: each seat's share of the win, and perhaps its score.
#[pyclass(frozen, eq, module = "tabletop")]
#[derive(PartialEq)]
pub(crate) struct Outcome(pub(super) tabletop::Outcome);

fn all<'py, T: FromPyObjectOwned<'py>>(items: &Bound<'py, PyAny>) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| item?.extract().map_err(Into::into)).collect()
}

#[pymethods]
impl Outcome {
    /// The winners split the win evenly.
    #[staticmethod]
    fn winners(seats: u16, winners: &Bound<'_, PyAny>) -> PyResult<Self> {
        let winners: Vec<usize> = all(winners)?;
        if let Some(winner) = winners.iter().find(|&&winner| winner >= seats.into()) {
            return Err(refusal(format!(
                "seat {winner} cannot win at a table of {seats}, whose seats count from 0"
            )));
        }
        Ok(Self(tabletop::Outcome::winners(seats.into(), winners)))
    }

    /// Every seat gets an equal share.
    #[staticmethod]
    fn draw(seats: u16) -> Self {
        Self(tabletop::Outcome::draw(seats.into()))
    }

    /// The seats with the highest score split the win. A score can be a tuple, whose later parts break ties.
    #[staticmethod]
    fn highest(scores: &Bound<'_, PyAny>) -> PyResult<Self> {
        let scores: Vec<_> = scores.try_iter()?.collect::<PyResult<_>>()?;
        let rank = |score: &Bound<'_, PyAny>| {
            scores.iter().map(|other| score.gt(other).map(usize::from)).sum::<PyResult<usize>>()
        };
        Ok(Self(tabletop::Outcome::highest(scores.iter().map(rank).collect::<PyResult<Vec<_>>>()?)))
    }

    /// Each seat gets its part of all the points.
    #[staticmethod]
    fn proportional(points: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(tabletop::Outcome::proportional(all::<f64>(points)?)))
    }

    /// The shares themselves, which need not add up to 1.
    #[staticmethod]
    fn from_shares(shares: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(tabletop::Outcome::from_shares(all::<f64>(shares)?)))
    }

    /// The result of a game that is played for chips or points.
    #[staticmethod]
    fn from_scores(scores: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(tabletop::Outcome::from_scores(all::<f64>(scores)?)))
    }

    /// Adds scores that are only reported.
    fn with_scores(&self, scores: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.clone().with_scores(all::<f64>(scores)?)))
    }

    #[getter]
    fn shares(&self) -> Vec<f64> {
        self.0.shares().into()
    }

    #[getter]
    fn scores(&self) -> Option<Vec<f64>> {
        self.0.scores().map(Vec::from)
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}
