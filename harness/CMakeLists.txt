# `harness` leaves the list of back ends open: `backends` defines it, or the test double does.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/backend/backends\\.c$")
add_library(harness STATIC ${sources})
target_link_libraries(harness PUBLIC reports ${CMAKE_DL_LIBS})

add_library(backends OBJECT backend/backends.c)
target_link_libraries(backends PUBLIC harness)
if(WITH_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda/*.c)
  target_sources(backends PRIVATE ${cuda_sources})
  target_compile_definitions(backends PRIVATE MEMSTRATA_WITH_CUDA)
  target_link_libraries(backends PUBLIC CUDA::cudart_static INTERFACE kernels)
endif()
