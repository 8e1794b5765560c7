//! Iterators, enums, structs, calls and slices.

use core::fmt::Write;
use core::hint::black_box;

case! { fn iterators(words) {
    let some = &words[..words[0] as usize % 15 + 2];
    [
        some.iter().filter(|&&word| word % 3 == 0).map(|word| word >> 8).sum(),
        some.iter().zip(words.iter().rev()).fold(0, |hash: u64, (a, b)| hash.rotate_left(5) ^ a & b),
        some.windows(2).filter(|pair| pair[0] < pair[1]).count() as u64,
        some.chunks(3).filter_map(|chunk| chunk.iter().max()).fold(0, |all, max| all ^ max),
        some.iter().position(|word| word % 5 == 0).map_or(99, |at| at as u64),
        some.iter().step_by(3).skip(1).take_while(|&&word| word % 7 != 0).count() as u64,
        some.iter().flat_map(|word| word.to_be_bytes()).map(u64::from).sum(),
        some.iter().enumerate().min_by_key(|(_, word)| **word as i16).map_or(0, |(at, _)| at as u64),
    ]
}}

#[derive(Clone, Copy)]
enum Shape {
    Point,
    Circle(f32),
    Rectangle { width: u8, height: u64 },
    Polygon([u16; 3], bool),
}

#[inline(never)]
fn shape(word: u64) -> Result<Option<Shape>, u8> {
    Ok(match word % 9 {
        0 => Some(Shape::Point),
        1 | 7 => Some(Shape::Circle((word >> 56) as f32)),
        2 => Some(Shape::Rectangle { width: (word >> 8) as u8, height: word >> 40 }),
        3..=5 => Some(Shape::Polygon([8, 24, 40].map(|by| (word >> by) as u16), word & 64 == 0)),
        6 => None,
        _ => return Err((word >> 16) as u8),
    })
}

#[inline(never)]
fn area(shape: Shape) -> u64 {
    match shape {
        Shape::Point => 1,
        Shape::Circle(radius) => (3.25 * radius * radius) as u64,
        Shape::Rectangle { width, height } => u64::from(width) * height,
        Shape::Polygon(sides, true) => sides.into_iter().map(u64::from).sum(),
        Shape::Polygon([first, ..], false) => first.into(),
    }
}

case! { fn enums(words) {
    words.map(|word| shape(word).map_or_else(u64::from, |shape| shape.map_or(0, area)))
}}

case! { fn stack_machine(words) {
    let (mut stack, mut top) = ([1u32; 8], 0usize);
    for code in words.iter().flat_map(|word| word.to_le_bytes()) {
        let (a, b) = (stack[top], stack[(top + 7) % 8]);
        match code % 11 {
            0 => top = (top + 1) % 8,
            1 => top = (top + 7) % 8,
            2 => stack[top] = a.wrapping_add(b),
            3 => stack[top] = a.wrapping_mul(b) | 1,
            4 => stack[top] = a.checked_div(b).unwrap_or(7),
            5 => stack.swap(top, (top + 3) % 8),
            6 => stack[top] = a.rotate_left(b),
            7 => stack[top] = code.into(),
            8 if a == b => break,
            _ => continue,
        }
    }
    stack.map(u64::from)
}}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[repr(C)]
struct Particle {
    kind: u8,
    position: [f32; 3],
    mass: f64,
    charge: i16,
}

#[inline(never)]
extern "C" fn moved(mut particle: Particle, by: i8) -> Particle {
    particle.position[usize::from(particle.kind) % 3] += f32::from(by);
    Particle { charge: particle.charge.wrapping_sub(by.into()), ..particle }
}

case! { fn structs_by_value(words) {
    let new = |word: u64| Particle {
        kind: word as u8,
        mass: (word >> 40) as f64,
        charge: (word >> 8) as i16,
        ..Particle::default()
    };
    let particles = words.map(new);
    let [a, b] = [0, 1].map(|i| moved(particles[words[i] as usize % 16], words[i + 2] as i8));
    let sum = a.position.iter().sum::<f32>().to_bits().into();
    [a.kind.into(), sum, a.mass.to_bits(), a.charge as u64, (a < b).into(), (a == b).into()]
}}

