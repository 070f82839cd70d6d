cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES CXX)

find_package(Throng ${REQUEST} REQUIRED)
# A second folder of the host would do this.
find_package(Throng REQUIRED COMPONENTS navmesh)

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE throng::throng)
