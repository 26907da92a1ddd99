//! mimalloc, with a refusal in place of an abort where an estimate of memory fell short.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::io::Write;

use mimalloc::MiMalloc;
use newsclust::Output;

/// Stable Rust has no hook for a failed allocation, so this watches for one itself.
pub struct Allocator;

// SAFETY: each method passes its caller's promises on to mimalloc, and returns what that returned or not at all.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline(always)]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() { refuse(size) } else { block }
}

#[cold]
fn refuse(size: usize) -> ! {
    thread_local!(static IS_REFUSING: Cell<bool> = const { Cell::new(false) });
    // Removing a file with a long path allocates, and may come back here.
    if !IS_REFUSING.replace(true) {
        // The lock is kept, so that other threads that run out do not say it again.
        let mut stderr = std::io::stderr().lock();
        let _ = writeln!(
            stderr,
            "error: this job needs more memory than can be had, and was refused a further {} MiB; \
             cluster a sample, save the model and predict the rest",
            size.div_ceil(1 << 20)
        );
        std::mem::forget(stderr);
        Output::discard_all();
    }
    std::process::exit(1)
}
