# The program carries an abridged copy of each recorded run in reference/.
add_executable(embed_references reference/embed.c)
target_include_directories(embed_references SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(embed_references PRIVATE ${JANSSON_LIBRARY} m)
file(GLOB references CONFIGURE_DEPENDS reference/*.json)
set(built_in ${CMAKE_CURRENT_BINARY_DIR}/built_in.c)
add_custom_command(OUTPUT ${built_in} COMMAND embed_references ${built_in} ${references}
                   DEPENDS embed_references ${references} VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources reference/embed.c)
add_library(reports STATIC ${sources} ${built_in})
target_include_directories(reports SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(reports PUBLIC ${JANSSON_LIBRARY} m Threads::Threads)
