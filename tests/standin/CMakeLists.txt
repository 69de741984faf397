# Tests put this folder on LD_LIBRARY_PATH, where the library takes the OpenCL loader's place.
add_library(opencl_standin MODULE driver.c model.c)
set_target_properties(opencl_standin PROPERTIES OUTPUT_NAME OpenCL SUFFIX .so.1)
target_link_libraries(opencl_standin PRIVATE ${CMAKE_DL_LIBS})

# The host stands in for tensor cores, and for the link to a GPU.
foreach(name test_products test_link)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE probes backends plots harness ${CMOCKA_LIBRARY})
    add_test(NAME ${name} COMMAND ${name})
endforeach()
