// Cooperative groups with warps of 32 lanes. HIP's own span the wavefront, and lack many members.
#ifdef __HIP__

//: +cooperative_groups
namespace offramp_groups {

class thread_group {
public:
    OFFRAMP_DEVICE unsigned size() const { return count; }
    OFFRAMP_DEVICE unsigned num_threads() const { return count; }
    OFFRAMP_DEVICE unsigned thread_rank() const { return rank; }
    OFFRAMP_DEVICE void sync() const { lanes ? __syncwarp() : __syncthreads(); }
    unsigned lanes, count, rank;  // `lanes` is the group's part of its warp, or 0 for a block.
    OFFRAMP_DEVICE thread_group(unsigned lanes, unsigned count, unsigned rank) : lanes(lanes), count(count), rank(rank) {}
};

struct thread_block : thread_group {
    OFFRAMP_DEVICE thread_block() : thread_group(0, size(), thread_rank()) {}
    static OFFRAMP_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static OFFRAMP_DEVICE unsigned num_threads() { return size(); }
    static OFFRAMP_DEVICE unsigned thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
    static OFFRAMP_DEVICE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static OFFRAMP_DEVICE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static OFFRAMP_DEVICE dim3 group_dim() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static OFFRAMP_DEVICE dim3 dim_threads() { return group_dim(); }
    static OFFRAMP_DEVICE void sync() { __syncthreads(); }
};

struct grid_group {
    using Count = unsigned long long;
    static OFFRAMP_DEVICE Count num_blocks() { return (Count)gridDim.x * gridDim.y * gridDim.z; }
    static OFFRAMP_DEVICE Count block_rank() { return blockIdx.x + gridDim.x * (blockIdx.y + (Count)gridDim.y * blockIdx.z); }
    static OFFRAMP_DEVICE Count size() { return num_blocks() * thread_block::size(); }
    static OFFRAMP_DEVICE Count num_threads() { return size(); }
    static OFFRAMP_DEVICE Count thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static OFFRAMP_DEVICE dim3 block_index() { return thread_block::group_index(); }
    static OFFRAMP_DEVICE dim3 group_dim() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static OFFRAMP_DEVICE dim3 dim_blocks() { return group_dim(); }
    static OFFRAMP_DEVICE dim3 dim_threads() { return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z); }
    static OFFRAMP_DEVICE dim3 thread_index() { return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z); }
    OFFRAMP_DEVICE bool is_valid() const { return cooperative_groups::this_grid().is_valid(); }
    OFFRAMP_DEVICE void sync() const { cooperative_groups::this_grid().sync(); }
};

// Any lanes of one warp. Masks that go in or out have a bit for each rank, not for each lane.
struct coalesced_group : thread_group {
    unsigned group_rank, groups;
    OFFRAMP_DEVICE explicit coalesced_group(unsigned lanes, unsigned group_rank = 0, unsigned groups = 1)
        : thread_group(lanes, __builtin_popcount(lanes), __builtin_popcount(lanes & ((1u << offramp_lane()) - 1))), group_rank(group_rank), groups(groups) {}
    OFFRAMP_DEVICE unsigned meta_group_rank() const { return group_rank; }
    OFFRAMP_DEVICE unsigned meta_group_size() const { return groups; }
    OFFRAMP_DEVICE void sync() const { __syncwarp(); }
    OFFRAMP_DEVICE unsigned lanes_from(unsigned first) const {
        unsigned left = lanes;
        while (first--) left &= left - 1;
        return left;
    }
    OFFRAMP_DEVICE unsigned by_rank(unsigned mask) const {
        unsigned ranks = 0;
        for (unsigned left = lanes, bit = 1; left; left &= left - 1, bit *= 2) ranks |= mask & left & -left ? bit : 0;
        return ranks;
    }
    template <class T> OFFRAMP_DEVICE T shfl(OFFRAMP_UNSET T x, OFFRAMP_UNSET unsigned source) const { return offramp_read_lane(x, __builtin_ctz(lanes_from(source % count))); }
    template <class T> OFFRAMP_DEVICE T shfl_up(OFFRAMP_UNSET T x, OFFRAMP_UNSET unsigned delta) const { return shfl(x, delta > rank ? rank : rank - delta); }
    template <class T> OFFRAMP_DEVICE T shfl_down(OFFRAMP_UNSET T x, OFFRAMP_UNSET unsigned delta) const { return shfl(x, delta >= count - rank ? rank : rank + delta); }
    OFFRAMP_DEVICE int any(int yes) const { return __any_sync(lanes, yes); }
    OFFRAMP_DEVICE int all(int yes) const { return __all_sync(lanes, yes); }
    OFFRAMP_DEVICE unsigned ballot(int yes) const { return by_rank(offramp_vote(yes)); }
    template <class T> OFFRAMP_DEVICE unsigned match_any(T x) const { return by_rank(__match_any_sync(lanes, x)); }
    template <class T> OFFRAMP_DEVICE unsigned match_all(T x, int& same) const { return by_rank(__match_all_sync(lanes, x, &same)); }
};

