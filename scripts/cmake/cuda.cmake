# Enables CUDA and sets WITH_CUDA, if there is an nvcc.
find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(WARNING "nvcc was not found: this build can do everything but `memstrata run`.")
  return()
endif()

# Native code for each major architecture from Volta on, and PTX of the newest for later cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE supported
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" supported "${supported}")
  list(SORT supported COMPARE NATURAL)
  set(last_major 6)
  foreach(architecture ${supported})
    math(EXPR major "${architecture} / 10")
    if(major GREATER last_major)
      list(APPEND architectures ${architecture}-real)
      set(last_major ${major})
      set(newest ${architecture})
    endif()
  endforeach()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} ${newest}-virtual CACHE STRING "GPU architectures")
endif()

enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.0)
  message(FATAL_ERROR "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is too old: use CUDA 12 or 13, or pass "
                      "-DMEMSTRATA_CUDA=OFF to build everything but `memstrata run`.")
endif()
find_package(CUDAToolkit REQUIRED)
set(WITH_CUDA ON)
