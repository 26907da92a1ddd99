//! Flags, the config file, progress bars and the exit status. It uses the library's public API only.

mod allocator;
mod assignments;
mod commands;
mod config;
mod flags;
mod outputs;
mod resolve;
mod run;
#[cfg(unix)]
mod signals;
mod watch;

use std::io::Write;
use std::process::ExitCode;

use clap::FromArgMatches;
use newsclust::Setting;
use newsclust::corpus::ReadError;
use newsclust::report::printable;

pub use allocator::Allocator;
use flags::Command;

/// A request that is wrong whatever the data.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub fn main() -> ExitCode {
    let Err(error) = dispatch() else { return ExitCode::SUCCESS };
    let of_library = error.downcast_ref().map(newsclust::Error::message);
    let message = of_library.or_else(|| error.downcast_ref().map(ReadError::message));
    tell("error", &message.map_or_else(|| format!("{error:#}"), |message| message.spelled(Setting::flag)));
    let is_usage = error.is::<Usage>()
        || error.downcast_ref().is_some_and(newsclust::Error::is_usage)
        || error.downcast_ref().is_some_and(ReadError::is_usage);
    ExitCode::from(if is_usage { 2 } else { 1 })
}

fn dispatch() -> anyhow::Result<()> {
    let matches = match flags::command().try_get_matches() {
        Ok(matches) => matches,
        Err(error) => match late_command().filter(|_| error.use_stderr()) {
            Some(name) => {
                let advice = format!(
                    "put the command before its flags: newsclust {name} [OPTIONS]; `newsclust {name} -h` lists them"
                );
                return Err(Usage(advice).into());
            }
            None => error.exit(),
        },
    };
    let Some((_, given)) = matches.subcommand() else {
        return commands::fit(&flags::FitFlags::from_arg_matches(&matches)?, &matches);
    };
    match Command::from_arg_matches(&matches)? {
        Command::Sweep(flags) => commands::sweep(&flags, given),
        Command::Predict(flags) => commands::predict(&flags, given),
        Command::Vectorize(flags) => commands::vectorize(&flags, given),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut flags::command(), "newsclust", &mut script);
            Ok(outputs::Sink::stdout().write(|out| out.write_all(&script))?)
        }
    }
}

/// A command's name that follows a flag without being its value, which clap takes for the input's path.
fn late_command() -> Option<String> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    words.first().filter(|first| first.starts_with('-'))?;
    let cli = flags::command();
    let takes_value = |word: &str| {
        let mut flags = cli.get_subcommands().chain([&cli]).flat_map(clap::Command::get_arguments);
        flags.any(|flag| {
            flag.get_action().takes_values() && flag.get_long().is_some_and(|long| word == format!("--{long}"))
        })
    };
    let pair = words.windows(2).find(|pair| cli.find_subcommand(&pair[1]).is_some() && !takes_value(&pair[0]))?;
    Some(pair[1].clone())
}

/// Messages quote users' text, so they are made printable. A closed stderr is no reason to fail.
fn tell(kind: &str, message: &str) {
    let _ = writeln!(std::io::stderr(), "{kind}: {}", printable(message));
}
