# `harness` leaves gpu.h open: `gpu` implements it here, and the test double does in the tests.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX /harness/backend/)
add_library(harness STATIC ${sources})
target_link_libraries(harness PUBLIC reports ${CMAKE_DL_LIBS})

if(WITH_CUDA)
  add_library(gpu OBJECT backend/cuda/discover.c backend/cuda/gpu.c)
  target_link_libraries(gpu PUBLIC harness kernels)
else()
  add_library(gpu OBJECT backend/without_cuda.c)
  target_link_libraries(gpu PUBLIC harness)
endif()
