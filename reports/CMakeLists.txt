file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(reports STATIC ${sources})
target_include_directories(reports SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(reports PUBLIC ${JANSSON_LIBRARY} m Threads::Threads)
