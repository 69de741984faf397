set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
          -DVERSION=${PROJECT_VERSION} -DNVCC=${CMAKE_CUDA_COMPILER_VERSION}
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/version.cmake
  BYPRODUCTS ${version_source} VERBATIM)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_library(cli OBJECT ${cli_sources} ${version_source})
add_dependencies(cli version)
target_link_libraries(cli PUBLIC plots harness reports)

file(GLOB_RECURSE probe_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER probe_sources EXCLUDE REGEX "^cli/")
if(NOT WITH_CUDA)
  list(FILTER probe_sources EXCLUDE REGEX "^cuda/")
endif()
add_library(probes OBJECT ${probe_sources})
target_link_libraries(probes PUBLIC gpu)

add_executable(memstrata)
target_link_libraries(memstrata PRIVATE cli probes gpu)
set_target_properties(memstrata PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
