// The little of HIP's host API that the tests need. The device that it describes has WIDTH lanes.
#pragma once
enum hipError_t { hipSuccess };
enum hipDeviceAttribute_t { hipDeviceAttributeWarpSize, hipDeviceAttributeMaxThreadsPerBlock };
using hipStream_t = int;
inline int current_device;
inline hipError_t hipGetDevice(int* device) { return *device = current_device, hipSuccess; }
struct hipDeviceProp_t { int warpSize; };
inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* out, int) { return out->warpSize = WIDTH, hipSuccess; }
inline hipError_t hipDeviceGetAttribute(int* out, hipDeviceAttribute_t name, int) {
    return *out = name == hipDeviceAttributeWarpSize ? WIDTH : 1024, hipSuccess;
}
