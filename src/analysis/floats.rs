//! Comparing floating-point numbers.

/// A range that holds nothing yet.
pub(crate) const EMPTY: [f64; 2] = [f64::MAX, f64::MIN];

/// The smallest range that holds both.
#[inline]
pub(crate) fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The lowest and the highest.
#[inline]
pub(crate) fn range_of(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold(EMPTY, |range, value| widen(range, [value; 2]))
}

/// As `f64::max`, but a single instruction, since it need not skip a NaN.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