#[inline(never)]
fn ackermann(m: u64, n: u64) -> u64 {
    match (m, n) {
        (0, _) => n + 1,
        (_, 0) => ackermann(m - 1, 1),
        _ => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

#[inline(never)]
fn tree_hash(words: &[u64], visits: &mut u64) -> u64 {
    *visits += 1;
    let (left, right) = words.split_at(words.len() / 2);
    if left.is_empty() {
        return right[0];
    }
    tree_hash(left, visits).rotate_left(9).wrapping_sub(tree_hash(right, visits))
}

case! { fn recursion(words) {
    let mut visits = 0;
    let hash = tree_hash(&words[..=words[2] as usize % 16], &mut visits);
    [ackermann(words[0] % 3, words[1] % 3), hash, visits]
}}

trait Stage {
    fn apply(&self, value: u64) -> u64;
}

impl Stage for u8 {
    fn apply(&self, value: u64) -> u64 {
        value.rotate_right((*self).into())
    }
}

impl Stage for [u64; 2] {
    fn apply(&self, value: u64) -> u64 {
        value.wrapping_mul(self[0]).wrapping_add(self[1])
    }
}

static OPERATIONS: [fn(u64, u64) -> u64; 3] = [u64::wrapping_add, u64::min, |a, b| a ^ b >> 3];

case! { fn pointers_to_functions(words) {
    let stages: [&dyn Stage; 2] = [&(words[0] as u8), &[words[1], words[2]]];
    let mut calls = 0;
    let mut count = |by| calls += by;
    black_box::<&mut dyn FnMut(u64)>(&mut count)(words[3] % 100);
    [
        words.iter().fold(1, |value, &word| stages[word as usize % 2].apply(value)),
        words.iter().fold(1, |value, &word| OPERATIONS[word as usize % 3](value, word)),
        calls,
    ]
}}

static PRIMES: [u16; 8] = [2, 3, 5, 7, 11, 13, 257, 65_521];
static ELEMENTS: [(&str, f32); 3] = [("hydrogen", 1.008), ("carbon", 12.011), ("ärgon", 39.95)];

case! { fn statics_and_slices(words) {
    let (name, mass) = ELEMENTS[words[0] as usize % 3];
    let bytes = words.map(|word| word as u8 % 2);
    let length = words[1] as usize % 4;
    let mut copy = [9u8; 16];
    copy[..length + 5].copy_from_slice(&bytes[3..length + 8]);
    copy.copy_within(..length + 4, 2);
    copy[12..].fill(length as u8);
    [
        PRIMES.binary_search(&(words[2] as u16 % 16)).unwrap_or_else(|at| at + 100) as u64,
        name.chars().map(u64::from).sum(),
        mass.to_bits().into(),
        (name == "carbon").into(),
        (bytes[..length] == bytes[8..8 + length]).into(),
        bytes[..length].cmp(&bytes[4..6]) as u64,
        u128::from_le_bytes(copy) as u64,
        (u128::from_le_bytes(copy) >> 64) as u64,
    ]
}}

case! { fn sorting(words) {
    let mut keys: [i16; 40] = core::array::from_fn(|i| (words[i % 16] >> i) as i16);
    keys[..words[0] as usize % 41].sort_unstable();
    keys[..words[1] as usize % 9].reverse();
    core::array::from_fn::<_, 16, _>(|i| keys[2 * i] as u64)
}}

struct Hash(u64);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.bytes().for_each(|byte| self.0 = self.0.wrapping_mul(31) ^ u64::from(byte));
        Ok(())
    }
}

case! { fn formatting(words) {
    let mut hash = Hash(0);
    let written = write!(hash, "{:>12} {:#x}", words[0] as i32, words[1]);
    [hash.0, written.is_ok().into()]
}}
