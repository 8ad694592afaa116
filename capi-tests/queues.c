/* Events, several queues and several devices. */
#include "support/trial.h"

enum { QUEUES = 3 };

static cl_command_queue queues[QUEUES];

static clfftStatus enqueue_after(Trial *trial, cl_uint count, cl_command_queue *on, cl_event *wait, cl_event *events) {
    return clfftEnqueueTransform(trial->plan, trial->direction, count, on, wait != NULL, wait, events,
                                 trial->input.buffers, trial->output.buffers, NULL);
}

/* Nothing may run before the wait list is done, and the events alone must cover the whole transform. */
static void complete_by_events(Trial *trial, cl_uint count, cl_command_queue *on) {
    cl_event gate = new_gate(), events[QUEUES];
    OK(enqueue_after(trial, count, on, &gate, events));
    for (cl_uint i = 0; i < count; i++) {
        cl_command_queue owner;
        OK(clFlush(on[i]));
        OK(clGetEventInfo(events[i], CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL));
        REQUIRE(owner == on[i] && !is_complete(events[i]));
    }
    size_t bytes = trial->output.reals * sizeof(float);
    void *early = read_buffer(trial->output.buffers[0], bytes);
    OK(memcmp(early, trial->output.initial[0], bytes));
    free(early);
    open_gate(gate);
    OK(clWaitForEvents(count, events));
    for (cl_uint i = 0; i < count; i++) OK(clReleaseEvent(events[i]));
    verify(trial);
}

static void check_on_all_queues(clfftPlanHandle plan) {
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    complete_by_events(&trial, QUEUES, queues);
}

static void runs_in_flight_do_not_share_scratch(void) {
    clfftPlanHandle plan = new_plan_with_scratch(1, &(size_t){0});
    cl_command_queue unordered = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_command_queue targets[] = {queues[0], queues[1], queues[0], queues[1], unordered, unordered, unordered};
    Trial trials[COUNT(targets)];
    cl_event gate = new_gate();
    for (size_t i = 0; i < COUNT(targets); i++) {
        trials[i] = new_trial(plan, CLFFT_FORWARD);
        OK(enqueue_after(&trials[i], 1, &targets[i], &gate, NULL));
    }
    open_gate(gate);
    for (size_t i = 0; i < COUNT(targets); i++) {
        OK(clFinish(targets[i]));
        verify(&trials[i]);
    }
    Trial trial = new_trial(plan, CLFFT_BACKWARD);
    complete_by_events(&trial, 1, &unordered);
    destroy(plan);
}

static void baking_never_waits_for_the_queue(void) {
    cl_event gate = new_gate();
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(8192), 1);
    OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    open_gate(gate);
    check_plan(plan, CLFFT_FORWARD);
    destroy(plan);
}

static void baking_needs_no_queue(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 4);
    OK(clfftBakePlan(plan, 0, NULL, NULL, NULL));
    OK(clfftGetTmpBufSize(plan, &(size_t){0}));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    OK(enqueue_after(&trial, 0, &queue, NULL, NULL));
    OK(clFinish(queue));
    verify(&trial);
    destroy(plan);
}

static void queues_share_any_batch(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 7);
    OK(clfftBakePlan(plan, QUEUES, queues, NULL, NULL));
    check_on_all_queues(plan);
    OK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    for (size_t batch = 1; batch <= QUEUES + 1; batch++) {
        OK(clfftSetPlanBatchSize(plan, batch));
        check_on_all_queues(plan);
    }
    Trial trial = new_trial(plan, CLFFT_BACKWARD);
    OK(enqueue_after(&trial, QUEUES, queues, NULL, NULL));
    for (int i = 0; i < QUEUES; i++) OK(clFinish(queues[i]));
    verify(&trial);
    destroy(plan);
}

static void queues_share_real_rows_in_place(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(12), 6);
    OK(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    OK(clfftSetPlanDistance(plan, 14, 7));
    check_on_all_queues(plan);
    /* Without padding, each row's result lands on the next row's input. */
    OK(clfftSetPlanDistance(plan, 12, 7));
    check_on_all_queues(plan);
    destroy(plan);
}

static void a_share_that_does_not_fit_stops_all(void) {
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 6);
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    OK(clfftSetPlanBatchSize(plan, 7));
    EXPECT(CLFFT_INVALID_MEM_OBJECT, enqueue_after(&trial, QUEUES, queues, NULL, NULL));
    for (int i = 0; i < QUEUES; i++) OK(clFinish(queues[i]));
    verify_untouched(&trial);
    destroy(plan);
}

static void devices_of_one_context_share_a_plan(void) {
    cl_device_id devices[2];
    REQUIRE(find_devices(CL_DEVICE_TYPE_ALL, 2, devices));
    cl_context narrow = new_context(1, devices);
    context = new_context(2, devices);
    for (int i = 0; i < QUEUES; i++) queues[i] = new_queue(context, devices[i % 2], 0);
    clfftPlanHandle plan = new_plan(CLFFT_1D, SIZES(64), 7), copy;
    OK(clfftBakePlan(plan, 1, &queues[0], NULL, NULL));
    Trial trial = new_trial(plan, CLFFT_FORWARD);
    complete_by_events(&trial, 1, &queues[1]);
    check_on_all_queues(plan);
    OK(clfftCopyPlan(&copy, narrow, plan));
    EXPECT(CLFFT_DEVICE_MISMATCH, clfftBakePlan(copy, 1, &queues[1], NULL, NULL));
    destroy(plan);
    destroy(copy);
}

int main(void) {
    OK(setenv("POCL_DEVICES", "pthread pthread", 1));
    open_device();
    for (int i = 0; i < QUEUES; i++) queues[i] = new_queue(context, device, 0);
    RUN(runs_in_flight_do_not_share_scratch);
    RUN(baking_never_waits_for_the_queue);
    RUN(baking_needs_no_queue);
    RUN(queues_share_any_batch);
    RUN(queues_share_real_rows_in_place);
    RUN(a_share_that_does_not_fit_stops_all);
    RUN(devices_of_one_context_share_a_plan);
}
