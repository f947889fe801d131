// Mistakes in unsafe Rust are shown at the user's lines, and passes are checked.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: irwhy %s -C opt-level=1 | FileCheck %s --check-prefix=OK
// OK: verdict: ok
// OK: the passes ran on this crate alone
//
// RUN: not irwhy %s -O2 --cfg aliases | FileCheck %s --check-prefix=ALIASES --implicit-check-not=lang_start
// RUN: not irwhy run %s --cfg=dangles 2>&1 | FileCheck %s --check-prefix=DANGLES
//
// RUN: not irwhy %s %planted -passes='function(planted-wrong-fold)' | FileCheck %s --check-prefix=PASS
// PASS: error[miscompile]: {{.*}}mistakes::transfer
// PASS: verdict: the fault is in planted-wrong-fold
//
// None is blamed where the program itself shows an address.
// RUN: %exits 3 irwhy %s --cfg address %planted -passes='function(planted-wrong-fold)' | FileCheck %s --check-prefix=ADDRESS
// ADDRESS: the IR does not specify the address of an object

use std::hint::black_box;

#[inline(never)]
fn transfer(from: &mut i32, to: &mut i32) -> i32 {
    *from = 10;
    // ALIASES: error[broken-noalias]: `to` of mistakes::transfer
    // ALIASES-NEXT: mistakes.rs:[[@LINE+2]]:
    // ALIASES: help: there are two `&mut` to one place
    *to = 20;
    *from ^ 6
}

fn main() {
    let mut accounts = [0; 2];
    let first = accounts.as_mut_ptr();
    if cfg!(address) {
        println!("{first:p}");
    }
    let other = black_box(if cfg!(aliases) { 0 } else { 1 });
    println!("{}", unsafe { transfer(&mut *first, &mut *first.add(other)) });

    let mut name = String::from("first");
    let text: *const str = name.as_str();
    if cfg!(dangles) {
        name = String::new();
    }
    // The access itself is in the bitcode of `std`.
    // DANGLES: error[use-after-free]
    // DANGLES-NEXT: mistakes.rs:[[@LINE+1]]:
    println!("{name} {}", unsafe { &*text });
}
