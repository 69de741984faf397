find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# Each unit/test_NAME.c is one cmocka program. It runs in the source tree's root.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE plots reports ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# Each cli/test_NAME.py is a pytest file that drives the executable named by $MEMSTRATA.
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${cli_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME cli_${name} COMMAND pytest-3 -q -p no:cacheprovider ${source})
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT
    "MEMSTRATA=$<TARGET_FILE:memstrata>;PYTHONDONTWRITEBYTECODE=1")
endforeach()
