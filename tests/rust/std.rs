// Safe Rust does what it does natively, and draws no finding.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: rustc --edition=2021 %s -o native && ./native one two > expected 2> /dev/null
// RUN: irwhy run %s --edition=2021 -- one two 2> /dev/null | diff - expected
//
// A panic that nothing catches is no mistake.
// RUN: %exits 101 irwhy run %s --edition 2021 2>&1 | FileCheck %s
// CHECK: panicked at {{.*}}std.rs
// CHECK-NEXT: index out of bounds

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io::{BufRead, BufReader};
use std::rc::Rc;
use std::sync::{mpsc, Arc, Condvar, Mutex, RwLock};
use std::{env, fs, panic, thread};

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("{} ends, panicking: {}", self.0, thread::panicking());
    }
}

thread_local!(static LOCAL: Noisy = Noisy("a thread's own"));

fn collections() {
    let mut counts = HashMap::new();
    for word in "to be or not to be".split(' ') {
        *counts.entry(word.to_uppercase()).or_insert(0u8) += 1;
    }
    println!("{:?}", counts.into_iter().collect::<BTreeMap<_, _>>());
    let queue = Rc::new(RefCell::new((0..40).map(|n| n * 7 % 11).collect::<VecDeque<i128>>()));
    queue.clone().borrow_mut().make_contiguous().sort();
    println!("{:?} {:8.3e} {:?}", queue, 2f64.sqrt(), "1.5e3".parse::<f32>());
}

fn panics() {
    let caught = panic::catch_unwind(|| {
        let _outer = Noisy("outer");
        let inner = panic::catch_unwind(|| {
            let _inner = Noisy("inner");
            panic!("at depth {}", std::hint::black_box(2))
        });
        panic::resume_unwind(inner.unwrap_err())
    });
    println!("{:?}", caught.unwrap_err().downcast_ref::<String>());
}

fn threads() {
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::new((Mutex::new(0), Condvar::new()));
    for number in 1..=3 {
        let (sender, shared) = (sender.clone(), shared.clone());
        thread::spawn(move || {
            *shared.0.lock().unwrap() += 1;
            shared.1.notify_all();
            sender.send(vec![number; number]).unwrap();
        });
    }
    drop(sender);
    drop(shared.1.wait_while(shared.0.lock().unwrap(), |done| *done < 3));
    let total = RwLock::new(0);
    thread::scope(|scope| {
        for part in receiver {
            scope.spawn(|| *total.write().unwrap() += part.into_iter().sum::<usize>());
        }
    });
    let failed = thread::spawn(|| LOCAL.with(|_| panic!())).join().is_err();
    println!("{total:?} {failed}");
}

fn main() {
    let words: Vec<_> = env::args().skip(1).collect();
    fs::write("words", format!("{}\n{}", words[0], words[1])).unwrap();
    let file = BufReader::new(fs::File::open("words").unwrap());
    println!("{:?} {:?}", file.lines().last(), fs::remove_file("words"));
    collections();
    panics();
    threads();
}
