//! Runs `cuda-device` on the simulator, or with `LESSON_DEVICE=cuda` on a GPU.

mod support;

use std::array;

use common::stdout::capture;
use cuda_loader::Choice;
use cust::error::{CudaError, CudaResult};
use cust::memory::DeviceCopy;
use cust::prelude::*;

struct Device {
    module: Module,
    stream: Stream,
}

/// Launches one block, and waits for it.
macro_rules! run {
    ($device:ident, $kernel:literal, $threads:expr, $shared_bytes:expr $(, $argument:expr)*) => {{
        let (kernel, stream) = ($device.module.get_function($kernel)?, &$device.stream);
        // SAFETY: each caller passes what its kernel takes, in buffers that are large enough.
        unsafe { launch!(kernel<<<1, $threads, $shared_bytes, stream>>>($($argument),*)) }
            .and_then(|()| stream.synchronize())
    }};
}

fn zeros<T: DeviceCopy + Default>(count: usize) -> CudaResult<DeviceBuffer<T>> {
    DeviceBuffer::from_slice(&vec![T::default(); count])
}

/// One test, since it takes over standard output, and its last part spoils the context.
#[test]
fn kernels_compute_what_the_host_does() -> CudaResult<()> {
    let Some(ptx) = support::ptx_of("dialect", include_str!("kernels/dialect.rs")) else {
        return Ok(());
    };
    let on_gpu = std::env::var("LESSON_DEVICE").as_deref() == Ok("cuda");
    cuda_loader::select(if on_gpu { Choice::Cuda } else { Choice::Sim }).unwrap();
    let _context = cust::quick_init()?;
    let device = Device {
        module: Module::from_ptx(ptx, &[])?,
        stream: Stream::new(StreamFlags::DEFAULT, None)?,
    };
    let parts = [shared_memory, warps, atomics, vectors, maths, prints, fails];
    parts.iter().try_for_each(|part| part(&device))
}

fn shared_memory(device: &Device) -> CudaResult<()> {
    let mut values: [f32; 64] = array::from_fn(|i| (i * i % 17) as f32);
    let (input, out) = (DeviceBuffer::from_slice(&values)?, zeros::<f32>(64)?);
    let (input_at, out_at) = (input.as_device_ptr(), out.as_device_ptr());
    run!(device, "shared_memory", 64, 256, input_at, 64usize, out_at, 2.0f32)?;

    values = values.map(|value| value * 2.0);
    for _ in 0..3 {
        values = array::from_fn(|i| values[63 - i] + values[0]);
    }
    let want = (0..64).map(|i| 5.0 * values[i] + 4.0 * values[(i + 1) % 64] + 64.0);
    assert_eq!(out.as_host_vec()?, want.collect::<Vec<_>>());
    Ok(())
}

fn warps(device: &Device) -> CudaResult<()> {
    let out = zeros::<[u32; 12]>(64)?;
    run!(device, "warps", 64, 0, out.as_device_ptr())?;
    for (lane, got) in (0..32).cycle().zip(out.as_host_vec()?) {
        // A lane may read from an earlier group of eight, but not from a later one.
        let (down, up, xor) = (lane % 16 < 13, lane % 8 >= 2, lane & 8 != 0);
        let shuffled = [
            if down { lane + 3 } else { lane },
            if up { lane - 2 } else { lane },
            if xor { lane ^ 9 } else { lane },
            13,
            u32::from(down) + 2 * u32::from(up) + 4 * u32::from(xor),
        ];
        assert_eq!(got[..5], shuffled, "lane {lane}");
        assert_eq!(got[5..], [0x5555_5555, 0, 1, 32, 0, 1, lane << 24 | 0x55_7700 | lane]);
    }
    Ok(())
}

fn atomics(device: &Device) -> CudaResult<()> {
    let (word, wide) = (zeros::<u32>(1)?, zeros::<u64>(1)?);
    let (single, double) = (zeros::<f32>(1)?, zeros::<f64>(1)?);
    let (a, b) = (word.as_device_ptr(), wide.as_device_ptr());
    run!(device, "atomics", 40, 0, a, b, single.as_device_ptr(), double.as_device_ptr())?;
    assert_eq!((word.as_host_vec()?[0], wide.as_host_vec()?[0]), (40, 39 * 40));
    assert_eq!((single.as_host_vec()?[0], double.as_host_vec()?[0]), (40.0, 20.0));
    Ok(())
}

fn vectors(device: &Device) -> CudaResult<()> {
    let a = DeviceBuffer::from_slice(&[1f32, 2., 3., 4., 10., 20., 30., 40.])?;
    let words = DeviceBuffer::from_slice(&[1u32, 2, 3, 4, 0, 0, 0, 0])?;
    let (doubles, out) = (DeviceBuffer::from_slice(&[1f64, 2., 0., 0.])?, zeros::<f32>(8)?);
    let (from, to) = (a.as_device_ptr(), out.as_device_ptr());
    run!(
        device,
        "vectors",
        1,
        0,
        from,
        2usize,
        to,
        words.as_device_ptr(),
        doubles.as_device_ptr()
    )?;
    assert_eq!(out.as_host_vec()?, [1., 2., 3., 4., 11., 22., 33., 44.]);
    assert_eq!(words.as_host_vec()?, [1, 2, 3, 4, 1, 2, 3, 4]);
    assert_eq!(doubles.as_host_vec()?, [1., 2., 1., 2.]);
    Ok(())
}

fn maths(device: &Device) -> CudaResult<()> {
    let (exact, fast) = (zeros::<f32>(12)?, zeros::<f32>(7)?);
    for x in [0.3f32, 0.5, 1.0, 2.5] {
        run!(device, "maths", 1, 0, x, exact.as_device_ptr(), fast.as_device_ptr())?;
        let (exact, fast) = (exact.as_host_vec()?, fast.as_host_vec()?);
        let rounded = [x.floor(), x.ceil(), x.round(), x.round_ties_even(), x.fract(), x.min(1.0)];
        assert_eq!(exact[..6], rounded);
        assert_eq!(exact[6..9], [x.sqrt(), x.mul_add(x, -1.0), 1.0 / (x * x)]);
        assert_eq!(exact[11], x * 1e9 % 7.0);

        let near = [
            x.exp(),
            x.sin(),
            x.exp(),
            x.ln(),
            x.sqrt().recip(),
            x.recip(),
            x.sqrt(),
            x.sin(),
            x.cos(),
        ];
        for (got, want) in exact[9..11].iter().chain(&fast).zip(near) {
            assert!((got - want).abs() <= 6e-7 * want.abs().max(1.0), "{x}: {got} for {want}");
        }
    }
    Ok(())
}

fn prints(device: &Device) -> CudaResult<()> {
    for (bytes, word) in [(b"abcabc", "same"), (b"abcabd", "different")] {
        let (a, n, x) = (DeviceBuffer::from_slice(bytes)?, bytes.len(), 0.1f32);
        let (result, printed) =
            capture(|| run!(device, "prints", 1, 0, a.as_device_ptr(), n, x)).unwrap();
        result?;
        let numbers = format!("{n:>4}|{:<4}|{x:6.2}|{x}|{0:#06x}|{:+}", 7u32, -(n as i8));
        assert_eq!(printed, format!("{numbers}\n{word:10}|true|c|100% π {{}} literal\n\n"));
    }
    Ok(())
}

fn fails(device: &Device) -> CudaResult<()> {
    let (result, printed) = capture(|| run!(device, "fails", 1, 0, 2u32)).unwrap();
    assert_eq!(result, Err(CudaError::AssertError));
    assert_eq!(printed, "only 2 elements\n");
    Ok(())
}
