// What must come before HIP's own header.
#ifdef __HIP__

//: +MASK1 +MASK2
#pragma push_macro("MASK1")
#pragma push_macro("MASK2")

//: +uint3
// HIP's `threadIdx` and its kin step aside, for ones that also convert to `uint3`.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#include <hip/hip_runtime_api.h>  // Its structs keep their members' names.
#define threadIdx offramp_hip_threadIdx
#define blockIdx offramp_hip_blockIdx
#define blockDim offramp_hip_blockDim
#define gridDim offramp_hip_gridDim
#endif

//: +warpSize
// A warp has 32 lanes here, even where the wavefront has 64. HIP's `warpSize` steps aside under
// another name, and the libraries that need the true width find it in their own namespaces.
#ifdef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define warpSize offramp_warpSize  // Too late to step aside: include this header before HIP's.
#else
#include <hip/hip_runtime_api.h>
#define warpSize offramp_wavefront_size
#include <hip/hip_runtime.h>
#undef warpSize
namespace rocprim { static constexpr auto& warpSize = ::offramp_wavefront_size; }
#endif
static constexpr int warpSize = 32;
#endif
