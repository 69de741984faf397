# Finds jansson: static where the system has it, so that the executable can be copied to an offline node.
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson NAMES_PER_DIR REQUIRED)

set(least_jansson 2.13) # for json_object_update_new
file(STRINGS ${JANSSON_INCLUDE_DIR}/jansson.h jansson_version REGEX "define +JANSSON_VERSION ")
string(REGEX MATCH "[0-9][0-9.]*" jansson_version "${jansson_version}")
if(NOT jansson_version VERSION_GREATER_EQUAL least_jansson)
  set(found "jansson ${jansson_version} in ${JANSSON_INCLUDE_DIR}")
  # So that the next attempt searches again.
  unset(JANSSON_INCLUDE_DIR CACHE)
  unset(JANSSON_LIBRARY CACHE)
  message(FATAL_ERROR "${found} is too old: update it to ${least_jansson} or later, or install a "
                      "newer one elsewhere and pass -DCMAKE_PREFIX_PATH=ITS_PREFIX.")
endif()
