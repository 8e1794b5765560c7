//! Memory that the threads of a block share. For a fixed size, see [`shared_array!`](crate::shared_array).

/// The start of the shared memory whose size in bytes the launch gave. It is uninitialised and
/// aligned to 16 bytes, and every call returns the same address.
#[inline(always)]
pub fn dynamic_shared_mem<T>() -> *mut T {
    const { core::assert!(align_of::<T>() <= 16) };
    on_gpu!(
        // SAFETY: this only takes the address of an array, which `ptx-builder` declares.
        unsafe {
            let start: *mut u8;
            core::arch::asm!(
                "//@dynamic dynamic_shared {size}",
                "\tcvta.shared.u64 {start}, dynamic_shared;",
                start = out(reg64) start,
                size = const size_of::<T>(),
                options(pure, nomem, nostack),
            );
            assume_shared(start)
        },
        using
    )
}

/// Tells LLVM that `start` is in shared memory, so that accesses become `ld.shared` and
/// `st.shared`. Rust has no address spaces, and a generic access is slower.
///
/// # Safety
/// `start` is the generic address of a shared array.
#[cfg(target_os = "cuda")]
#[doc(hidden)]
#[inline(always)]
#[allow(clippy::pointers_in_nomem_asm_block, reason = "the assembly is a comment")]
pub unsafe fn assume_shared<T>(start: *mut u8) -> *mut T {
    use core::arch::asm;
    use core::hint::assert_unchecked;

    unsafe extern "C" {
        #[link_name = "llvm.nvvm.isspacep.shared"]
        safe fn is_shared(pointer: *const u8) -> bool;
    }

    // SAFETY: the caller vouches for the assumption, and the assembly touches no memory.
    unsafe {
        let shared = is_shared(start);
        // LLVM drops an assumption about values that have no other use.
        asm!("// {} {}", in(reg32) u32::from(shared), in(reg64) start, options(nomem, nostack));
        assert_unchecked(shared);
        // It applies the assumption only to pointers at an offset from `start`, so every pointer
        // gets one: a zero that LLVM cannot see through and the driver's compiler can.
        let zero: usize;
        asm!("mov.u64 {}, 0;", out(reg64) zero, options(pure, nomem, nostack));
        start.add(zero).cast()
    }
}
