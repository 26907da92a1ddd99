//! A signal that ends the process first removes its unfinished files.

use std::sync::Once;

use newsclust::Output;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Only the first call does anything.
pub fn watch() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        // Under `nohup`, or in a script's background, some are ignored and must stay so.
        let ending =
            [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
        let Ok(mut signals) = Signals::new(ending) else { return };
        std::thread::spawn(move || {
            // Past the limit on a file's size, the write itself fails and says so.
            if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
                Output::discard_all();
                let _ = emulate_default_handler(signal);
            }
        });
    });
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
