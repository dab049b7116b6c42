//! How far a 95% interval reaches from the mean of some results.

/// The 97.5% point of the normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// How far the interval reaches on one side, where the results can lie up to `room` from their mean.
///
/// This is Wilson's score interval, for results of any size. It asks how much more often the extreme result could
/// really come, and allows for the variance that this would add. So it stays right when that result is rare.
pub(crate) fn reach(games: f64, variance: f64, room: f64) -> f64 {
    if room <= 0.0 {
        return 0.0;
    }
    // The reach d solves games · d² = Z² (1 − d / room) (variance + d · room).
    let (weight, skew) = (games + Z * Z, Z * Z * (room - variance / room));
    (skew + (skew * skew + 4.0 * weight * Z * Z * variance).sqrt()) / (2.0 * weight)
}
