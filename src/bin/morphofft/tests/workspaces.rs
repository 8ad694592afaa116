//! One transform in flight on many queues at once, each with other data.
#![allow(unsafe_code)]

use super::{Job, session};
use crate::session::{Operands, PretendLimits};
use morphofft::{Call, Limits, Plan};
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};
use std::slice::from_ref;

/// More runs than a transform has workspaces, all held back until the last is queued.
fn crowd(limits: Limits, needs: fn(&Plan) -> u64) {
    let session = session();
    let mut job = Job::with_plan(&session, "c2c:f32:65536:4:inplace", limits, |plan| needs(plan) > 0);
    let new_queue = |properties| CommandQueue::create_default(&session.context, properties).unwrap();
    let unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for _ in 0..2 {
        let gate = Event::new(create_user_event(session.context.get()).unwrap());
        let mut runs = Vec::new();
        for seed in 0..14 {
            job.reseed(seed);
            let data = job.input();
            // Released with its work still queued, so that a later queue could get the same handle.
            let own = new_queue(0);
            let queue = if seed % 3 == 1 { &unordered } else { &own };
            let operands = Operands { input: from_ref(&data), ..Default::default() };
            let call = operands.call(queue, job.trial.direction, 1.0);
            // SAFETY: all handles are live, and the event is ours to release.
            let done = unsafe { job.transform.enqueue(&Call { wait: &[gate.get()], want_event: true, ..call }) };
            runs.push((seed, data, Event::new(done.unwrap())));
        }
        set_user_event_status(gate.get(), CL_COMPLETE).unwrap();
        unordered.flush().unwrap();
        for (seed, data, done) in runs {
            done.wait().unwrap();
            job.reseed(seed);
            job.assert_right(from_ref(&data));
        }
    }
}

#[test]
fn runs_in_flight_share_no_scratch() {
    crowd(Limits::SMALL_GPU, Plan::scratch_bytes);
}

#[test]
fn runs_in_flight_share_no_counters() {
    crowd(Limits::LARGE_GPU, Plan::counter_bytes);
}

#[test]
fn threads_on_one_queue_do_not_interleave_their_launches() {
    let session = session();
    let job = Job::new(&session, "c2c:f32:8192:3:inplace", Some(PretendLimits::SmallGpu));
    let buffers: Vec<_> = (0..64).map(|_| job.input()).collect();
    std::thread::scope(|scope| {
        for share in buffers.chunks(16) {
            let job = &job;
            let run = move |input| job.run(&Operands { input, ..Default::default() }).unwrap();
            scope.spawn(move || share.chunks(1).for_each(run));
        }
    });
    buffers.chunks(1).for_each(|result| job.assert_right(result));
}
