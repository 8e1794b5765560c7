//! Contexts: the primary one, those made by `cuCtxCreate`, and each thread's stack of them.

use std::cell::RefCell;

use cust_raw::CUresult::{self, *};
use cust_raw::{CUfunc_cache, CUlimit, CUsharedconfig};

use super::device;
use super::driver::Driver;
use super::failure::{Failure, INVALID_VALUE, Result, require};
use super::ffi::Handle;
use super::timeline::{Role, Track};

/// The primary context keeps its handle through every release and reset.
const PRIMARY: Handle = Handle(0x1000);

const ALL_FLAGS: u32 = 0x1f;
const API_VERSION: u32 = 3020;

pub struct Context {
    pub(super) null_stream: Track,
    /// Once set, nearly every call in the context returns it.
    pub(super) fault: Option<CUresult>,
    pub flags: u32,
    // The rest is kept to be read back. None of it changes how a kernel is simulated.
    pub cache_config: CUfunc_cache,
    pub shared_config: CUsharedconfig,
    /// By `CUlimit`.
    limits: [usize; 7],
}

impl Context {
    pub fn limit(&mut self, which: CUlimit) -> Result<&mut usize> {
        self.limits.get_mut(which as usize).ok_or(INVALID_VALUE)
    }
}

#[derive(Default)]
pub struct Primary {
    retained: usize,
    flags: u32,
}

thread_local! {
    static STACK: RefCell<Vec<Handle>> = const { RefCell::new(Vec::new()) };
}

/// The stack is gone, and so empty, for a buffer that is dropped as its thread ends.
fn with_stack<T: Default>(change: impl FnOnce(&mut Vec<Handle>) -> T) -> T {
    let result = STACK.try_with(|stack| change(&mut stack.borrow_mut()));
    result.unwrap_or_default()
}

/// This thread's current context, or null.
pub fn top() -> Handle {
    with_stack(|stack| stack.last().copied().unwrap_or(Handle::NULL))
}

pub fn pop() -> Result<Handle> {
    Ok(with_stack(Vec::pop).ok_or(CUDA_ERROR_INVALID_CONTEXT)?)
}

impl Driver {
    /// This thread's current context, if it is fit for work.
    pub(super) fn current(&self) -> Result<Handle> {
        self.current_quietly().map_err(|failure| match failure {
            Failure::Code(code @ CUDA_ERROR_INVALID_CONTEXT) => Failure::Explained(
                code,
                "this thread has no current context; create one, or call \
                 `CurrentContext::set_current`"
                    .into(),
            ),
            Failure::Code(code @ CUDA_ERROR_CONTEXT_IS_DESTROYED) => Failure::Explained(
                code,
                "the context has been dropped; keep it in a variable such as `_context`, not `_`"
                    .into(),
            ),
            other => other,
        })
    }

    pub(super) fn current_quietly(&self) -> Result<Handle> {
        match top() {
            Handle::NULL => Err(CUDA_ERROR_INVALID_CONTEXT.into()),
            context => self.check_health(context).map(|()| context),
        }
    }

