cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES CXX)

find_package(Throng REQUIRED COMPONENTS kernel)

# All of the kernel must link into a plug-in, with nothing but the C++ runtime.
file(WRITE ${PROJECT_BINARY_DIR}/plugin.cpp "#include <throng/world.hpp>\n")
add_library(plugin SHARED ${PROJECT_BINARY_DIR}/plugin.cpp)
target_link_libraries(plugin PRIVATE -Wl,--no-undefined,--whole-archive throng::kernel -Wl,--no-whole-archive)
