//! The two ways in which an error reaches the host.

use common::prelude::*;
use cust::error::CudaError::{InvalidValue, NotFound, OutOfMemory};
use cust::memory::DevicePointer;
use cust::prelude::*;

/// The driver refuses these before any work starts, and the program can go on.
pub fn at_once(run: &mut Run, module: &Module, stream: &Stream) -> Result<()> {
    // ANCHOR: at_once
    let double = module.get_function("double")?;
    let input = DeviceBuffer::from_slice(&[1, 2, 3_u32])?;
    let out = poisoned::<u32>(3)?;
    // SAFETY: the arguments match the kernel's parameters, and each buffer has 3 elements.
    let launch = |grid: u32, block: u32| unsafe {
        let (input, out) = (input.as_device_ptr(), out.as_device_ptr());
        launch!(double<<<grid, block, 0, stream>>>(input, 3_usize, out))
    };
    let mut refused = |what: &str, error: Option<CudaError>, code: CudaError| {
        run.check_that(format!("{what} gives {code:?}"), error == Some(code));
    };
    let (misspelt, huge) = (module.get_function("dubble"), poisoned::<u8>(1 << 40));
    refused("A misspelt kernel", misspelt.err(), NotFound);
    refused("Allocating 1 TiB", huge.err(), OutOfMemory);
    refused("A block of 2,048", launch(1, 2048).err(), InvalidValue);
    refused("A grid of 0", launch(0, 32).err(), InvalidValue);

    // None of that did any harm.
    launch(1, 32)?;
    run.check("out", &out.as_host_vec()?, &[2, 4, 6]);
    // ANCHOR_END: at_once
    Ok(())
}

/// Wrong on purpose: the kernel writes through a null pointer.
pub fn late(module: &Module, stream: &Stream) -> Result<()> {
    // ANCHOR: late
    let double = module.get_function("double")?;
    let input = DeviceBuffer::from_slice(&[1, 2, 3_u32])?;
    let out = DevicePointer::<u32>::null();
    // SAFETY: only the device follows the null pointer, and it stops the kernel there.
    let launched =
        unsafe { launch!(double<<<1, 32, 0, stream>>>(input.as_device_ptr(), 3_usize, out)) };
    println!("The launch:           {launched:?}");
    println!("A copy of the input:  {:?}", input.as_host_vec());
    println!("A new allocation:     {:?}", poisoned::<u32>(1).map(drop));
    println!("A wait on the stream: {:?}", stream.synchronize());
    // ANCHOR_END: late
    Ok(())
}
