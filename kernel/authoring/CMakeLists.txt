if(NOT TARGET pugixml::pugixml)
  find_package(pugixml REQUIRED)
endif()

throng_add_library(authoring
  src/catalog.cpp src/compiler.cpp src/entries.cpp src/disassembly.cpp src/node_ports.cpp src/read_xml.cpp src/rehearsal.cpp
  src/script_emitter.cpp src/script_parser.cpp src/text.cpp src/type_inference.cpp src/version3.cpp
  src/write_xml.cpp src/c/c_authoring.cpp)
throng_set_runtime_options(throng_authoring)
target_link_libraries(throng_authoring PRIVATE $<BUILD_INTERFACE:throng_internal>)
target_link_libraries(throng_authoring PUBLIC throng::kernel PRIVATE pugixml::pugixml)
# All of it uses the heap.
target_compile_options(throng_authoring PRIVATE $<$<BOOL:${THRONG_EXCEPTIONS}>:${THRONG_EXCEPTION_FLAGS}>)
