// This GPU has no textures. HIP refuses any mention of these, even in a function that nothing calls.
// Here only a call that a kernel can reach is an error, so other users of a shared header build.
#if defined(__HIP__) && defined(__HIP_NO_IMAGE_SUPPORT)

//: *
#define OFFRAMP_NO_TEXTURES template <class T = void, class... Any> __device__ __attribute__((error("this GPU has no textures or surfaces")))
OFFRAMP_NO_TEXTURES T tex1D(Any...);
OFFRAMP_NO_TEXTURES T tex1Dfetch(Any...);
OFFRAMP_NO_TEXTURES T tex1DGrad(Any...);
OFFRAMP_NO_TEXTURES T tex1DLayered(Any...);
OFFRAMP_NO_TEXTURES T tex1DLayeredGrad(Any...);
OFFRAMP_NO_TEXTURES T tex1DLayeredLod(Any...);
OFFRAMP_NO_TEXTURES T tex1DLod(Any...);
OFFRAMP_NO_TEXTURES T tex2D(Any...);
OFFRAMP_NO_TEXTURES T tex2Dgather(Any...);
OFFRAMP_NO_TEXTURES T tex2DGrad(Any...);
OFFRAMP_NO_TEXTURES T tex2DLayered(Any...);
OFFRAMP_NO_TEXTURES T tex2DLayeredGrad(Any...);
OFFRAMP_NO_TEXTURES T tex2DLayeredLod(Any...);
OFFRAMP_NO_TEXTURES T tex2DLod(Any...);
OFFRAMP_NO_TEXTURES T tex3D(Any...);
OFFRAMP_NO_TEXTURES T tex3DGrad(Any...);
OFFRAMP_NO_TEXTURES T tex3DLod(Any...);
OFFRAMP_NO_TEXTURES T texCubemap(Any...);
OFFRAMP_NO_TEXTURES T texCubemapGrad(Any...);
OFFRAMP_NO_TEXTURES T texCubemapLayered(Any...);
OFFRAMP_NO_TEXTURES T texCubemapLayeredGrad(Any...);
OFFRAMP_NO_TEXTURES T texCubemapLayeredLod(Any...);
OFFRAMP_NO_TEXTURES T texCubemapLod(Any...);
OFFRAMP_NO_TEXTURES T surf1Dread(Any...);
OFFRAMP_NO_TEXTURES T surf1Dwrite(Any...);
OFFRAMP_NO_TEXTURES T surf1DLayeredread(Any...);
OFFRAMP_NO_TEXTURES T surf1DLayeredwrite(Any...);
OFFRAMP_NO_TEXTURES T surf2Dread(Any...);
OFFRAMP_NO_TEXTURES T surf2Dwrite(Any...);
OFFRAMP_NO_TEXTURES T surf2DLayeredread(Any...);
OFFRAMP_NO_TEXTURES T surf2DLayeredwrite(Any...);
OFFRAMP_NO_TEXTURES T surf3Dread(Any...);
OFFRAMP_NO_TEXTURES T surf3Dwrite(Any...);
OFFRAMP_NO_TEXTURES T surfCubemapread(Any...);
OFFRAMP_NO_TEXTURES T surfCubemapwrite(Any...);
OFFRAMP_NO_TEXTURES T surfCubemapLayeredread(Any...);
OFFRAMP_NO_TEXTURES T surfCubemapLayeredwrite(Any...);
#endif
