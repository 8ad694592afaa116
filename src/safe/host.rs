//! Transforms of slices.

use super::element::{Element, bytes, bytes_mut, check_side};
use super::{Run, refuse_callbacks};
use crate::device::opencl::Context;
use crate::engine::{Files, Pinned};
use crate::{End, HostCall, HostEngine, HostTransform, Listed, Result, best_device};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

impl HostEngine {
    /// With a context of its own on [`best_device`].
    pub fn on_best_device() -> Result<Self> {
        Self::on(&best_device()?)
    }

    /// With a context of its own on this device.
    pub fn on(listed: &Listed) -> Result<Self> {
        // SAFETY: a platform's devices are never released, and the context is made from this one.
        unsafe {
            let context = Context::on(listed.device.id())?;
            Files::default().engine(context.get(), listed.device.id()).map(Self::new)
        }
    }

    /// Zeroed memory that this engine's transforms move without staging.
    ///
    /// ```
    /// use morphofft::{Complex, HostEngine, Layout, Precision, Problem, Run};
    ///
    /// let host = HostEngine::on_best_device()?;
    /// let problem = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[8], 1);
    /// let mut data = host.pinned::<Complex<f32>>(8)?;
    /// data[0].re = 2.0;
    /// host.bake(&problem, &Default::default())?.run_in_place(Run::FORWARD, &mut data)?;
    /// assert_eq!(*data, [Complex::new(2.0, 0.0); 8]);
    /// # Ok::<(), morphofft::Error>(())
    /// ```
    pub fn pinned<T: Element>(&self, len: usize) -> Result<PinnedSlice<T>> {
        let memory = Pinned::new(self, len.saturating_mul(size_of::<T>()))?;
        // SAFETY: the memory has this size.
        unsafe { memory.as_ptr().cast::<T>().write_bytes(0, len) };
        Ok(PinnedSlice { memory, len, element: PhantomData })
    }
}

/// An owned slice in pinned memory.
pub struct PinnedSlice<T> {
    memory: Pinned,
    len: usize,
    element: PhantomData<T>,
}

impl<T> Deref for PinnedSlice<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the memory is ours alone, aligned and initialised.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.len) }
    }
}

impl<T> DerefMut for PinnedSlice<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_ptr().cast(), self.len) }
    }
}

impl HostTransform {
    /// Transforms `input` into `output`. A slice that is too short or of the wrong type is refused.
    ///
    /// ```
    /// use morphofft::{Complex, HostEngine, Layout, Precision, Problem, Run};
    ///
    /// let problem = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[8], 1);
    /// let transform = HostEngine::on_best_device()?.bake(&problem, &Default::default())?;
    /// let (signal, mut bins) = ([Complex::new(1.0f32, 0.0); 8], [Complex::<f32>::ZERO; 8]);
    /// assert!(transform.run(Run::FORWARD, &signal[1..], &mut bins).is_err());
    /// assert!(transform.run(Run::FORWARD, &[0.0f64; 16], &mut bins).is_err());
    /// assert_eq!(bins[0].re, 0.0);
    /// transform.run(Run::FORWARD, &signal, &mut bins)?;
    /// assert_eq!(bins[0].re, 8.0);
    /// transform.run_in_place(Run::BACKWARD.normalised(&problem), &mut bins)?;
    /// assert_eq!(bins, signal);
    /// # Ok::<(), morphofft::Error>(())
    /// ```
    pub fn run<I: Element, O: Element>(&self, run: Run, input: &[I], output: &mut [O]) -> Result<()> {
        self.run_planes(run, &[input], &mut [output])
    }

    /// As [`Self::run`], with two slices for a planar side and one for any other.
    pub fn run_planes<I: Element, O: Element>(&self, run: Run, input: &[&[I]], output: &mut [&mut [O]]) -> Result<()> {
        let mut call = self.call::<I, O>(run, input.len(), output.len())?;
        call.input.iter_mut().zip(input).for_each(|(array, plane)| *array = bytes(plane));
        call.output.iter_mut().zip(output).for_each(|(array, plane)| *array = bytes_mut(plane));
        // SAFETY: the arrays are borrowed, and there are no callbacks.
        unsafe { self.execute(&call) }
    }

    /// Replaces the input by the output.
    pub fn run_in_place<T: Element>(&self, run: Run, data: &mut [T]) -> Result<()> {
        let (mut call, array): (_, *mut [u8]) = (self.call::<T, T>(run, 1, 1)?, bytes_mut(data));
        (call.input[0], call.output[0]) = (array, array);
        // SAFETY: the array is borrowed, and there are no callbacks.
        unsafe { self.execute(&call) }
    }

    fn call<'a, I: Element, O: Element>(&self, run: Run<'a>, inputs: usize, outputs: usize) -> Result<HostCall<'a>> {
        refuse_callbacks(self.problem())?;
        check_side::<I>(self.problem(), End::Input, inputs)?;
        check_side::<O>(self.problem(), End::Output, outputs)?;
        Ok(HostCall { direction: run.direction, scale: run.scale, filter: run.filter, ..HostCall::default() })
    }
}