    pub(super) fn check_health(&self, context: Handle) -> Result {
        let context = self.contexts.get(&context);
        let context = context.ok_or(CUDA_ERROR_CONTEXT_IS_DESTROYED)?;
        context.fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The current context, also after a fault.
    pub fn context(&mut self) -> Result<&mut Context> {
        self.check_known(top())?;
        let context = self.contexts.get_mut(&top());
        Ok(context.ok_or(CUDA_ERROR_CONTEXT_IS_DESTROYED)?)
    }

    fn check_known(&self, context: Handle) -> Result {
        if context != PRIMARY && !self.contexts.contains_key(&context) {
            return Err(CUDA_ERROR_INVALID_CONTEXT.into());
        }
        Ok(())
    }

    /// Null stands for the current context.
    pub fn api_version(&self, context: Handle) -> Result<u32> {
        let is_named = context != Handle::NULL;
        self.check_known(if is_named { context } else { top() })?;
        Ok(API_VERSION)
    }

    pub fn push_context(&self, context: Handle) -> Result {
        self.check_known(context)?;
        with_stack(|stack| stack.push(context));
        Ok(())
    }

    /// Replaces the top of the stack. Null only pops it.
    pub fn set_context(&self, context: Handle) -> Result {
        let replacement = (context != Handle::NULL).then_some(context);
        replacement.map_or(Ok(()), |context| self.check_known(context))?;
        with_stack(|stack| {
            stack.pop();
            stack.extend(replacement);
        });
        Ok(())
    }

    pub fn synchronize_current(&mut self) -> Result {
        self.synchronize_context(self.current()?)
    }

    pub(super) fn synchronize_context(&mut self, context: Handle) -> Result {
        self.synchronize(context, &self.timeline.all_of(context))
    }

    pub fn create_context(&mut self, flags: u32, ordinal: i32) -> Result<Handle> {
        device::check(ordinal)?;
        require(flags <= ALL_FLAGS)?;
        let context = self.new_handle();
        self.start_context(context, flags);
        self.push_context(context)?;
        Ok(context)
    }

    pub fn destroy_context(&mut self, context: Handle) -> Result {
        if context == PRIMARY || !self.contexts.contains_key(&context) {
            return Err(CUDA_ERROR_INVALID_CONTEXT.into());
        }
        self.end_context(context)?;
        with_stack(|stack| stack.pop_if(|top| *top == context));
        Ok(())
    }

    pub fn retain_primary(&mut self, ordinal: i32) -> Result<Handle> {
        device::check(ordinal)?;
        if !self.contexts.contains_key(&PRIMARY) {
            self.start_context(PRIMARY, self.primary.flags);
        }
        self.primary.retained += 1;
        Ok(PRIMARY)
    }

    pub fn release_primary(&mut self, ordinal: i32) -> Result {
        device::check(ordinal)?;
        match self.primary.retained {
            0 => return Err(CUDA_ERROR_INVALID_CONTEXT.into()),
            1 => self.end_context(PRIMARY)?,
            _ => {}
        }
        self.primary.retained -= 1;
        Ok(())
    }

    pub fn reset_primary(&mut self, ordinal: i32) -> Result {
        device::check(ordinal)?;
        self.end_context(PRIMARY)
    }

    pub fn set_primary_flags(&mut self, ordinal: i32, flags: u32) -> Result {
        device::check(ordinal)?;
        require(flags <= ALL_FLAGS)?;
        self.primary.flags = flags;
        if let Some(primary) = self.contexts.get_mut(&PRIMARY) {
            primary.flags = flags;
        }
        Ok(())
    }

    /// The flags, and 1 if the context is active.
    pub fn primary_state(&self, ordinal: i32) -> Result<(u32, i32)> {
        device::check(ordinal)?;
        let active = self.contexts.contains_key(&PRIMARY);
        Ok((self.primary.flags, active.into()))
    }

    fn start_context(&mut self, handle: Handle, flags: u32) {
        let context = Context {
            null_stream: self.timeline.open(handle, Role::Null),
            fault: None,
            flags,
            cache_config: CUfunc_cache::CU_FUNC_CACHE_PREFER_NONE,
            shared_config: CUsharedconfig::CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE,
            limits: [1024, 1 << 20, 8 << 20, 2, 2048, 64, 0],
        };
        self.contexts.insert(handle, context);
    }

    /// Finishes the context's work, then frees all that it owns.
    fn end_context(&mut self, handle: Handle) -> Result {
        self.wait(&self.timeline.all_of(handle))?;
        let Some(context) = self.contexts.remove(&handle) else {
            return Ok(());
        };
        self.timeline.close(context.null_stream);
        for (_, stream) in (self.streams).extract_if(.., |_, it| it.track.context == handle) {
            self.timeline.close(stream.track);
        }
        self.events.retain(|_, event| event.context != handle);
        self.unload_modules(|_, module| module.context == handle);
        self.release_memory_of(handle);
        Ok(())
    }
}
