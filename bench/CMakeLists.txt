set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
          -DVERSION=${PROJECT_VERSION} -DNVCC=${CMAKE_CUDA_COMPILER_VERSION}
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/version.cmake
  BYPRODUCTS ${version_source} VERBATIM)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_library(cli OBJECT ${cli_sources} ${version_source})
add_dependencies(cli version)
target_link_libraries(cli PUBLIC plots reports)

add_executable(memstrata)
target_link_libraries(memstrata PRIVATE cli)
set_target_properties(memstrata PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
