//! Shows a progress bar while a job runs, if stderr is a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use newsclust::Progress;

const REFRESH: Duration = Duration::from_millis(60);

pub fn watched<T>(visible: bool, job: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    if !visible || !std::io::stderr().is_terminal() {
        return job(&progress);
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || {
            let bar = ProgressBar::no_length();
            loop {
                draw(&bar, progress);
                if ended.recv_timeout(REFRESH) != Err(RecvTimeoutError::Timeout) {
                    break bar.finish_and_clear();
                }
            }
        });
        let _until_the_job_ends = running;
        job(progress)
    })
}

fn draw(bar: &ProgressBar, progress: &Progress) {
    let (stage, done, total) = progress.state();
    let template = match (total, done) {
        (Some(_), _) => "{spinner} {msg} {bar:40} {human_pos}/{human_len}",
        (None, 0) => "{spinner} {msg}",
        (None, _) => "{spinner} {msg} {human_pos}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.update(|state| {
        state.set_len(total.unwrap_or(0) as u64);
        state.set_pos(done as u64);
    });
    bar.set_message(if stage.is_empty() { "reading" } else { stage });
    bar.tick();
}
