//! A caller's context. CUDA counts no references to it, so it may end at any time between calls.

use super::api::{Driver, Handle, driver, output};
use crate::{Error, Result};
use std::ffi::c_int;

const RELAXED_CAPTURE: c_int = 2;
const BUFFER_ID: c_int = 7;

pub struct Context {
    pub(super) driver: &'static Driver,
    /// The handle's address, which unlike a pointer may cross threads. A later context may have the same.
    handle: usize,
    /// An allocation that ends with the context, and its number, which no other allocation ever has.
    witness: (u64, u64),
}

/// The calling thread's context, by a number that no other context ever has.
/// Like CUDA's runtime, this starts the device's primary context where none is running.
pub fn current_context() -> Result<u64> {
    let driver = driver()?;
    // SAFETY: a null context means the current one, and every result has a place to go.
    unsafe {
        let current = || output(|id| driver.cuCtxGetId(Handle::default(), id));
        current().or_else(|_| {
            driver.cuInit(0).map_err(|error| Error::NoCuda(format!("there is no usable device ({error})")))?;
            let device = output(|device| driver.cuCtxGetDevice(device)).unwrap_or(0);
            driver.cuCtxSetCurrent(output(|context| driver.cuDevicePrimaryCtxRetain(context, device))?)?;
            current()
        })
    }
}

/// Runs `work` where it may allocate and wait even while a stream is being captured.
fn beside_capture<T>(driver: &Driver, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut mode = RELAXED_CAPTURE;
    // SAFETY: the calls only swap `mode` with the thread's.
    unsafe { driver.cuThreadExchangeStreamCaptureMode(&mut mode) }?;
    let outcome = work();
    unsafe { driver.cuThreadExchangeStreamCaptureMode(&mut mode) }.and(outcome)
}

impl Context {
    pub fn current() -> Result<Self> {
        let driver = driver()?;
        // SAFETY: every result has a place to go.
        beside_capture(driver, || unsafe {
            let handle = output(|handle| driver.cuCtxGetCurrent(handle))? as usize;
            let pointer = output(|pointer| driver.cuMemAlloc_v2(pointer, 1))?;
            let number = output(|number| driver.cuPointerGetAttribute(number, BUFFER_ID, pointer))?;
            Ok(Self { driver, handle, witness: (pointer, number) })
        })
    }

    /// After a reset of the device, our pointers may be those of the caller's new allocations.
    pub fn is_alive(&self) -> bool {
        let (pointer, number) = self.witness;
        // SAFETY: the driver only looks the pointer up.
        output(|found| unsafe { self.driver.cuPointerGetAttribute(found, BUFFER_ID, pointer) }) == Ok(number)
    }

    /// Runs `work` in this context, and leaves the thread's own as it was.
    pub fn enter<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.is_alive() {
            return Err(Error::NoCuda("the plan's context has been destroyed".into()));
        }
        let (driver, handle) = (self.driver, self.handle as Handle);
        // SAFETY: the context is alive.
        unsafe {
            if output(|current| driver.cuCtxGetCurrent(current))? == handle {
                return work();
            }
            driver.cuCtxPushCurrent_v2(handle)?;
            let outcome = work();
            output(|popped| driver.cuCtxPopCurrent_v2(popped)).and(outcome)
        }
    }

    /// Like [`Self::enter`], for calls that make or free things.
    pub(super) fn manage<T>(&self, work: impl FnOnce(&Driver) -> Result<T>) -> Result<T> {
        self.enter(|| beside_capture(self.driver, || work(self.driver)))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the allocation is ours.
        let _ = self.manage(|driver| unsafe { driver.cuMemFree_v2(self.witness.0) });
    }
}
