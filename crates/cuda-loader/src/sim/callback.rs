//! Host functions on a stream.
//!
//! A program may wait for one without calling CUDA, on a channel say. So, as with NVIDIA's driver,
//! they run on a thread of their own, and the work before them runs as soon as it can.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::thread;

use cust_raw::CUresult::{self, *};
use cust_raw::{CUhostFn, CUstream, CUstreamCallback};
use warpsim::Clock;

use super::driver::{CALLBACK_RETURNED, Driver, lock};
use super::failure::{INVALID_VALUE, Result};
use super::ffi::Handle;

/// A host function, which takes the state of its context.
type Call = Box<dyn FnOnce(CUresult) + Send>;

struct Callback {
    context: Handle,
    before: Clock,
    after: Clock,
    /// Taken while it runs.
    call: Option<Call>,
}

/// The callbacks that have not returned, oldest first. A thread serves them while there are any.
#[derive(Default)]
pub struct Callbacks(VecDeque<Callback>);

impl Callbacks {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether `clock` covers a callback that has not returned.
    pub fn hold_up(&self, clock: &Clock) -> bool {
        self.0.iter().any(|callback| clock.covers(&callback.after))
    }
}

thread_local! {
    static SERVING: Cell<bool> = const { Cell::new(false) };
}

/// Whether the caller is inside a callback, where CUDA calls are not permitted.
pub fn is_running_here() -> bool {
    SERVING.get()
}

impl Driver {
    /// `cuLaunchHostFunc`: the function is skipped after a fault.
    pub fn launch_host_function(&mut self, stream: Handle, call: CUhostFn, data: usize) -> Result {
        let call = call.ok_or(INVALID_VALUE)?;
        self.issue_callback(stream, move |status| {
            if status == CUDA_SUCCESS {
                // SAFETY: the program asked for this function to be called with this data.
                unsafe { call(data as *mut c_void) }
            }
        })
    }

    /// `cuStreamAddCallback`: the function is told of a fault.
    pub fn add_callback(&mut self, stream: Handle, call: CUstreamCallback, data: usize) -> Result {
        let call = call.ok_or(INVALID_VALUE)?;
        self.issue_callback(stream, move |status| {
            // SAFETY: the program asked for this function to be called with this data.
            unsafe { call(stream.0 as CUstream, status, data as *mut c_void) }
        })
    }

    fn issue_callback(
        &mut self,
        stream: Handle,
        call: impl FnOnce(CUresult) + Send + 'static,
    ) -> Result {
        let track = self.track(stream)?;
        self.make_room()?;
        if self.callbacks.0.is_empty() {
            // The thread starts by taking the lock, so it finds the callback pushed below.
            let thread = thread::Builder::new().name("cuda-callbacks".into());
            let thread = thread.stack_size(8 << 20).spawn(serve);
            thread.map_err(|_| CUDA_ERROR_OUT_OF_MEMORY)?;
        }
        self.callbacks.0.push_back(Callback {
            context: track.context,
            before: self.timeline.horizon(track),
            after: self.timeline.next_turn(track).clock,
            call: Some(Box::new(call)),
        });
        Ok(())
    }
}

fn serve() {
    SERVING.set(true);
    let mut driver = lock();
    while let Some(next) = driver.callbacks.0.front_mut() {
        let (context, before, call) = (next.context, next.before.clone(), next.call.take());
        driver.catch_up(&before);
        let fault = driver.contexts.get(&context).and_then(|it| it.fault);

        drop(driver);
        if let Some(call) = call {
            call(fault.unwrap_or(CUDA_SUCCESS));
        }
        driver = lock();

        if let Some(returned) = driver.callbacks.0.pop_front() {
            driver.timeline.host.join(&returned.after);
        }
        CALLBACK_RETURNED.notify_all();
    }
}
