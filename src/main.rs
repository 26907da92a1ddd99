//! The `newsclust` command.

mod cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() -> std::process::ExitCode {
    // Each stage frees what the one before built. By default that would stay resident for seconds.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 100);
    // It lies scattered, so it is given back in pieces of this many KiB, and not only as whole huge pages.
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_min_size, 64);
    cli::main()
}
