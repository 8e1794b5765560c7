//! What `GridMap` promises. The simulator defers asynchronous copies, so a missing wait shows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use common::prelude::*;
use common::{GridMap, to_result};
use cust::prelude::*;
use cust::sys;

const POINTS: Shape = Shape::new(5, 3, 7);
const BLOCK: Shape = Shape::new(4, 2, 3);

fn stream() -> Stream {
    Stream::new(StreamFlags::DEFAULT, None).unwrap()
}

/// 1, 2, 3 and so on.
fn counting() -> Vec<f64> {
    (1..=POINTS.count()).map(|count| count as f64).collect()
}

fn counting_map() -> CudaResult<GridMap> {
    let mut map = GridMap::new(POINTS, BLOCK)?;
    map.values_mut()?.copy_from_slice(&counting());
    Ok(map)
}

/// The device's whole array, once earlier work is done.
fn on_device(map: &GridMap) -> CudaResult<Vec<f32>> {
    let mut array = vec![0.0_f32; map.padded().count()];
    let (from, bytes) = (map.as_device_ptr().as_raw(), size_of_val(&array[..]));
    // SAFETY: both arrays have this many bytes, and the copy is complete when the call returns.
    to_result(unsafe { sys::cuMemcpyDtoH_v2(array.as_mut_ptr().cast(), from, bytes) })?;
    Ok(array)
}

/// Queues what a kernel might do: write `value` to every element, padding included.
fn fill_on_device(map: &GridMap, value: f32, stream: &Stream) -> CudaResult<()> {
    let (to, count) = (map.as_device_ptr().as_raw(), map.padded().count());
    // SAFETY: this is the device's whole array.
    to_result(unsafe { sys::cuMemsetD32Async(to, value.to_bits(), count, stream.as_inner()) })
}

/// Holds up `stream` for a moment. The flag is set when the stream moves on.
fn delay(stream: &Stream) -> CudaResult<Arc<AtomicBool>> {
    let passed = Arc::new(AtomicBool::new(false));
    let flag = passed.clone();
    stream.add_callback(Box::new(move || {
        std::thread::sleep(Duration::from_millis(20));
        flag.store(true, Ordering::SeqCst);
    }))?;
    Ok(passed)
}

#[test]
fn the_device_array_is_padded_with_zeros_to_whole_blocks() -> Result<()> {
    let _context = cust::quick_init()?;
    let (mut map, stream) = (counting_map()?, stream());
    assert_eq!(map.padded(), Shape::new(8, 4, 9));
    assert_eq!(map.blocks(), Shape::new(2, 2, 3));
    assert_eq!(GridMap::pad(map.padded(), BLOCK)?, map.padded());
    assert!(on_device(&map)?.iter().all(|&value| value == 0.0));

    // What a kernel left in the padding does not come back with the next upload.
    fill_on_device(&map, f32::NAN, &stream)?;
    map.download(&stream)?;
    map.values_mut()?.copy_from_slice(&counting());
    map.upload(&stream)?;
    for (index, value) in (0..).zip(on_device(&map)?) {
        let [x, y, z] = map.padded().position(index);
        let is_inside = x < 5 && y < 3 && z < 7;
        let expected = if is_inside { 1 + (z * 3 + y) * 5 + x } else { 0 };
        assert_eq!(value, expected as f32, "at {x}, {y}, {z}");
    }
    Ok(())
}

#[test]
fn a_round_trip_rounds_any_box_to_f32() -> Result<()> {
    let _context = cust::quick_init()?;
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(6);
    let stream = stream();
    for _ in 0..50 {
        let [a, b, c, d, e, f] = [(); 6].map(|()| rng.random_range(1..10));
        let mut map = GridMap::new(Shape::new(a, b, c), Shape::new(d, e, f))?;
        map.values_mut()?.fill_with(|| rng.random());
        let rounded: Vec<f64> = map.values()?.iter().map(|&it| f64::from(it as f32)).collect();
        map.upload(&stream)?;
        map.download(&stream)?;
        assert_eq!(map.values()?, rounded);
    }
    Ok(())
}

#[test]
fn an_upload_sends_the_values_as_they_were_when_it_was_queued() -> Result<()> {
    let _context = cust::quick_init()?;
    let (mut map, stream) = (counting_map()?, stream());
    delay(&stream)?;
    map.upload(&stream)?;
    map.values_mut()?.fill(-1.0);
    map.download(&stream)?;
    assert_eq!(map.values()?, counting());
    Ok(())
}

#[test]
fn reading_waits_for_the_download_and_later_changes_are_kept() -> Result<()> {
    let _context = cust::quick_init()?;
    let (mut map, stream) = (counting_map()?, stream());
    delay(&stream)?;
    fill_on_device(&map, 7.0, &stream)?;
    map.download(&stream)?;
    assert!(map.values()?.iter().all(|&value| value == 7.0));
    map.values_mut()?[0] = 0.1;
    assert_eq!(map.values()?[..2], [0.1, 7.0]);
    Ok(())
}

#[test]
fn an_upload_straight_after_a_download_sends_the_downloaded_values() -> Result<()> {
    let _context = cust::quick_init()?;
    let (mut map, first, second) = (counting_map()?, stream(), stream());
    delay(&first)?;
    fill_on_device(&map, 7.0, &first)?;
    map.download(&first)?;
    map.upload(&second)?;
    assert_eq!(on_device(&map)?[..6], [7.0, 7.0, 7.0, 7.0, 7.0, 0.0]);
    Ok(())
}

#[test]
fn transfers_on_different_streams_keep_their_order() -> Result<()> {
    let _context = cust::quick_init()?;
    let (mut map, first, second) = (counting_map()?, stream(), stream());
    delay(&first)?;
    map.upload(&first)?;
    map.download(&second)?;
    assert_eq!(map.values()?, counting());
    Ok(())
}

#[test]
fn dropping_waits_for_a_transfer() -> Result<()> {
    let _context = cust::quick_init()?;
    let stream = stream();
    for transfer in [GridMap::upload, GridMap::download] {
        let mut map = counting_map()?;
        let passed = delay(&stream)?;
        transfer(&mut map, &stream)?;
        drop(map);
        assert!(passed.load(Ordering::SeqCst));
    }
    Ok(stream.synchronize()?)
}

#[test]
fn a_map_outlives_the_stream_and_the_context_that_it_was_given() -> Result<()> {
    let context = cust::quick_init()?;
    let (mut map, stream) = (counting_map()?, stream());
    map.upload(&stream)?;
    map.download(&stream)?;
    drop(stream);
    drop(context);
    assert_eq!(map.values()?, counting());
    Ok(())
}

#[test]
fn impossible_sizes_are_errors() -> Result<()> {
    let _context = cust::quick_init()?;
    let error = |points, block| GridMap::new(points, block).err();
    let cube = |edge| Shape::new(edge, edge, edge);
    assert_eq!(error(Shape::new(5, 0, 7), BLOCK), Some(CudaError::InvalidValue));
    assert_eq!(error(POINTS, cube(0)), Some(CudaError::InvalidValue));
    assert_eq!(error(cube(u32::MAX), BLOCK), Some(CudaError::InvalidValue));
    assert_eq!(error(cube(100_000), BLOCK), Some(CudaError::OutOfMemory));
    assert!(error(cube(1 << 30), BLOCK).is_some());
    Ok(())
}
