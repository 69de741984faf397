# The OpenCL kernels travel as text, with the headers that they include.
file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.h opencl/*.cl)
set(rows "")
foreach(text ${texts})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${text})
  file(READ ${PROJECT_SOURCE_DIR}/${text} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND rows "{\"${text}\", (const char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT embedded.c CONTENT "#include \"kernels/opencl/program.h\"
const struct embedded_source embedded_sources[] = {\n${rows}{0}};\n")

# Not archives: nothing refers to a launcher's object file, so the linker would leave it out.
file(GLOB opencl_sources CONFIGURE_DEPENDS opencl/*.c)
add_library(opencl_kernels OBJECT ${opencl_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
target_sources(opencl_kernels INTERFACE $<TARGET_OBJECTS:opencl_kernels>)
if(NOT WITH_CUDA)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS cuda/*.cu)
add_library(kernels OBJECT ${sources})
target_sources(kernels INTERFACE $<TARGET_OBJECTS:kernels>)
target_compile_features(kernels PRIVATE cuda_std_17)
target_compile_options(kernels PRIVATE
  -Wno-deprecated-gpu-targets -Xfatbin=-compress-all -Xcompiler=-Wall,-Wextra
  $<$<BOOL:${MEMSTRATA_WERROR}>:-Werror=all-warnings -Xcompiler=-Werror>)
target_link_libraries(kernels PUBLIC CUDA::cudart_static)
target_link_options(kernels INTERFACE -static-libstdc++ -static-libgcc)

# Newer assemblers advise that multicast is slow on some later GPUs, where its probe is skipped.
include(CheckCompilerFlag)
set(no_multicast_advice -Xptxas=--suppress-async-bulk-multicast-advisory-warning)
check_compiler_flag(CUDA ${no_multicast_advice} PTXAS_ADVISES_ON_MULTICAST)
if(PTXAS_ADVISES_ON_MULTICAST)
  target_compile_options(kernels PRIVATE ${no_multicast_advice})
endif()
