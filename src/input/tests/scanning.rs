use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use super::*;

fn on_four_threads<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(job)
}

fn many() -> Corpus<'static> {
    Corpus::from_texts(std::iter::repeat_n("text", 128 * 200))
}

#[test]
fn results_come_in_order_and_few_wait_for_a_slow_batch() {
    let (started, mut firsts) = (AtomicUsize::new(0), Vec::new());
    let work = |(): &mut (), batch: Vec<Document>| {
        started.fetch_add(1, SeqCst);
        if batch[0].id == "1" {
            std::thread::sleep(Duration::from_millis(50));
        }
        batch[0].id.parse::<usize>().unwrap()
    };
    let progress = Progress::default();
    let sink = |first, _| -> Result<(), Failure> {
        // For each worker, a backlog of twelve and two in hand.
        assert!(started.load(SeqCst) <= firsts.len() + 4 * (12 + 2));
        firsts.push(first);
        Ok(())
    };
    on_four_threads(|| many().scan(&progress, &mut [(); 4], work, sink)).unwrap();
    assert!(firsts.into_iter().eq((1..128 * 200).step_by(128)));
    assert_eq!(progress.state(), ("reading", 128 * 200, Some(128 * 200)));
}

#[test]
fn cancelling_ends_an_endless_corpus() {
    let progress = Progress::default();
    let sink = |(), _| {
        progress.cancel();
        Ok(())
    };
    let endless = Corpus::from_texts(std::iter::repeat("text"));
    let result = on_four_threads(|| endless.scan(&progress, &mut [(); 4], |(), _| (), sink));
    assert!(matches!(result, Err(Failure::Cancelled(_))));
}

#[test]
#[should_panic = "the first batch"]
fn a_panic_in_one_worker_does_not_hang_the_others() {
    let work = |(): &mut (), batch: Vec<Document>| assert!(batch[0].id != "1", "the first batch");
    _ = on_four_threads(|| many().scan(&Progress::default(), &mut [(); 4], work, |(), _| Ok::<(), Failure>(())));
}

#[cfg(unix)]
#[test]
fn rows_from_a_pipe_are_delivered_before_the_producer_writes_more() {
    let place = folder(&[]);
    let pipe = place.path().join("feed.jsonl");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let (delivered, deliveries) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        let pipe = &pipe;
        scope.spawn(move || {
            let mut feed = fs::File::options().write(true).open(pipe).unwrap();
            for _ in 0..3 {
                feed.write_all(b"{\"text\":\"one\"}\n").unwrap();
                assert_eq!(deliveries.recv_timeout(Duration::from_secs(30)), Ok(1));
            }
        });
        let sink = |count, _| -> Result<(), Failure> {
            _ = delivered.send(count);
            Ok(())
        };
        let corpus = Corpus::open(pipe, &defaults()).unwrap();
        on_four_threads(|| corpus.scan(&Progress::default(), &mut [(); 4], |(), batch| batch.len(), sink)).unwrap();
    });
}

#[test]
fn only_a_streamed_table_says_what_share_has_been_read() {
    let shares = |name, content: String| {
        let mut shares = Vec::new();
        let sink = |(), share| -> Result<(), Failure> {
            shares.push(share);
            Ok(())
        };
        let corpus = |path: &std::path::Path| Corpus::open(path, &defaults()).unwrap();
        with_file(name, content, |path| corpus(path).scan(&Progress::default(), &mut [()], |(), _| (), sink)).unwrap();
        shares
    };
    assert_eq!(shares("a.jsonl", "{\"text\": \"Rovers won\"}\n".repeat(2)).last(), Some(&Some(1.0)));
    assert_eq!(shares("a.xml", "<rss><channel><item><title>Rovers won</title></item></channel></rss>".into()), [None]);
}
