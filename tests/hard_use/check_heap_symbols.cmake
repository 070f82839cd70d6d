# std::bad_alloc must not pass through code without exceptions, which would skip its destructors. The linker keeps
# one copy of each inline function, so even an allocating function that such a file never calls does harm.
foreach(object IN LISTS OBJECTS)
  string(REGEX REPLACE "^.*[.]dir/([.]/)?(.*)[.]o$" "\\2" source ${object})
  set(listed ${HEAP_SOURCES})
  list(FILTER listed INCLUDE REGEX "/${source}$")
  execute_process(COMMAND ${NM} --undefined-only ${object} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  # operator new in the forms that throw, and std::string's allocation.
  if(NOT listed AND symbols MATCHES " _Zn[wa]m(St11align_val_t)?\n|basic_string[^\n]*_M_(create|append|replace|assign)")
    message(SEND_ERROR "${source} uses the heap: list it in throng_use_heap(), and see base/heap_guard.hpp")
  endif()
endforeach()
