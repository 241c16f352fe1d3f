// Runs device code on a CPU, as wavefronts of WIDTH lanes. Each lane is a coroutine that stops at
// every operation across lanes. Those that stopped on the same kind of operation are the active ones.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#include <ucontext.h>

#include <functional>

#include "hip_runtime_api.h"

#define __host__
#define __device__
#define __shared__
struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
struct char4 { signed char x, y, z, w; };
struct uchar4 { unsigned char x, y, z, w; };
struct short2 { short x, y; };
struct ushort2 { unsigned short x, y; };
constexpr int warpSize = WIDTH;
inline dim3 threadIdx(0, 0, 0), blockIdx(0, 0, 0), blockDim(128), gridDim;

namespace simulator {
enum State { finished, permuting, voting, at_barrier };
struct Lane {
    ucontext_t context;
    State state;
    long long given, source, taken;
    char stack[1 << 16];
};
inline Lane lanes[WIDTH];
inline ucontext_t scheduler;
inline std::function<void()> kernel;

inline long long meet(State state, long long given = 0, long long source = 0) {
    Lane& lane = lanes[threadIdx.x % WIDTH];
    lane.state = state, lane.given = given, lane.source = source;
    swapcontext(&lane.context, &scheduler);
    return lane.taken;
}

inline void run_wavefront(unsigned first) {
    auto resume = [=](int i) {
        threadIdx.x = first + i, lanes[i].state = finished;
        swapcontext(&scheduler, &lanes[i].context);
    };
    for (int i = 0; i < WIDTH; i++) {
        getcontext(&lanes[i].context);
        lanes[i].context.uc_stack = {lanes[i].stack, 0, sizeof lanes[i].stack};
        lanes[i].context.uc_link = &scheduler;
        makecontext(&lanes[i].context, [] { kernel(); }, 0);
        resume(i);
    }
    for (;;) {
        // Loops of permutes end before the next vote, as lanes that diverge rejoin on a GPU.
        State next = finished;
        for (Lane& lane : lanes)
            if (lane.state != finished && (next == finished || lane.state < next)) next = lane.state;
        if (next == finished) return;
        unsigned long long active = 0, ayes = 0;
        for (int i = 0; i < WIDTH; i++)
            if (lanes[i].state == next) active |= 1ull << i, ayes |= (unsigned long long)!!lanes[i].given << i;
        for (Lane& lane : lanes)
            lane.taken = next == voting ? ayes : active >> lane.source & 1 ? lanes[lane.source].given : 0;
        for (int i = 0; i < WIDTH; i++)
            if (active >> i & 1) resume(i);
    }
}

inline void launch(std::function<void()> body) {
    kernel = body;
    for (unsigned first = 0; first < blockDim.x; first += WIDTH) run_wavefront(first);
}
}  // namespace simulator

inline unsigned __lane_id() { return threadIdx.x % WIDTH; }
inline unsigned long long __builtin_amdgcn_ballot_w64(bool yes) { return simulator::meet(simulator::voting, yes); }
inline int __builtin_amdgcn_ds_bpermute(int byte, int word) { return simulator::meet(simulator::permuting, word, byte / 4 % WIDTH); }
inline void __builtin_amdgcn_wave_barrier() { simulator::meet(simulator::at_barrier); }
inline void __builtin_amdgcn_fence(int, const char*) {}
#define __builtin_fmaf16(a, b, c) (_Float16)((long double)(a) * (b) + (c))
void __syncthreads();
#endif
