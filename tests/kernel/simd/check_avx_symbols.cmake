# The linker keeps one copy of each inline function. If that copy came from an AVX2 object and holds AVX
# instructions, the library would crash on older CPUs whichever kernels it chose.
foreach(object IN LISTS OBJECTS)
  execute_process(COMMAND ${NM} --defined-only ${object} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " W [^\n]+" shared "${symbols}")
  list(FILTER shared EXCLUDE REGEX "avx")
  list(TRANSFORM shared REPLACE "^ W " "")
  foreach(symbol IN LISTS shared)
    execute_process(COMMAND ${OBJDUMP} --no-show-raw-insn --disassemble=${symbol} ${object} OUTPUT_VARIABLE code)
    if(code MATCHES ":\tv[a-z]+")
      message(SEND_ERROR "${object} defines the shared function ${symbol} with AVX instructions")
    endif()
  endforeach()
endforeach()
