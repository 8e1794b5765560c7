//! Streams, as the program sees them.

use super::driver::Driver;
use super::failure::{INVALID_HANDLE, Result, require};
use super::ffi::Handle;
use super::timeline::{Role, Track};

/// The least and the greatest priority. Priorities are kept, but order nothing.
pub const PRIORITIES: (i32, i32) = (0, -5);

const NON_BLOCKING: u32 = 1;

/// `CU_STREAM_PER_THREAD`. It, `CU_STREAM_LEGACY` and null all name the default stream here.
const LAST_DEFAULT_STREAM: Handle = Handle(2);

#[derive(Clone, Copy)]
pub struct Stream {
    pub track: Track,
    pub priority: i32,
}

impl Stream {
    pub fn flags(self) -> u32 {
        u32::from(self.track.role == Role::NonBlocking) * NON_BLOCKING
    }
}

impl Driver {
    /// Looks up a stream whose context is fit for work.
    pub fn stream(&self, handle: Handle) -> Result<Stream> {
        if handle <= LAST_DEFAULT_STREAM {
            let track = self.contexts[&self.current()?].null_stream;
            return Ok(Stream { track, priority: 0 });
        }
        let stream = *self.streams.get(&handle).ok_or(INVALID_HANDLE)?;
        self.check_health(stream.track.context)?;
        Ok(stream)
    }

    pub(super) fn track(&self, stream: Handle) -> Result<Track> {
        Ok(self.stream(stream)?.track)
    }

    pub fn create_stream(&mut self, flags: u32, priority: i32) -> Result<Handle> {
        let context = self.current()?;
        require(flags <= NON_BLOCKING)?;
        let role = match flags {
            NON_BLOCKING => Role::NonBlocking,
            _ => Role::Blocking,
        };
        let stream = Stream {
            track: self.timeline.open(context, role),
            priority: priority.clamp(PRIORITIES.1, PRIORITIES.0),
        };
        let handle = self.new_handle();
        self.streams.insert(handle, stream);
        Ok(handle)
    }

    /// Does not wait: the stream's work still runs.
    pub fn destroy_stream(&mut self, handle: Handle) -> Result {
        let track = self.streams.get(&handle).ok_or(INVALID_HANDLE)?.track;
        self.check_health(track.context)?;
        self.streams.remove(&handle);
        self.timeline.close(track);
        Ok(())
    }

    pub fn synchronize_stream(&mut self, stream: Handle) -> Result {
        let track = self.track(stream)?;
        self.synchronize(track.context, &self.timeline.horizon(track))
    }

    pub fn query_stream(&mut self, stream: Handle) -> Result {
        let track = self.track(stream)?;
        self.poll(track.context, &self.timeline.horizon(track))
    }
}
