foreach(tool fold_vectors pack_glossary pack_lexicon pack_sites pack_topic_vectors pack_vectors)
  add_executable(${tool} EXCLUDE_FROM_ALL ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE webkind_internal)
endforeach()

foreach(recipe main_text student)
  file(GLOB sources CONFIGURE_DEPENDS recipes/${recipe}/*.cpp)
  add_executable(train_${recipe} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(train_${recipe} PRIVATE webkind_internal)
endforeach()

file(GLOB shipped CONFIGURE_DEPENDS *.safetensors)
install(FILES ${shipped} DESTINATION share/webkind/models)
install(DIRECTORY cards DESTINATION share/webkind/models)
