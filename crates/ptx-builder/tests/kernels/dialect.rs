//! A use of everything in `cuda-device`.

use cuda_std::atomic::{AtomicF32, AtomicF64, AtomicU32, AtomicU64, Ordering};
use cuda_std::prelude::*;
use cuda_std::vector::{F32x4, F64x2, U32x4};
use cuda_std::{FastMath, GpuFloat, shared, shared_array, unroll, warp};

const BLOCK: usize = 64;
const _: () = assert!(BLOCK % 32 == 0);

#[inline(always)]
unsafe fn reverse<const N: usize>(value: f32) -> f32 {
    let tile = shared_array![f32; N * 2];
    let i = thread::thread_idx_x() as usize;
    unsafe {
        tile.add(i).write(value);
        thread::sync_threads();
        let reversed = tile.add(N - 1 - i).read() + tile.read();
        thread::sync_threads();
        reversed
    }
}

#[kernel(launch_bounds(BLOCK, 2))]
pub unsafe fn shared_memory(input: &[f32], out: *mut f32, scale: f32) {
    let i = thread::thread_idx_x() as usize;
    let mut value = input[i] * scale;
    unroll!(for _ in 0..3 {
        value = unsafe { reverse::<BLOCK>(value) };
    });
    let wide = shared_array![F32x4; BLOCK];
    let counts = shared::dynamic_shared_mem::<u32>();
    unsafe {
        wide.add(i).write(F32x4::splat(value));
        counts.add(i).write(0);
        thread::sync_threads();
        AtomicU32::from_ptr(counts).fetch_add(1, Ordering::Relaxed);
        for step in 0..scale as usize {
            value += wide.add((i + step) % BLOCK).read().iter().sum::<f32>();
        }
        out.add(i).write(value);
    }
}

#[kernel]
pub unsafe fn warps(out: *mut u64) {
    let lane = warp::lane_id();
    let all = u32::MAX;
    unsafe {
        warp::sync_warp(all);
        let words = warp::warp_shuffle_down(all, lane, 1, 32).0
            + warp::warp_shuffle_up(all, lane as f32, 2, 8).0 as u32
            + warp::warp_shuffle_xor(all, lane, 4, 32).0
            + warp::warp_vote_ballot(warp::activemask(), lane % 2 == 0)
            + u32::from(warp::warp_vote_all(all, lane < 5) | warp::warp_vote_any(all, lane < 5))
            + thread::sync_threads_count(lane % 2)
            + thread::sync_threads_and(lane)
            + thread::sync_threads_or(lane);
        let wide = warp::warp_shuffle_idx(all, u64::from(words) << 20, 3, 32).0;
        out.add(thread::index() as usize).write(wide);
    }
}

#[kernel]
pub unsafe fn atomics(word: *mut u32, wide: *mut u64, single: *mut f32, double: *mut f64) {
    unsafe {
        let (word, wide) = (AtomicU32::from_ptr(word), AtomicU64::from_ptr(wide));
        word.fetch_add(1, Ordering::AcqRel);
        let _ = word.compare_exchange(1, 2, Ordering::Relaxed, Ordering::Relaxed);
        wide.store(wide.load(Ordering::Acquire) + 1, Ordering::Release);
        wide.fetch_max(5, Ordering::Relaxed);
        AtomicF32::from_ptr(single).fetch_add(1.0, Ordering::Relaxed);
        AtomicF64::from_ptr(double).fetch_add(1.0, Ordering::Relaxed);
    }
    thread::block_fence();
    thread::device_fence();
    thread::system_fence();
    thread::nanosleep(10);
}

#[kernel]
pub unsafe fn vectors(a: &[F32x4], out: *mut F32x4, words: *mut U32x4, doubles: *mut F64x2) {
    let i = thread::index_1d() as usize;
    unsafe {
        out.add(i).write(a[i]);
        (F32x4::load_streaming(&a[i + 1]) + a[i]).store_streaming(out.add(i + 1));
        U32x4::load_streaming(words).store_streaming(words.add(1));
        F64x2::load_streaming(doubles).store_streaming(doubles.add(1));
    }
}

#[kernel]
pub unsafe fn maths(x: f32, y: f64, out: *mut f64) {
    let exact = x.sqrt().mul_add(x.floor(), x.ceil()) + x.round() + x.round_ties_even() + x.fract();
    let slow = x.exp() + x.ln() + x.sin() + x.powf(x) + x.powi(3) + x.fmod(7.0);
    let fast = x.fast_exp() + x.fast_ln() + x.fast_rsqrt() + x.fast_recip() + x.fast_sqrt();
    let double = y.sqrt() + y.exp() + y.cos() + y.round() + y.atan2(2.0);
    unsafe { out.write(f64::from(exact + slow + fast + x.fast_sin() + x.fast_cos()) + double) };
}

#[kernel]
pub unsafe fn messages(a: &[u8], b: &[u8], x: f32) {
    let (n, word) = (a.len(), if a == b { "same" } else { "different" });
    println!("{n:>4} of {}, 100% {x:5.2} {word} {0:#06x} {flag}", 7u32, flag = x > 0.0);
    println!();
    assert!(n > 1);
    assert!(n > 2, "only {n} elements");
    assert_eq!(n, b.len());
    assert_ne!(n, 9, "nine is unlucky");
    match n {
        5 => todo!("five elements"),
        6 => panic!("six elements"),
        7 => unreachable!(),
        _ => {}
    }
}
