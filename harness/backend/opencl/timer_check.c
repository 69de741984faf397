/* Every time comes from the driver's events, and some drivers give them in the wrong unit, or as 0.
 */
#include "harness/backend/opencl/driver.h"
#include "harness/device/clock.h"
#include "reports/base/units.h"

/* The host's time also holds the launch and the wait, so the event's is a little shorter. */
static const double least_share = 0.8, most_share = 1.05;
/* A launch this long dwarfs the delays of a busy host, and is still safe from a display's watchdog.
 */
static const double long_seconds = 0.2;
enum { FIRST_STEPS = 1 << 17, MOST_STEPS = 1 << 30, AGREEMENTS = 2, LONG_TRIES = 4 };

static const char *const source = "kernel void spin(global uint *word, uint steps) {"
                                  "    uint x = *word;"
                                  "    while (steps--) x = x * x + steps;"
                                  "    *word = x;"
                                  "}";

struct times {
    double event_seconds, host_seconds;
};

static struct times time_spin(struct opencl_gpu *opencl, cl_kernel kernel, uint32_t steps)
{
    const struct cl *cl = &opencl->cl;
    cl->SetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&opencl->checksums);
    cl->SetKernelArg(kernel, 1, sizeof steps, &steps);
    const size_t one = 1;
    cl_event event;
    double start = clock_seconds();
    if (!opencl_check(
            opencl,
            cl->EnqueueNDRangeKernel(opencl->queue, kernel, 1, NULL, &one, &one, 0, NULL, &event),
            "spin"))
        return (struct times){0};
    opencl_check(opencl, cl->Finish(opencl->queue), "clFinish");
    struct times times = {.host_seconds = clock_seconds() - start};
    times.event_seconds = opencl_event_seconds(opencl, event);
    cl->ReleaseEvent(event);
    return times;
}

/* A delay can spoil any launch, so they grow until two agree with the host or long ones have not.
 */
static void compare_times(struct opencl_gpu *opencl, cl_kernel kernel)
{
    uint32_t steps = FIRST_STEPS;
    for (int agreements = 0, long_tries = 0; agreements < AGREEMENTS && !opencl->error[0];) {
        struct times times = time_spin(opencl, kernel, steps);
        double share = times.event_seconds / times.host_seconds;
        bool is_long = times.host_seconds >= long_seconds || steps == MOST_STEPS;
        if (share >= least_share && share <= most_share)
            agreements++;
        else if (is_long && ++long_tries == LONG_TRIES)
            opencl_fail(opencl,
                        "its driver's timer is wrong: it gives %s for a kernel that took %s by the "
                        "host's clock",
                        units_format(times.event_seconds, "s").text,
                        units_format(times.host_seconds, "s").text);
        steps *= is_long ? 1 : 2;
    }
}

bool opencl_check_timer(struct opencl_gpu *opencl)
{
    const struct cl *cl = &opencl->cl;
    cl_int status;
    cl_program program =
        cl->CreateProgramWithSource(opencl->context, 1, &(const char *){source}, NULL, &status);
    if (!opencl_check(opencl, status, "clCreateProgramWithSource"))
        return false;
    status = cl->BuildProgram(program, 1, &opencl->device, "", NULL, NULL);
    cl_kernel kernel = status == CL_SUCCESS ? cl->CreateKernel(program, "spin", &status) : NULL;
    if (opencl_check(opencl, status, "building a kernel")) {
        compare_times(opencl, kernel);
        cl->ReleaseKernel(kernel);
    }
    cl->ReleaseProgram(program);
    return !opencl->error[0];
}
