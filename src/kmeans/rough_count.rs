//! A term's count in one byte. Only the voted start reads counts, and it needs no more than their size.

/// A float of five exponent bits and three more: exact for whole numbers up to 16, and else within 6%.
#[derive(Clone, Copy)]
pub(super) struct RoughCount(u8);

const DROPPED_BITS: u32 = 20;

/// The code that 2⁻¹⁶, the least count, would have with a whole exponent.
const LEAST: u32 = (127 - 16) << 3;

impl RoughCount {
    #[inline(always)]
    pub fn of(count: f32) -> Self {
        let rounded = ((count.to_bits() >> (DROPPED_BITS - 1)) + 1) >> 1;
        Self(rounded.saturating_sub(LEAST).min(u8::MAX.into()) as u8)
    }

    #[inline(always)]
    pub fn value(self) -> f32 {
        f32::from_bits((u32::from(self.0) + LEAST) << DROPPED_BITS)
    }

    /// `function` as a table, which is quicker than a logarithm.
    pub fn tabulate(function: impl Fn(f32) -> f32) -> impl Fn(Self) -> f32 {
        let table: [f32; 256] = std::array::from_fn(|code| function(Self(code as u8).value()));
        move |count| table[usize::from(count.0)]
    }
}

#[cfg(test)]
#[test]
fn small_counts_are_exact_and_others_near() {
    let kept = [0.5, 1.0, 7.5, 16.0, 19.0, 1000.0, 1e15, 1e-9].map(|count| RoughCount::of(count).value());
    assert_eq!(kept, [0.5, 1.0, 7.5, 16.0, 20.0, 1024.0, 61_440.0, 1.0 / 65_536.0]);
}
