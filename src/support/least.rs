//! The few best of many.

/// The `amount` least, in order.
pub(crate) fn least(mut scored: Vec<(f64, u32)>, amount: usize) -> Vec<(f64, u32)> {
    let order = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if amount < scored.len() {
        scored.select_nth_unstable_by(amount, order);
        scored.truncate(amount);
    }
    scored.sort_unstable_by(order);
    scored
}
