//! Events: a point in a stream, to wait for or to time.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use warpsim::Clock;

use super::driver::Driver;
use super::failure::{INVALID_HANDLE, Result, require};
use super::ffi::Handle;
use super::queue::Work;

const DISABLE_TIMING: u32 = 0b010;
const ALL_FLAGS: u32 = 0b111;

#[derive(Clone)]
pub struct Event {
    pub(super) context: Handle,
    timed: bool,
    /// Covers nothing until the event is recorded.
    clock: Clock,
    /// The host's time when the latest record ran.
    time: Option<Arc<OnceLock<Instant>>>,
}

impl Driver {
    fn event(&self, handle: Handle) -> Result<Event> {
        let event = self.events.get(&handle).ok_or(INVALID_HANDLE)?;
        self.check_health(event.context)?;
        Ok(event.clone())
    }

    pub fn create_event(&mut self, flags: u32) -> Result<Handle> {
        let context = self.current()?;
        require(flags <= ALL_FLAGS)?;
        let event = Event {
            context,
            timed: flags & DISABLE_TIMING == 0,
            clock: Clock::default(),
            time: None,
        };
        let handle = self.new_handle();
        self.events.insert(handle, event);
        Ok(handle)
    }

    pub fn destroy_event(&mut self, handle: Handle) -> Result {
        self.event(handle)?;
        self.events.remove(&handle);
        Ok(())
    }

    pub fn record_event(&mut self, handle: Handle, stream: Handle) -> Result {
        let mut event = self.event(handle)?;
        let track = self.track(stream)?;
        if track.context != event.context {
            return Err(INVALID_HANDLE);
        }
        let time = event.time.insert(Arc::default()).clone();
        event.clock = self.issue(track, Work::Stamp(time))?;
        self.events.insert(handle, event);
        Ok(())
    }

    pub fn stream_wait_event(&mut self, stream: Handle, event: Handle) -> Result {
        let (track, event) = (self.track(stream)?, self.event(event)?);
        self.timeline.follow(track, &event.clock);
        Ok(())
    }

    pub fn synchronize_event(&mut self, handle: Handle) -> Result {
        let event = self.event(handle)?;
        self.synchronize(event.context, &event.clock)
    }

    pub fn query_event(&mut self, handle: Handle) -> Result {
        let event = self.event(handle)?;
        self.poll(event.context, &event.clock)
    }

    /// Milliseconds that the host spent between the two events. It is not a GPU's time.
    pub fn elapsed_milliseconds(&mut self, start: Handle, end: Handle) -> Result<f32> {
        let (start, mut end) = (self.event(start)?, self.event(end)?);
        let (Some(from), Some(to), true) = (start.time, end.time, start.timed && end.timed) else {
            return Err(INVALID_HANDLE);
        };
        end.clock.join(&start.clock);
        self.poll(end.context, &end.clock)?;
        let (&from, &to) = from.get().zip(to.get()).ok_or(INVALID_HANDLE)?;
        // One of the two differences is zero.
        Ok(((to - from).as_secs_f32() - (from - to).as_secs_f32()) * 1e3)
    }
}
