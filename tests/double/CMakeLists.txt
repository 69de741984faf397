# The real command line and harness, with no GPU behind them. Nothing here is installed.
add_library(gpu_double OBJECT gpu.c)
target_link_libraries(gpu_double PUBLIC harness)

add_executable(memstrata_double probes.c)
target_link_libraries(memstrata_double PRIVATE main cli gpu_double)

# Tests put this folder on LD_LIBRARY_PATH, so they never reach a real NVML.
add_library(nvml_double MODULE nvml.c)
set_target_properties(nvml_double PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)
target_compile_options(nvml_double PRIVATE -Wno-missing-prototypes)
