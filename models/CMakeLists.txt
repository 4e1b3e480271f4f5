foreach(tool pack_glossary pack_lexicon pack_sites pack_topic_vectors pack_vectors)
  add_executable(${tool} EXCLUDE_FROM_ALL ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE webkind_internal)
endforeach()

file(GLOB shipped CONFIGURE_DEPENDS *.safetensors)
install(FILES ${shipped} DESTINATION share/webkind/models)
install(DIRECTORY cards DESTINATION share/webkind/models)
