//! Arithmetic through the GPU's carry flag, which Rust cannot name.

/// The number of steps that [`multiply_with_carry`] takes.
pub const STEPS: usize = 16;

/// The PTX for a list of operands. Each is the low half of the product of the operand three before
/// it, plus the previous product's high half, plus the carry flag.
#[cfg(target_os = "cuda")]
macro_rules! chain {
    ($add:tt $previous:tt $high:tt $spare:tt, $from:tt $b:tt $c:tt $to:tt $($later:tt)*) => {
        concat!(
            "\tmul.wide.u32 product, {", $from, "}, {factor};\n",
            "\tmov.b64 {{low, ", $high, "}}, product;\n",
            "\t", $add, ".cc.u32 {", $to, "}, low, ", $previous, ";\n",
            chain!("addc" $high $spare $high, $b $c $to $($later)*)
        )
    };
    ($add:tt $previous:tt $high:tt $spare:tt, $a:tt $b:tt $c:tt) => {
        concat!("\taddc.u32 {carry}, ", $previous, ", 0;")
    };
}

/// All steps in one `asm!`, since nothing keeps the flag from one to the next. Operands 0 to 2 are
/// the digits that it starts from.
#[cfg(target_os = "cuda")]
macro_rules! steps {
    ($words:ident, $digits:ident, $carry:ident, $factor:ident, $($operand:tt)*) => {
        core::arch::asm!(
            "{{ .reg .b32 low, even, odd; .reg .b64 product;",
            chain!("add" "{carry}" "even" "odd", 0 1 2 $($operand)*),
            "\t}}",
            in(reg32) $digits[0],
            in(reg32) $digits[1],
            in(reg32) $digits[2],
            $(out(reg32) $words[$operand / 3 - 1][$operand % 3],)*
            carry = inout(reg32) $carry,
            factor = const $factor,
            options(pure, nomem, nostack),
        )
    };
}

/// Multiplies a three-digit number by `FACTOR` and adds `carry`, [`STEPS`] times over. What overflows
/// is the next step's carry. Returns the digits after each step, lowest first, and the last carry.
///
/// On a GPU a digit costs one product and one addition.
#[inline(always)]
pub fn multiply_with_carry<const FACTOR: u32>(
    digits: [u32; 3],
    mut carry: u32,
) -> ([[u32; 3]; STEPS], u32) {
    let mut words = [digits; STEPS];
    // SAFETY: arithmetic on registers.
    #[cfg(target_os = "cuda")]
    unsafe {
        steps!(words, digits, carry, FACTOR,
            3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26
            27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50
        );
    }
    #[cfg(not(target_os = "cuda"))]
    for step in 0..STEPS {
        words[step] = words[step.saturating_sub(1)].map(|digit| {
            let low;
            (low, carry) = digit.carrying_mul(FACTOR, carry);
            low
        });
    }
    (words, carry)
}
