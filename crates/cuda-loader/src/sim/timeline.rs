//! Which operations are ordered before which, by CUDA's rules for streams.

use warpsim::{Clock, Turn};

use super::ffi::Handle;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A context's default stream, which takes turns with all its blocking streams.
    Null,
    Blocking,
    NonBlocking,
}

/// A stream's place in every [`Clock`].
#[derive(Clone, Copy)]
pub struct Track {
    index: usize,
    pub context: Handle,
    pub role: Role,
}

struct Progress {
    track: Track,
    /// Covers everything issued on the track, and everything that it has to wait for.
    clock: Clock,
    open: bool,
}

#[derive(Default)]
pub struct Timeline {
    tracks: Vec<Progress>,
    /// What the host has waited for.
    pub host: Clock,
    /// What the host has asked about, and been told is not ready.
    pub polled: Clock,
}

impl Timeline {
    /// Reuses the track of a destroyed stream whose work is over, so that clocks stay short.
    pub fn open(&mut self, context: Handle, role: Role) -> Track {
        let is_free = |old: &Progress| !old.open && self.host.covers(&old.clock);
        let free = self.tracks.iter().position(is_free);
        let track = Track { index: free.unwrap_or(self.tracks.len()), context, role };
        let progress = Progress { track, clock: self.host.clone(), open: true };
        match free {
            Some(index) => self.tracks[index] = progress,
            None => self.tracks.push(progress),
        }
        track
    }

    pub fn close(&mut self, track: Track) {
        self.tracks[track.index].open = false;
    }

    /// Everything that the next operation on `track` has to wait for.
    pub fn horizon(&self, track: Track) -> Clock {
        self.joined(|other| {
            let take_turns = matches!(
                (track.role, other.role),
                (Role::Null, Role::Blocking) | (Role::Blocking, Role::Null)
            );
            other.index == track.index || (take_turns && other.context == track.context)
        })
    }

    /// Everything issued in a context.
    pub fn all_of(&self, context: Handle) -> Clock {
        self.joined(|other| other.context == context)
    }

    /// Gives a new operation its place at the end of `track`.
    pub fn next_turn(&mut self, track: Track) -> Turn {
        let mut clock = self.horizon(track);
        clock.tick(track.index);
        self.tracks[track.index].clock = clock.clone();
        Turn { stream: track.index, clock }
    }

    /// Makes later work on `track` wait for `clock`.
    pub fn follow(&mut self, track: Track, clock: &Clock) {
        self.tracks[track.index].clock.join(clock);
    }

    fn joined(&self, counts: impl Fn(Track) -> bool) -> Clock {
        let mut clock = self.host.clone();
        for other in self.tracks.iter().filter(|other| counts(other.track)) {
            clock.join(&other.clock);
        }
        clock
    }
}
