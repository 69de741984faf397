# Enables CUDA and sets WITH_CUDA, if there is an nvcc.
find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(WARNING "nvcc was not found: this build measures only through OpenCL.")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE gpu_code
                  COMMAND_ERROR_IS_FATAL ANY)
  default_cuda_architectures(architectures "${gpu_code}" "${CMAKE_SYSTEM_PROCESSOR}")
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures")
endif()

enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.0)
  message(FATAL_ERROR "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is too old: use CUDA 12 or 13, or pass "
                      "-DMEMSTRATA_CUDA=OFF to measure only through OpenCL.")
endif()
find_package(CUDAToolkit REQUIRED)
set(WITH_CUDA ON)
