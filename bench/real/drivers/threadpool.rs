// Sums ranges on a pool of four threads, which outlives a job that panics.

use std::sync::mpsc::channel;

fn main() {
    std::panic::set_hook(Box::new(|_| println!("a job panics")));
    let pool = threadpool::ThreadPool::new(4);
    let (sender, receiver) = channel();
    for job in 0..20u64 {
        let sender = sender.clone();
        pool.execute(move || {
            assert_ne!(job, 7);
            sender.send((job, (0..job * 100).sum::<u64>())).unwrap();
        });
    }
    drop(sender);
    pool.join();
    let mut sums: Vec<_> = receiver.iter().collect();
    sums.sort();
    println!("{sums:?}");
}