template <unsigned N, class Parent = void> struct thread_block_tile;
template <unsigned N> struct thread_block_tile<N, void> : coalesced_group {
    static_assert(N && N <= 32 && (N & (N - 1)) == 0, "Tiles of more than one warp have no AMD version here");
    OFFRAMP_DEVICE thread_block_tile(unsigned group_rank, unsigned groups) : coalesced_group(~0u >> (32 - N) << (offramp_lane() & -N), group_rank, groups) {}
    static constexpr __host__ __device__ unsigned size() { return N; }
    static constexpr __host__ __device__ unsigned num_threads() { return N; }
    static OFFRAMP_DEVICE unsigned thread_rank() { return offramp_lane() % N; }
    template <class T> OFFRAMP_DEVICE T shfl(OFFRAMP_UNSET T x, OFFRAMP_UNSET int source) const { return __shfl_sync(lanes, x, source, N); }
    template <class T> OFFRAMP_DEVICE T shfl_up(OFFRAMP_UNSET T x, OFFRAMP_UNSET unsigned delta) const { return __shfl_up_sync(lanes, x, delta, N); }
    template <class T> OFFRAMP_DEVICE T shfl_down(OFFRAMP_UNSET T x, OFFRAMP_UNSET unsigned delta) const { return __shfl_down_sync(lanes, x, delta, N); }
    template <class T> OFFRAMP_DEVICE T shfl_xor(OFFRAMP_UNSET T x, OFFRAMP_UNSET unsigned bits) const { return __shfl_xor_sync(lanes, x, bits, N); }
    OFFRAMP_DEVICE unsigned ballot(int yes) const { return __ballot_sync(lanes, yes) >> (offramp_lane() & -N); }
};
template <unsigned N, class Parent> struct thread_block_tile : thread_block_tile<N> {
    using thread_block_tile<N>::thread_block_tile;
};

OFFRAMP_DEVICE thread_block this_thread_block() { return {}; }
OFFRAMP_DEVICE grid_group this_grid() { return {}; }
OFFRAMP_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
OFFRAMP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(offramp_vote(true)); }
template <class G> OFFRAMP_DEVICE void sync(const G& group) { group.sync(); }
template <class G> OFFRAMP_DEVICE auto thread_rank(const G& group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <class G> OFFRAMP_DEVICE auto group_size(const G& group) -> decltype(group.size()) { return group.size(); }

template <unsigned N, class Parent> OFFRAMP_DEVICE thread_block_tile<N, Parent> tiled_partition(const Parent& parent) {
    return {parent.thread_rank() / N, (parent.size() + N - 1) / N};
}
OFFRAMP_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    if (size > 32) __builtin_trap();  // As CUDA does.
    coalesced_group warp(parent.lanes ? parent.lanes : ~0u);
    unsigned first = warp.rank / size * size;
    return coalesced_group(warp.lanes_from(first) & ~warp.lanes_from(first + size), parent.rank / size, (parent.count + size - 1) / size);
}
}  // namespace offramp_groups
#define cooperative_groups offramp_groups

