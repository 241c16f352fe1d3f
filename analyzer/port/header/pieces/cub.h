// CUB's namespace. hipCUB's warps default to the whole wavefront, so those are given 32 lanes.
#ifdef __HIP__

//: +cub
namespace cub { using namespace hipcub; }

//: *
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_WARP_THREADS(architecture) 32
#define CUB_LOG_WARP_THREADS(architecture) 5
#define CUB_VERSION 200000  // The API that hipCUB offers.
#define CUB_RUNTIME_FUNCTION __host__
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))
#define CUB_ROUND_DOWN_NEAREST(x, y) (CUB_QUOTIENT_FLOOR(x, y) * (y))
#define CubDebug(call) HipcubDebug(call)
#define CubDebugExit(call) do { if (HipcubDebug(call)) exit(1); } while (0)

//: +thrust::plus +thrust::multiplies +thrust::maximum +thrust::minimum +thrust::less +thrust::greater +thrust::equal_to
#include <thrust/functional.h>  // NVIDIA's CUB includes it unasked.

//: cub::WarpReduce +WarpReduce
namespace cub { template <class T, int lanes = 32, int = 0> using offramp_WarpReduce = WarpReduce<T, lanes>; }
#define WarpReduce offramp_WarpReduce

//: cub::WarpScan +WarpScan
namespace cub { template <class T, int lanes = 32, int = 0> using offramp_WarpScan = WarpScan<T, lanes>; }
#define WarpScan offramp_WarpScan

//: cub::WarpLoad +WarpLoad
namespace cub { template <class T, int items, WarpLoadAlgorithm how = WARP_LOAD_DIRECT, int lanes = 32, int = 0> using offramp_WarpLoad = WarpLoad<T, items, how, lanes>; }
#define WarpLoad offramp_WarpLoad

//: cub::WarpStore +WarpStore
namespace cub { template <class T, int items, WarpStoreAlgorithm how = WARP_STORE_DIRECT, int lanes = 32, int = 0> using offramp_WarpStore = WarpStore<T, items, how, lanes>; }
#define WarpStore offramp_WarpStore

//: cub::WarpExchange +WarpExchange
namespace cub { template <class T, int items, int lanes = 32, int = 0> using offramp_WarpExchange = WarpExchange<T, items, lanes>; }
#define WarpExchange offramp_WarpExchange

//: cub::WarpMergeSort +WarpMergeSort
namespace cub { template <class Key, int items, int lanes = 32, class Value = NullType, int = 0> using offramp_WarpMergeSort = WarpMergeSort<Key, items, lanes, Value>; }
#define WarpMergeSort offramp_WarpMergeSort

//: +cub::BLOCK_LOAD_WARP_TRANSPOSE
// Transposing by warps takes whole wavefronts. Transposing by block gives the same items.
namespace cub { template <class T, int x, int items, BlockLoadAlgorithm how = BLOCK_LOAD_DIRECT, int y = 1, int z = 1, int = 0> using offramp_BlockLoad = BlockLoad<T, x, items, how == BLOCK_LOAD_WARP_TRANSPOSE && x * y * z % 64 ? BLOCK_LOAD_TRANSPOSE : how, y, z>; }
#define BlockLoad offramp_BlockLoad

//: +cub::BLOCK_STORE_WARP_TRANSPOSE
// Transposing by warps takes whole wavefronts. Transposing by block gives the same items.
namespace cub { template <class T, int x, int items, BlockStoreAlgorithm how = BLOCK_STORE_DIRECT, int y = 1, int z = 1, int = 0> using offramp_BlockStore = BlockStore<T, x, items, how == BLOCK_STORE_WARP_TRANSPOSE && x * y * z % 64 ? BLOCK_STORE_TRANSPOSE : how, y, z>; }
#define BlockStore offramp_BlockStore

//: +cub::ThreadLoad
// hipCUB's own takes no pointer to const.
namespace cub {
using hipcub::ThreadLoad;
template <CacheLoadModifier how, class T> OFFRAMP_OVER_HIP OFFRAMP_DEVICE T ThreadLoad(const T* from) { return hipcub::ThreadLoad<how>(const_cast<T*>(from)); }
}

//: cub::LaneId +LaneId
namespace cub { OFFRAMP_DEVICE unsigned offramp_LaneId() { return offramp_lane(); } }
#define LaneId offramp_LaneId

//: cub::WarpId +WarpId
namespace cub { OFFRAMP_DEVICE unsigned offramp_WarpId() { return offramp_ptx_warpid(); } }
#define WarpId offramp_WarpId

//: cub::LaneMaskLt +LaneMaskLt
namespace cub { OFFRAMP_DEVICE unsigned offramp_LaneMaskLt() { return offramp_ptx_lanemask_lt(); } }
#define LaneMaskLt offramp_LaneMaskLt

//: cub::LaneMaskLe +LaneMaskLe
namespace cub { OFFRAMP_DEVICE unsigned offramp_LaneMaskLe() { return offramp_ptx_lanemask_le(); } }
#define LaneMaskLe offramp_LaneMaskLe

//: cub::LaneMaskGt +LaneMaskGt
namespace cub { OFFRAMP_DEVICE unsigned offramp_LaneMaskGt() { return offramp_ptx_lanemask_gt(); } }
#define LaneMaskGt offramp_LaneMaskGt

//: cub::LaneMaskGe +LaneMaskGe
namespace cub { OFFRAMP_DEVICE unsigned offramp_LaneMaskGe() { return offramp_ptx_lanemask_ge(); } }
#define LaneMaskGe offramp_LaneMaskGe

//: cub::WARP_SYNC
namespace cub { OFFRAMP_DEVICE void WARP_SYNC(unsigned mask) { return __syncwarp(mask); } }

//: cub::WARP_ANY
namespace cub { OFFRAMP_DEVICE int WARP_ANY(int yes, unsigned mask) { return __any_sync(mask, yes); } }

//: cub::WARP_ALL
namespace cub { OFFRAMP_DEVICE int WARP_ALL(int yes, unsigned mask) { return __all_sync(mask, yes); } }

//: cub::WARP_BALLOT
namespace cub { OFFRAMP_DEVICE int WARP_BALLOT(int yes, unsigned mask) { return __ballot_sync(mask, yes); } }
#endif
