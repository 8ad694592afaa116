//! Transforms of opencl3's buffers.

use super::element::{Element, check_side};
use super::{Run, refuse_callbacks};
use crate::device::opencl::Queue;
use crate::engine::Files;
use crate::{Call, End, Engine, Error, Result, Transform};
use opencl3::command_queue::CommandQueue;
use opencl3::event::Event;
use opencl3::memory::{Buffer, ClMem};
use opencl3::types::cl_mem;

impl Engine {
    /// For the context and the device of a queue, with the user's kernel cache and tuning file.
    pub fn for_queue(queue: &CommandQueue) -> Result<Self> {
        // SAFETY: the queue is borrowed, and keeps its context and device alive.
        unsafe {
            let queue = Queue::borrow(queue.get());
            Files::default().engine(queue.context()?, queue.device()?)
        }
    }
}

fn handles<T>(planes: &[&Buffer<T>]) -> [cl_mem; 2] {
    [0, 1].map(|plane| planes.get(plane).map_or(std::ptr::null_mut(), |buffer| buffer.get()))
}

impl Transform {
    /// Checks the buffers and queues the transform, without waiting or flushing.
    /// A planar side has two buffers and any other side one. In place, both sides name the same buffers.
    ///
    /// ```
    /// use morphofft::opencl3::command_queue::CommandQueue;
    /// use morphofft::opencl3::context::Context;
    /// use morphofft::opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
    /// use morphofft::{Complex, Engine, Layout, Precision, Problem, Run};
    ///
    /// let context = Context::from_device(&morphofft::best_device()?.device)?;
    /// let queue = CommandQueue::create_default(&context, 0)?;
    /// let mut data = [Complex::new(1.0f32, 0.0); 8];
    /// let first = data.as_mut_ptr().cast();
    /// let upload = || unsafe { Buffer::<Complex<f32>>::create(&context, CL_MEM_COPY_HOST_PTR, 8, first) };
    /// let (input, output) = (upload()?, upload()?);
    ///
    /// let problem = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[8], 1);
    /// let transform = Engine::for_queue(&queue)?.bake(&problem, &Default::default())?;
    /// transform.run(&queue, Run::FORWARD, &[&input], &[&output])?;
    /// unsafe { queue.enqueue_read_buffer(&output, 1, 0, &mut data, &[]) }?;
    /// assert_eq!(data.map(|bin| bin.re), [8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    ///
    /// let earlier = unsafe { queue.enqueue_marker_with_wait_list(&[]) }?;
    /// transform.run_after(&queue, Run::BACKWARD, &[&output], &[&input], &[&earlier])?.wait()?;
    /// unsafe { queue.enqueue_read_buffer(&input, 1, 0, &mut data, &[]) }?;
    /// assert_eq!(data, [Complex::new(8.0, 0.0); 8]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run<I: Element, O: Element>(
        &self,
        queue: &CommandQueue,
        run: Run,
        input: &[&Buffer<I>],
        output: &[&Buffer<O>],
    ) -> Result<()> {
        let call = self.call(queue, run, input, output)?;
        // SAFETY: every handle is borrowed from its owner, and the driver keeps what queued commands use.
        unsafe { self.enqueue(&call) }.map(drop)
    }

    /// As [`Self::run`], after the events in `wait`. Returns the last kernel's event, which slows a small transform.
    pub fn run_after<I: Element, O: Element>(
        &self,
        queue: &CommandQueue,
        run: Run,
        input: &[&Buffer<I>],
        output: &[&Buffer<O>],
        wait: &[&Event],
    ) -> Result<Event> {
        let wait = &Vec::from_iter(wait.iter().map(|event| event.get()));
        let call = Call { wait, want_event: true, ..self.call(queue, run, input, output)? };
        // SAFETY: as in `run`.
        unsafe { self.enqueue(&call) }.map(Event::new)
    }

    fn call<'a, I: Element, O: Element>(
        &self,
        queue: &CommandQueue,
        Run { direction, scale, filter }: Run<'a>,
        input: &[&Buffer<I>],
        output: &[&Buffer<O>],
    ) -> Result<Call<'a>> {
        let problem = self.plan().problem();
        refuse_callbacks(problem)?;
        check_side::<I>(problem, End::Input, input.len())?;
        check_side::<O>(problem, End::Output, output.len())?;
        let (input, output) = (handles(input), handles(output));
        if problem.in_place && input != output {
            return Err(Error::InvalidBuffer("in place, the output must be the input".into()));
        }
        Ok(Call { queue: queue.get(), direction, scale, input, output, filter, ..Call::default() })
    }
}
