include(${CMAKE_CURRENT_LIST_DIR}/webkind-targets.cmake)
