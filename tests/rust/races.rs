// The standard library takes a lock when a thread starts and ends. That must not hide a race.
// RUN: %exits 1 irwhy run %s 2>&1 | FileCheck %s

static mut COUNT: u32 = 0;

fn main() {
    // CHECK: error[data-race]
    // CHECK-NEXT: races.rs:[[@LINE+1]]
    let spawn = || std::thread::spawn(|| unsafe { COUNT += 1 });
    // CHECK: AtomicBool
    for each in [spawn(), spawn()] {
        each.join().unwrap();
    }
}
