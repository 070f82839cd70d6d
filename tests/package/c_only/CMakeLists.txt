cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES C)

find_package(Throng REQUIRED)

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE throng::throng)
