//! `panic!` and its relatives, which hand their text straight to the driver.
//!
//! Core's versions work too, but lose the text: formatting it would make a small kernel many times
//! larger. A crate gets these with `#[macro_use] extern crate cuda_std;`.

#[doc(hidden)]
#[macro_export]
macro_rules! stop {
    ($($text:expr),*) => {
        $crate::runtime::stop(
            ::core::concat!($($text,)* "\0"),
            ::core::concat!(::core::file!(), "\0"),
            ::core::line!(),
        )
    };
}

/// Stops the kernel with a message. The launch fails with `AssertError`.
#[macro_export]
macro_rules! panic {
    () => { $crate::stop!("explicit panic") };
    ($($message:tt)+) => { $crate::fail!($($message)+) };
}

/// Stops the kernel unless the condition holds.
#[macro_export]
macro_rules! assert {
    ($condition:expr $(,)?) => {
        if !$condition {
            $crate::stop!("assertion failed: ", ::core::stringify!($condition))
        }
    };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::fail!($($message)+)
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! compare {
    ($left:expr, $operator:tt, $right:expr $(,)?) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $operator *right) {
                    $crate::println!("left: {}, right: {}", left, right);
                    $crate::stop!("assertion failed: ", ::core::stringify!($left $operator $right))
                }
            }
        }
    };
    ($left:expr, $operator:tt, $right:expr, $($message:tt)+) => {
        $crate::assert!($left $operator $right, $($message)+)
    };
}

/// Prints both values and stops the kernel, unless they are equal.
#[macro_export]
macro_rules! assert_eq {
    ($left:expr, $($rest:tt)+) => { $crate::compare!($left, ==, $($rest)+) };
}

/// Prints both values and stops the kernel, if they are equal.
#[macro_export]
macro_rules! assert_ne {
    ($left:expr, $($rest:tt)+) => { $crate::compare!($left, !=, $($rest)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! stop_because {
    ($reason:literal) => { $crate::stop!($reason) };
    ($reason:literal $($message:tt)+) => { $crate::fail!($reason; $($message)+) };
}

/// Stops the kernel at code that is still to be written.
#[macro_export]
macro_rules! todo {
    ($($message:tt)*) => { $crate::stop_because!("not yet implemented" $($message)*) };
}

/// Stops the kernel at a case that it does not handle.
#[macro_export]
macro_rules! unimplemented {
    ($($message:tt)*) => { $crate::stop_because!("not implemented" $($message)*) };
}

/// Stops the kernel at code that should never run.
#[macro_export]
macro_rules! unreachable {
    ($($message:tt)*) => { $crate::stop_because!("entered unreachable code" $($message)*) };
}
