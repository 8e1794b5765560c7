//! The most that a card can do in a second, worked out from its own attributes.

use std::fmt;

use cust::device::{Device, DeviceAttribute};
use cust::error::CudaResult;

use crate::Work;
use crate::text::commas;

/// Limits that no program passes. A good one reaches about nine tenths.
#[derive(Clone, Copy, Debug)]
pub struct Peaks {
    /// Bytes a second, to and from device memory together.
    pub bytes: f64,
    /// f32 operations a second, without the tensor cores.
    pub flops: f64,
}

impl Peaks {
    // ANCHOR: peaks
    pub fn of(device: Device) -> CudaResult<Self> {
        use DeviceAttribute::*;

        let get = |attribute| device.get_attribute(attribute).map(f64::from);
        let hertz = |attribute| get(attribute).map(|kilohertz| kilohertz * 1e3);
        // The one figure that no attribute gives: the f32 units in a multiprocessor.
        let units = match (get(ComputeCapabilityMajor)?, get(ComputeCapabilityMinor)?) {
            (7.0, _) | (8.0, 0.0) => 64.0,
            _ => 128.0,
        };
        Ok(Self {
            // The bus carries data twice in each cycle, and its width is in bits.
            bytes: 2.0 * hertz(MemoryClockRate)? * get(GlobalMemoryBusWidth)? / 8.0,
            // A unit finishes one multiply-add in each cycle, which counts as two operations.
            flops: 2.0 * hertz(ClockRate)? * units * get(MultiprocessorCount)?,
        })
    }
    // ANCHOR_END: peaks

    /// The operations for each byte at which both limits bind at once.
    pub fn ridge(&self) -> f64 {
        self.flops / self.bytes
    }

    /// The fraction of a limit that `work` reaches in `seconds`, and the name of that limit.
    pub fn share(&self, work: Work, seconds: f64) -> Option<(f64, &'static str)> {
        let (amount, peak, limit) = match work {
            Work::Bytes(bytes) => (bytes as f64, self.bytes, "memory bandwidth"),
            Work::Flops(flops) => (flops as f64, self.flops, "f32 arithmetic"),
            Work::Transfer(_) | Work::Items(..) | Work::Unrated => return None,
        };
        let share = amount / seconds / peak;
        share.is_finite().then_some((share, limit))
    }
}

impl fmt::Display for Peaks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [bytes, flops] = [self.bytes, self.flops].map(|peak| commas((peak / 1e9).round()));
        write!(
            f,
            "At most {bytes} GB/s and {flops} GFLOP/s, which meet at {:.1} FLOP/byte.",
            self.ridge()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_set_against_the_limit_of_its_own_kind() {
        let (bytes, flops) = (100.0, 1000.0);
        let share = |work| Peaks { bytes, flops }.share(work, 2.0);
        assert_eq!(share(Work::Bytes(100)), Some((0.5, "memory bandwidth")));
        assert_eq!(share(Work::Flops(500)), Some((0.25, "f32 arithmetic")));
        assert_eq!(share(Work::Transfer(100)), None);
        assert_eq!(Peaks { bytes, flops }.share(Work::Bytes(1), 0.0), None);
    }
}
