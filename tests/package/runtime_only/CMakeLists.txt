cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES C CXX)

find_package(Throng REQUIRED COMPONENTS runtime shared)

# All of the runtime must link with nothing but the kernel.
add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE -Wl,--whole-archive throng::runtime -Wl,--no-whole-archive)

add_executable(hello_shared hello.c)
target_link_libraries(hello_shared PRIVATE throng::shared)
