//! Shared memory, warps, atomics and printing.

use core::sync::atomic::AtomicU8;

use cuda_std::atomic::Ordering::{Acquire, Relaxed, Release};
use cuda_std::atomic::{AtomicF32, AtomicI32, AtomicU32, AtomicU64};
use cuda_std::prelude::*;
use cuda_std::{shared, shared_array, warp};

const BLOCK: usize = 64;
const WARP: u32 = u32::MAX;

case! { fn dynamic_shared_scan(words) {
    let (sums, i) = (shared::dynamic_shared_mem::<u64>(), thread::thread_idx_x() as usize);
    let mut sum = words[0] >> 8;
    for step in (0..BLOCK.ilog2()).map(|power| 1 << power) {
        // SAFETY: barriers separate each round's writes from its reads.
        unsafe {
            sums.add(i).write(sum);
            thread::sync_threads();
            sum += if i >= step { sums.add(i - step).read() } else { 0 };
            thread::sync_threads();
        }
    }
    [sum, thread::sync_threads_count(words[1] as u32 % 2).into()]
}}

case! { fn padded_structs_in_shared_memory(words) {
    let (pairs, i) = (shared_array![Option<(u8, u32)>; BLOCK], thread::thread_idx_x() as usize);
    // SAFETY: each thread writes its own element, and reads another's after the barrier.
    let pair = unsafe {
        pairs.add(i).write((words[0] % 3 != 0).then_some((words[1] as u8, words[2] as u32)));
        thread::sync_threads();
        pairs.add(words[3] as usize % BLOCK).read()
    };
    [pair.map_or(1, |(small, large)| u64::from(small) + u64::from(large))]
}}

case! { fn shuffles(words) {
    // SAFETY: every lane makes each call.
    unsafe {
        let halve = |sum: f64, by| sum + warp::warp_shuffle_xor(WARP, sum, by, 32).0;
        let (up, inside) = warp::warp_shuffle_up(WARP, words[1] as u32, 3, 8);
        [
            [16, 8, 4, 2, 1].into_iter().fold(words[0] as f64, halve).to_bits(),
            up.into(),
            inside.into(),
            warp::warp_shuffle_down(WARP, words[2], 5, 16).0,
            warp::warp_shuffle_idx(WARP, words[3], words[4] as u32, 32).0,
            warp::warp_vote_ballot(WARP, words[5] % 2 == 0).into(),
            warp::warp_vote_any(WARP, words[6] % 40 == 0).into(),
        ]
    }
}}

case! { fn atomics(words) {
    let (cells, i) = (shared_array![u64; BLOCK], thread::thread_idx_x() as usize);
    // SAFETY: between the barriers, every access is atomic.
    unsafe {
        cells.add(i).write(0);
        thread::sync_threads();
        let cell = |group: usize| cells.add(8 * group + words[group] as usize % 8);
        AtomicU32::from_ptr(cell(0).cast()).fetch_add(words[8] as u32, Relaxed);
        AtomicI32::from_ptr(cell(1).cast()).fetch_min(words[8] as i32, Relaxed);
        AtomicU64::from_ptr(cell(2)).fetch_max(words[8], Relaxed);
        AtomicU64::from_ptr(cell(3)).fetch_sub(words[8], Relaxed);
        AtomicU64::from_ptr(cell(4)).fetch_xor(words[8], Relaxed);
        AtomicF32::from_ptr(cell(5).cast()).fetch_add(f32::from(words[8] as u8), Relaxed);
        AtomicU8::from_ptr(cell(7).cast()).fetch_add(words[8] as u8, Relaxed);
        let product = AtomicU64::from_ptr(cell(6));
        let mut seen = product.load(Relaxed);
        while let Err(now) =
            product.compare_exchange(seen, (seen | 1).wrapping_mul(words[8] | 1), Relaxed, Relaxed)
        {
            seen = now;
        }
        thread::sync_threads();
        [cells.add(i).read()]
    }
}}

case! { fn lock(words) {
    let (lock, total) = (shared_array![u32; 1], shared_array![u64; 1]);
    // SAFETY: the lock, or a barrier, orders every access to `total`.
    unsafe {
        if thread::thread_idx_x() == 0 {
            lock.write(0);
            total.write(0);
        }
        thread::sync_threads();
        let lock = AtomicU32::from_ptr(lock);
        while lock.compare_exchange(0, 1, Acquire, Relaxed).is_err() {}
        total.write(total.read().wrapping_add(words[0]));
        lock.store(0, Release);
        thread::sync_threads();
        [total.read()]
    }
}}

case! { fn printing(words) {
    if thread::first() {
        let (x, word) = (words[0] as i32 as f32 / 1e6, if words[1] % 2 == 0 { "even" } else { "odd" });
        println!("{} {:>6} {:<6}| {:#06x} {}", words[0], words[1] as i8, words[2] as u8, 77u32, x > 0.0);
        println!("{x:9.2} {:.0} {word} 100% {{}}", f64::from(x) * 1e9);
    }
    [0]
}}
