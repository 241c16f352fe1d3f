// Overloads and default arguments that CUDA's C++ API has.
#ifdef __cplusplus

//: *
template <class F> inline hipError_t cudaFuncSetAttribute(F* kernel, hipFuncAttribute name, int value) { return hipFuncSetAttribute((const void*)kernel, name, value); }
template <class F> inline hipError_t cudaFuncGetAttributes(hipFuncAttributes* out, F* kernel) { return hipFuncGetAttributes(out, (const void*)kernel); }
template <class F> inline hipError_t cudaFuncSetCacheConfig(F* kernel, hipFuncCache_t config) { return hipFuncSetCacheConfig((const void*)kernel, config); }
template <class F> inline hipError_t cudaFuncSetSharedMemConfig(F* kernel, hipSharedMemConfig config) { return hipFuncSetSharedMemConfig((const void*)kernel, config); }
template <class F> inline hipError_t cudaLaunchKernel(F* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, hipStream_t stream = 0) { return hipLaunchKernel((const void*)kernel, grid, block, arguments, shared, stream); }
template <class F> inline hipError_t cudaLaunchCooperativeKernel(F* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, hipStream_t stream = 0) { return hipLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared, stream); }
template <class T> inline hipError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) { return hipHostMalloc((void**)pointer, bytes, flags); }
template <class T> inline hipError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) { return hipHostGetDevicePointer((void**)device, host, flags); }
inline hipError_t cudaEventCreate(hipEvent_t* event, unsigned flags = hipEventDefault) { return hipEventCreateWithFlags(event, flags); }
inline hipError_t cudaGraphInstantiateWithFlags(hipGraphExec_t* out, hipGraph_t graph, unsigned long long flags = 0) { return hipGraphInstantiateWithFlags(out, graph, flags); }
inline hipError_t cudaMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* format, hipExtent extent, unsigned flags = 0) { return hipMalloc3DArray(array, format, extent, flags); }
inline hipError_t cudaMemcpy2DArrayToArray(hipArray_t to, size_t toX, size_t toY, hipArray_const_t from, size_t fromX, size_t fromY, size_t columns, size_t rows, hipMemcpyKind kind = hipMemcpyDeviceToDevice) { return hipMemcpy2DArrayToArray(to, toX, toY, from, fromX, fromY, columns, rows, kind); }
template <class T> inline hipError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0, hipMemcpyKind kind = hipMemcpyHostToDevice, hipStream_t stream = 0) { return hipMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream); }
template <class T> inline hipError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0, hipMemcpyKind kind = hipMemcpyDeviceToHost, hipStream_t stream = 0) { return hipMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, stream); }
inline hipError_t cudaStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id = 0, hipGraph_t* graph = 0, const hipGraphNode_t** last = 0, size_t* count = 0) { return hipStreamGetCaptureInfo_v2(stream, status, id, graph, last, count); }
inline hipError_t cudaSignalExternalSemaphoresAsync(const hipExternalSemaphore_t* all, const hipExternalSemaphoreSignalParams* how, unsigned count, hipStream_t stream = 0) { return hipSignalExternalSemaphoresAsync(all, how, count, stream); }
inline hipError_t cudaWaitExternalSemaphoresAsync(const hipExternalSemaphore_t* all, const hipExternalSemaphoreWaitParams* how, unsigned count, hipStream_t stream = 0) { return hipWaitExternalSemaphoresAsync(all, how, count, stream); }
inline hipError_t cudaLaunchCooperativeKernelMultiDevice(hipLaunchParams* launches, unsigned count, unsigned flags = 0) { return hipLaunchCooperativeKernelMultiDevice(launches, count, flags); }
template <class Copy> inline hipError_t cudaMemcpy3DPeer(const Copy* copy) { return hipMemcpy3DPeer(const_cast<Copy*>(copy)); }
template <class Copy> inline hipError_t cudaMemcpy3DPeerAsync(const Copy* copy, hipStream_t stream = 0) { return hipMemcpy3DPeerAsync(const_cast<Copy*>(copy), stream); }

//: cudaGraphExecUpdate cudaGraphExecUpdateResultInfo
struct cudaGraphExecUpdateResultInfo { hipGraphExecUpdateResult result; hipGraphNode_t errorNode; };
inline hipError_t cudaGraphExecUpdate(hipGraphExec_t old, hipGraph_t graph, hipGraphNode_t* failed, hipGraphExecUpdateResult* result) {
    return hipGraphExecUpdate(old, graph, failed, result);
}
inline hipError_t cudaGraphExecUpdate(hipGraphExec_t old, hipGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
    return hipGraphExecUpdate(old, graph, &info->errorNode, &info->result);
}

//: cudaGraphInstantiate
inline hipError_t cudaGraphInstantiate(hipGraphExec_t* out, hipGraph_t graph, unsigned long long flags = 0) {
    return hipGraphInstantiateWithFlags(out, graph, flags);
}
inline hipError_t cudaGraphInstantiate(hipGraphExec_t* out, hipGraph_t graph, hipGraphNode_t* failed, char* log, size_t size) {
    return hipGraphInstantiate(out, graph, failed, log, size);
}
#endif
