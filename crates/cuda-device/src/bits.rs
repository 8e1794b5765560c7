//! Bit shuffling that the GPU does in one instruction, and that LLVM does not find by itself.

#[cfg(target_os = "cuda")]
unsafe extern "C" {
    #[link_name = "llvm.nvvm.prmt"]
    safe fn permute(low: u32, high: u32, selector: u32) -> u32;
}

/// Picks four of the eight bytes of `low` (0 to 3) and `high` (4 to 7): CUDA's `__byte_perm`.
///
/// Each hexadecimal digit of `selector` names the byte for its own place in the result.
///
/// ```
/// assert_eq!(cuda_device::bits::byte_perm(0x3322_1100, 0x7766_5544, 0x0527), 0x0055_2277);
/// ```
#[inline(always)]
pub fn byte_perm(low: u32, high: u32, selector: u16) -> u32 {
    let selector = u32::from(selector & 0x7777);
    on_gpu!(permute(low, high, selector), else {
        let bytes = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
        u32::from_le_bytes([0, 4, 8, 12].map(|shift| bytes[(selector >> shift) as usize % 8]))
    })
}
