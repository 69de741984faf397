file(GLOB sources CONFIGURE_DEPENDS cuda/*.cu)
# Not an archive: nothing refers to a launcher's object file, so the linker would leave it out.
add_library(kernels OBJECT ${sources})
target_sources(kernels INTERFACE $<TARGET_OBJECTS:kernels>)
target_compile_features(kernels PRIVATE cuda_std_17)
target_compile_options(kernels PRIVATE
  -Wno-deprecated-gpu-targets -Xfatbin=-compress-all -Xcompiler=-Wall,-Wextra
  $<$<BOOL:${MEMSTRATA_WERROR}>:-Werror=all-warnings -Xcompiler=-Werror>)
target_link_libraries(kernels PUBLIC CUDA::cudart_static)
target_link_options(kernels INTERFACE -static-libstdc++ -static-libgcc)
