set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
          -DVERSION=${PROJECT_VERSION} -DNVCC=${CMAKE_CUDA_COMPILER_VERSION}
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/version.cmake
  BYPRODUCTS ${version_source} VERBATIM)

# Apart, so that the manual can bring its own main, and the tests their own probes and back end.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "^cli/(main.c|manual/)")
add_library(cli OBJECT ${cli_sources} ${version_source})
add_dependencies(cli version)
target_link_libraries(cli PUBLIC plots harness reports)
add_library(main OBJECT cli/main.c)
target_link_libraries(main PUBLIC reports)

# probes/FAMILY/NAME.c defines FAMILY_NAME_probe. A generated header lists them all.
file(GLOB probe_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} probes/*/*.c)
list(TRANSFORM probe_files REPLACE "^probes/(.+)/(.+)\\.c$" "PROBE(\\1_\\2_probe)\n"
     OUTPUT_VARIABLE probe_lines)
list(JOIN probe_lines "" probe_list)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated}/bench/probes/list.def CONTENT "${probe_list}")

file(GLOB workloads CONFIGURE_DEPENDS workloads/*/*.c)
add_library(probes OBJECT probes/registry.c ${probe_files} ${workloads})
target_include_directories(probes PRIVATE ${generated})
target_link_libraries(probes PUBLIC harness)

add_executable(memstrata)
target_link_libraries(memstrata PRIVATE main cli probes backends)
set_target_properties(memstrata PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(write_manual cli/manual/main.c cli/manual/man_page.c cli/manual/completion.c)
target_link_libraries(write_manual PRIVATE cli probes backends)
set(man_page ${PROJECT_BINARY_DIR}/memstrata.1)
set(completion ${PROJECT_BINARY_DIR}/memstrata.bash)
add_custom_command(OUTPUT ${man_page} ${completion} COMMAND write_manual ${man_page} ${completion}
                   DEPENDS write_manual VERBATIM)
add_custom_target(manual ALL DEPENDS ${man_page} ${completion})
