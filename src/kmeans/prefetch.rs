//! Asks for memory before it is needed. Rows and rare terms lie far apart, where the CPU cannot foresee them.

const CACHE_LINE: usize = 64;

/// A loop over rows that lie apart fetches the one this far ahead.
pub(crate) const AHEAD: usize = 4;

/// A row's last terms are its rarest, whose cells are seldom in the cache.
const RARE_TERMS: usize = 16;

/// Yields the items. Before each, `fetch` gets the one `lead` places on, and `follow` one that is so near that
/// what was fetched for it has come, and can say what else to fetch.
#[inline(always)]
pub(super) fn fetching<T>(
    items: &[T],
    lead: usize,
    fetch: impl Fn(&T),
    follow: impl Fn(&T),
) -> impl Iterator<Item = &T> {
    items.iter().enumerate().map(
        #[inline(always)]
        move |(at, item)| {
            if let Some(later) = items.get(at + lead) {
                fetch(later);
            }
            if let Some(soon) = items.get(at + AHEAD / 2) {
                follow(soon);
            }
            item
        },
    )
}

/// Starts bringing in `lines` cache lines from cell `at` on. Nothing is read, so any address is safe.
#[inline(always)]
pub(super) fn prefetch<T>(cells: *const T, at: usize, lines: usize) {
    for line in 0..lines {
        ask(cells.wrapping_add(at).cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
}

/// The last of a long row's terms.
#[inline(always)]
pub(super) fn rare(terms: &[u32]) -> &[u32] {
    terms.last_chunk::<RARE_TERMS>().map_or(&[], |terms| terms)
}

/// Starts bringing in the [`rare`] terms' rows of a table.
#[inline(always)]
pub(super) fn prefetch_rare(table: &[f32], lanes: usize, terms: &[u32]) {
    for &term in rare(terms) {
        prefetch_line(table, lanes, term);
    }
}

#[inline(always)]
pub(super) fn prefetch_line(table: &[f32], lanes: usize, term: u32) {
    prefetch(table.as_ptr(), term as usize * lanes, (lanes * size_of::<f32>()).div_ceil(CACHE_LINE));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn ask(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

/// Stable Rust has no safe way to ask on other CPUs.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn ask(_address: *const i8) {}
