cmake_minimum_required(VERSION 3.22)
project(memstrata VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Measures a GPU's whole memory hierarchy")

option(MEMSTRATA_CUDA "Build the kernels if nvcc is found" ON)
option(MEMSTRATA_TESTS "Build the tests, which need cmocka" OFF)
option(MEMSTRATA_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE)
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
             -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers
             $<$<BOOL:${MEMSTRATA_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

include(scripts/cmake/jansson.cmake)
find_package(Threads REQUIRED)

if(MEMSTRATA_CUDA)
  include(scripts/cmake/cuda.cmake)
endif()
add_subdirectory(kernels)
add_subdirectory(reports)
add_subdirectory(plots)
add_subdirectory(harness)
add_subdirectory(bench)
include(scripts/cmake/install.cmake)

if(MEMSTRATA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
