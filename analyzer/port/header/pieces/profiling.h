// Annotations for the profiler. ROC-TX has only text, so names become marks and colours are lost.
#if 1

//: offramp_mark_name
static inline void offramp_mark_name(const char* kind, size_t handle, const char* name) {
    char text[256];
    snprintf(text, sizeof text, "%s %#zx is %s", kind, handle, name);
    roctxMarkA(text);
}

//: *
#define nvtxNameCudaStreamA(stream, name) offramp_mark_name("stream", (size_t)(stream), name)
#define nvtxNameCudaEventA(event, name) offramp_mark_name("event", (size_t)(event), name)
#define nvtxNameCudaDeviceA(device, name) offramp_mark_name("device", (size_t)(device), name)
#define nvtxNameOsThreadA(thread, name) offramp_mark_name("thread", (size_t)(thread), name)

//: nvtxEventAttributes_t NVTX_VERSION NVTX_EVENT_ATTRIB_STRUCT_SIZE NVTX_COLOR_ARGB NVTX_MESSAGE_TYPE_ASCII
typedef struct {
    unsigned short version, size;
    unsigned category;
    int colorType;
    unsigned color;
    int messageType;
    union { const char* ascii; } message;
} nvtxEventAttributes_t;
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE sizeof(nvtxEventAttributes_t)
#define NVTX_COLOR_ARGB 1
#define NVTX_MESSAGE_TYPE_ASCII 1

//: *
static inline int nvtxRangePushEx(const nvtxEventAttributes_t* event) { return roctxRangePushA(event->message.ascii); }
static inline roctx_range_id_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) { return roctxRangeStartA(event->message.ascii); }
static inline void nvtxMarkEx(const nvtxEventAttributes_t* event) { roctxMarkA(event->message.ascii); }

//: nvtx3::scoped_range NVTX3_FUNC_RANGE
#ifdef __cplusplus
#include <string>
namespace nvtx3 {
struct scoped_range {
    template <class Text> explicit scoped_range(const Text& text) { roctxRangePushA(std::string(text).c_str()); }
    scoped_range(const scoped_range&) = delete;
    ~scoped_range() { roctxRangePop(); }
};
}
#define NVTX3_FUNC_RANGE() const ::nvtx3::scoped_range offramp_function_range(__func__)
#endif
#endif
