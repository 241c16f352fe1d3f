// Thrust's CUDA back end is rocThrust's HIP back end.
#ifdef __HIP__

//: +thrust::cuda +thrust::system::cuda +thrust::cuda_cub
#include <thrust/system/hip/execution_policy.h>
namespace thrust { namespace cuda = hip; namespace cuda_cub = hip_rocprim; }
THRUST_NAMESPACE_BEGIN
namespace system { namespace cuda = hip; }
THRUST_NAMESPACE_END

//: +thrust::cuda_category +thrust::system::cuda_category
#define cuda_category hip_category

//: +thrust::sequence
#include <thrust/sequence.h>  // NVIDIA's Thrust includes it unasked.

//: +thrust::tabulate
#include <thrust/tabulate.h>  // NVIDIA's Thrust includes it unasked.

//: +thrust::device_malloc +thrust::device_free
#include <thrust/device_free.h>  // nvcc does not miss these in a template that nothing uses.
#include <thrust/device_malloc.h>

//: +thrust::zip_function +thrust::make_zip_function
#include <thrust/zip_function.h>  // NVIDIA's Thrust includes it unasked.

//: +thrust::constant_iterator +thrust::make_constant_iterator
#include <thrust/iterator/constant_iterator.h>  // NVIDIA's Thrust includes it unasked.

//: +thrust::discard_iterator +thrust::make_discard_iterator
#include <thrust/iterator/discard_iterator.h>  // NVIDIA's Thrust includes it unasked.
#endif
