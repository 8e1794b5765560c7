//! Typed views of the pointers that C callers pass.
//!
//! A value of these types only ever arrives as an argument of a `cu*` function, whose caller
//! promises that it is null or valid. That promise is what makes their methods safe.

use std::ffi::{CStr, c_char, c_void};

use super::failure::{INVALID_VALUE, Result, require};

/// A context, stream, event, module or function. It is a number that is never used twice and
/// never dereferenced, so a stale one is only an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Handle(pub usize);

impl Handle {
    pub const NULL: Self = Self(0);
}

/// Where a result goes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn set(self, value: T) -> Result {
        require(!self.0.is_null())?;
        // SAFETY: not null, so valid by the caller's promise.
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }

    /// For a result whose type depends on another argument.
    ///
    /// # Safety
    /// The driver API must give `U` as the type of this result.
    pub unsafe fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

/// Stores two results, either of which the caller may decline with a null pointer.
pub fn set_pair<A, B>(first: Out<A>, second: Out<B>, values: (A, B)) -> Result {
    let _ = first.set(values.0);
    let _ = second.set(values.1);
    Ok(())
}

/// An argument passed by reference.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn get(self) -> Result<T> {
        // SAFETY: null or valid, by the caller's promise.
        unsafe { self.0.as_ref() }.copied().ok_or(INVALID_VALUE)
    }
}

/// A string that ends in a zero byte.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(self) -> Result<String> {
        require(!self.0.is_null())?;
        // SAFETY: not null, so a C string by the caller's promise.
        let text = unsafe { CStr::from_ptr(self.0) };
        Ok(text.to_string_lossy().into_owned())
    }
}

/// Stores as much of `text` as fits, and a zero byte. Returns the bytes of text stored.
///
/// # Safety
/// `buffer` must be null or have room for `capacity` bytes.
pub unsafe fn store_text(buffer: *mut c_void, capacity: usize, text: &str) -> Result<usize> {
    require(!buffer.is_null() && capacity > 0)?;
    let length = text.len().min(capacity - 1);
    // SAFETY: `length + 1` is at most `capacity`.
    unsafe {
        buffer.copy_from_nonoverlapping(text.as_ptr().cast(), length);
        buffer.cast::<u8>().add(length).write(0);
    }
    Ok(length)
}