//: cooperative_groups::labeled_partition cooperative_groups::binary_partition
namespace offramp_groups {
template <class T> OFFRAMP_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, T label) {
    unsigned same = __match_any_sync(parent.lanes, label), first = __builtin_ctz(same);
    unsigned leaders = __ballot_sync(parent.lanes, offramp_lane() == first);
    return coalesced_group(same, __builtin_popcount(leaders & ((1u << first) - 1)), __builtin_popcount(leaders));
}
OFFRAMP_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool yes) {
    unsigned ayes = __ballot_sync(parent.lanes, yes);
    bool whole = ayes == 0 || ayes == parent.lanes;
    return coalesced_group(yes ? ayes : parent.lanes ^ ayes, whole ? 0 : yes, whole ? 1 : 2);
}
}

//: cooperative_groups::reduce cooperative_groups::inclusive_scan cooperative_groups::exclusive_scan cooperative_groups::plus cooperative_groups::less cooperative_groups::greater cooperative_groups::bit_and cooperative_groups::bit_or cooperative_groups::bit_xor
namespace offramp_groups {
template <class T> struct plus { OFFRAMP_DEVICE T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { OFFRAMP_DEVICE T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { OFFRAMP_DEVICE T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct bit_and { OFFRAMP_DEVICE T operator()(T a, T b) const { return a & b; } };
template <class T> struct bit_or { OFFRAMP_DEVICE T operator()(T a, T b) const { return a | b; } };
template <class T> struct bit_xor { OFFRAMP_DEVICE T operator()(T a, T b) const { return a ^ b; } };

template <class G, class T, class F = plus<T>> OFFRAMP_DEVICE auto inclusive_scan(const G& group, T x, F combine = {}) -> decltype(group.shfl(x, 0)) {
    for (unsigned step = 1; step < group.size(); step *= 2) {
        T earlier = group.shfl_up(x, step);
        if (group.thread_rank() >= step) x = combine(x, earlier);
    }
    return x;
}
template <class G, class T, class F = plus<T>> OFFRAMP_DEVICE auto exclusive_scan(const G& group, T x, F combine = {}) -> decltype(group.shfl(x, 0)) {
    T earlier = group.shfl_up(offramp_groups::inclusive_scan(group, x, combine), 1);
    return group.thread_rank() ? earlier : T{};
}
template <class T, class F> OFFRAMP_DEVICE T reduce(const coalesced_group& group, T x, F combine) {
    return group.shfl(offramp_groups::inclusive_scan(group, x, combine), group.size() - 1);
}
template <unsigned N, class P, class T, class F> OFFRAMP_DEVICE auto reduce(const thread_block_tile<N, P>& tile, T x, F combine) -> decltype(combine(x, x)) {
    decltype(combine(x, x)) total = x;
    for (unsigned step = N / 2; step; step /= 2) total = combine(total, tile.shfl_xor(total, step));
    return total;
}
}

//: cooperative_groups::invoke_one cooperative_groups::invoke_one_broadcast
namespace offramp_groups {
template <class G, class F, class... A> OFFRAMP_DEVICE void invoke_one(const G& group, F&& call, A&&... given) {
    if (group.thread_rank() == 0) call(static_cast<A&&>(given)...);
}
template <class G, class F, class... A> OFFRAMP_DEVICE auto invoke_one_broadcast(const G& group, F&& call, A&&... given) {
    typename std::decay<decltype(call(static_cast<A&&>(given)...))>::type result{};
    if (group.thread_rank() == 0) result = call(static_cast<A&&>(given)...);
    return group.shfl(result, 0);
}
}

//: cooperative_groups::memcpy_async cooperative_groups::wait cooperative_groups::wait_prior
namespace offramp_groups {
// Each thread's share is copied at once, so waiting is only a matter of meeting the others.
template <class G, class T> OFFRAMP_DEVICE void memcpy_async(const G& group, T* to, const T* from, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes; i += group.size()) ((char*)to)[i] = ((const char*)from)[i];
}
template <class G, class T> OFFRAMP_DEVICE void memcpy_async(const G& group, T* to, size_t room, const T* from, size_t count) {
    offramp_groups::memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}
template <class G> OFFRAMP_DEVICE void wait(const G& group) { group.sync(); }
template <unsigned, class G> OFFRAMP_DEVICE void wait_prior(const G& group) { group.sync(); }
}
#endif
