// NVRTC takes lists of strings that it cannot change, and some releases of hipRTC do not.
#if 1

//: *
static inline hiprtcResult nvrtcCompileProgram(hiprtcProgram program, int count, const char* const* options) { return hiprtcCompileProgram(program, count, (const char**)options); }
static inline hiprtcResult nvrtcCreateProgram(hiprtcProgram* program, const char* source, const char* name, int count, const char* const* headers, const char* const* names) { return hiprtcCreateProgram(program, source, name, count, (const char**)headers, (const char**)names); }
#endif
