//! A use of everything in `cuda-device`.

use cuda_std::atomic::{AtomicF32, AtomicF64, AtomicU32, AtomicU64, Ordering};
use cuda_std::prelude::*;
use cuda_std::vector::{F32x4, F64x2, U32x4};
use cuda_std::{FastMath, FloatExt, GpuFloat, bits, shared, shared_array, unroll, warp};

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
        thread::sync_threads();
        out.add(i).write(value + counts.read() as f32);
    }
}

#[kernel]
pub unsafe fn warps(out: *mut [u32; 12]) {
    let (lane, all) = (warp::lane_id(), u32::MAX);
    unsafe {
        warp::sync_warp(all);
        let (down, down_inside) = warp::warp_shuffle_down(all, lane, 3, 16);
        let (up, up_inside) = warp::warp_shuffle_up(all, lane as f32, 2, 8);
        let (xor, xor_inside) = warp::warp_shuffle_xor(all, lane, 9, 8);
        let wide = warp::warp_shuffle_idx(all, u64::from(lane) << 30, 13, 32).0;
        out.add(thread::index() as usize).write([
            down,
            up as u32,
            xor,
            (wide >> 30) as u32,
            u32::from(down_inside) + 2 * u32::from(up_inside) + 4 * u32::from(xor_inside),
            warp::warp_vote_ballot(all, lane % 2 == 0),
            warp::warp_vote_all(all, lane < 5).into(),
            warp::warp_vote_any(all, lane < 5).into(),
            thread::sync_threads_count(lane % 2),
            thread::sync_threads_and(lane),
            thread::sync_threads_or(lane),
            bits::byte_perm(lane, 0x7766_5544, 0x0570),
        ]);
    }
}

#[kernel]
pub unsafe fn atomics(word: *mut u32, wide: *mut u64, single: *mut f32, double: *mut f64) {
    unsafe {
        let (word, wide) = (AtomicU32::from_ptr(word), AtomicU64::from_ptr(wide));
        let ticket = word.fetch_add(1, Ordering::AcqRel);
        // A lock in the low bit guards a count in the others, which is read and written apart.
        loop {
            let seen = wide.load(Ordering::Relaxed) & !1;
            if wide.compare_exchange(seen, seen | 1, Ordering::Acquire, Ordering::Relaxed).is_ok() {
                wide.store(seen + 2 * u64::from(ticket), Ordering::Release);
                break;
            }
        }
        AtomicF32::from_ptr(single).fetch_add(1.0, Ordering::Relaxed);
        AtomicF64::from_ptr(double).fetch_add(0.5, Ordering::Relaxed);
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
pub unsafe fn maths(x: f32, exact: *mut [f32; 12], fast: *mut [f32; 7]) {
    let rounded = [x.floor(), x.ceil(), x.round(), x.round_ties_even(), x.fract(), x.saturate()];
    let computed = [x.sqrt(), x.mul_add(x, -1.0), x.powi(-2), x.exp(), x.sin(), (x * 1e9).fmod(7.0)];
    let quick = [x.fast_exp(), x.fast_ln(), x.fast_rsqrt(), x.fast_recip(), x.fast_sqrt(), x.fast_sin(), x.fast_cos()];
    unsafe {
        exact.cast::<[[f32; 6]; 2]>().write([rounded, computed]);
        fast.write(quick);
    }
}

#[kernel]
pub unsafe fn prints(a: &[u8], x: f32) {
    let (n, (left, right)) = (a.len(), a.split_at(a.len() / 2));
    let word = if left == right { "same" } else { "different" };
    println!("{n:>4}|{:<4}|{x:6.2}|{x}|{0:#06x}|{:+}", 7u32, -(n as i8));
    println!("{word:10}|{flag}|{}|100% π {{}} {}", 'c', "literal", flag = x > 0.0);
    println!();
}

#[kernel]
pub unsafe fn fails(n: u32) {
    assert!(n != 1);
    assert!(n != 2, "only {n} elements");
    assert_ne!(n, 3);
    assert_eq!(n / 4, 0, "too many");
    match n {
        0 => todo!("no elements"),
        _ => unreachable!(),
    }
}
