// Mistakes in unsafe Rust, each with a twin that follows the advice.
// REQUIRES: rustc
// RUN: rustc -g --emit=llvm-ir -C opt-level=2 -C no-prepopulate-passes --crate-type=lib \
// RUN:   -A warnings -A invalid_reference_casting %s -o %t.ll
// RUN: %advice %s %t.ll

use std::cell::Cell;
use std::hint::{black_box, unreachable_unchecked};
use std::mem::{transmute, MaybeUninit};
use std::ptr;

#[inline(never)]
fn consume(value: i32) { black_box(value); }

#[no_mangle]
pub unsafe fn bad_unaligned() {
    let words = [0u32; 2];
    let odd = black_box(words.as_ptr()).cast::<u8>().add(1).cast::<i32>();
    consume(ptr::read(odd)); // bad_unaligned: misaligned-access `read_unaligned`
}
#[no_mangle]
pub unsafe fn good_unaligned() {
    let words = [0u32; 2];
    consume(black_box(words.as_ptr()).cast::<u8>().add(1).cast::<i32>().read_unaligned());
}

#[no_mangle]
pub unsafe fn bad_overflow() { consume(black_box(i32::MAX).unchecked_add(1)); } // bad_overflow: broken-flag `wrapping_add`
#[no_mangle]
pub unsafe fn good_overflow() { consume(black_box(i32::MAX).wrapping_add(1)); }

#[no_mangle]
pub unsafe fn bad_index() { consume(*[1, 2].get_unchecked(black_box(5))); } // bad_index: false-assumption `get_unchecked`
#[no_mangle]
pub unsafe fn good_index() { consume(*[1, 2].get(black_box(5)).unwrap_or(&0)); }

#[no_mangle]
pub unsafe fn bad_offset() { black_box(&*[1, 2].as_ptr().add(black_box(5))); } // bad_offset: broken-flag `wrapping_add`
#[no_mangle]
pub unsafe fn good_offset() { black_box([1, 2].as_ptr().wrapping_add(black_box(5))); }

#[no_mangle]
pub unsafe fn bad_unset() {
    let mut slot = MaybeUninit::<i32>::uninit();
    black_box(&mut slot);
    consume(slot.assume_init()); // bad_unset: uninitialized-load `MaybeUninit`
}
#[no_mangle]
pub unsafe fn good_unset() {
    let mut slot = MaybeUninit::<i32>::uninit();
    black_box(&mut slot).write(1);
    consume(slot.assume_init());
}

#[inline(never)]
fn set_both(first: &mut i32, second: &mut i32) {
    *first = 1;
    *second = 2; // bad_alias: broken-noalias two `&mut`
}
#[no_mangle]
pub unsafe fn bad_alias() {
    let mut value = 0;
    let raw: *mut i32 = &mut value;
    set_both(&mut *raw, &mut *raw);
}
#[no_mangle]
pub unsafe fn good_alias() {
    let mut values = [0, 0];
    let (first, second) = values.split_at_mut(1);
    set_both(&mut first[0], &mut second[0]);
}

#[inline(never)]
unsafe fn set_shared(value: &i32) {
    *(value as *const i32 as *mut i32) = 1; // bad_shared: broken-effects `UnsafeCell`
}
#[no_mangle]
pub unsafe fn bad_shared() { set_shared(&black_box(0)); }
#[no_mangle]
pub unsafe fn good_shared() { black_box(&Cell::new(0)).set(1); }

#[inline(never)]
fn borrow(value: &i32) { black_box(value); }
#[no_mangle]
pub unsafe fn bad_null() { borrow(&*black_box(ptr::null())); } // bad_null: broken-attribute `as_ref`
#[no_mangle]
pub unsafe fn good_null() { black_box(ptr::null::<i32>()).as_ref().map(borrow); }

#[no_mangle]
pub unsafe fn bad_bool() {
    let byte = 2u8;
    consume(*black_box(&byte as *const u8).cast::<bool>() as i32); // bad_bool: broken-attribute `!= 0`
}
#[no_mangle]
pub unsafe fn good_bool() { consume((black_box(2u8) != 0) as i32); }

#[no_mangle]
pub unsafe fn bad_unreachable() { unreachable_unchecked() } // bad_unreachable: unreachable-reached `unreachable!()`
#[no_mangle]
pub unsafe fn good_unreachable() { if black_box(false) { unreachable!() } }

#[no_mangle]
pub unsafe fn bad_convert() { consume(black_box(1e20f64).to_int_unchecked()); } // bad_convert: conversion-out-of-range `as`
#[no_mangle]
pub unsafe fn good_convert() { consume(black_box(1e20f64) as i32); }

#[no_mangle]
pub unsafe fn bad_overlap() {
    let mut values = [1, 2, 3];
    let first = black_box(values.as_mut_ptr());
    ptr::copy_nonoverlapping(first, first.add(1), 2); // bad_overlap: overlapping-copy `ptr::copy`
}
#[no_mangle]
pub unsafe fn good_overlap() {
    let mut values = [1, 2, 3];
    let first = black_box(values.as_mut_ptr());
    ptr::copy(first, first.add(1), 2);
}
