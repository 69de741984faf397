# `harness` leaves gpu.h open: `gpu` implements it here, and the test double does in the tests.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX without_cuda)
add_library(harness STATIC ${sources})
target_link_libraries(harness PUBLIC reports ${CMAKE_DL_LIBS})

if(WITH_CUDA)
  add_library(gpu OBJECT cuda/discover.c cuda/gpu.c)
  target_link_libraries(gpu PUBLIC harness kernels)
else()
  add_library(gpu OBJECT without_cuda.c)
  target_link_libraries(gpu PUBLIC harness)
endif()
