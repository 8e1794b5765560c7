//! One access by one thread, in eight bytes.

use crate::ir::{PlaceId, Role};

/// Advances at each barrier and fence, and whenever another block gets its turn.
pub type Time = u64;

/// 37 bits of time, 16 of place, whether it is a volatile write, and the thread's number in its
/// block. Zero is no access.
#[derive(Clone, Copy, Debug)]
pub struct Record(pub u64);

impl Record {
    #[inline(always)]
    pub fn new(time: Time, place: PlaceId, role: Role, thread: u32) -> Self {
        let is_volatile = role == Role::VolatileWrite;
        Self(
            time << 27
                | u64::from(place.min(0xffff)) << 11
                | u64::from(is_volatile) << 10
                | u64::from(thread),
        )
    }

    /// The same access by the thread `lanes` further on.
    #[inline(always)]
    pub fn by_lane(self, lanes: usize) -> Self {
        Self(self.0 + lanes as u64)
    }

    #[inline(always)]
    pub fn time(self) -> Time {
        self.0 >> 27
    }

    pub fn place(self) -> PlaceId {
        (self.0 >> 11) as PlaceId & 0xffff
    }

    pub fn is_volatile_write(self) -> bool {
        self.0 >> 10 & 1 == 1
    }

    #[inline(always)]
    pub fn thread(self) -> u32 {
        self.0 as u32 % 1024
    }
}
