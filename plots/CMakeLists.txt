add_library(plots INTERFACE)
target_link_libraries(plots INTERFACE reports)
