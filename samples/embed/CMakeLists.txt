# A project of its own: cmake -S samples/embed -B build/embed -DCMAKE_PREFIX_PATH=<where Throng is installed>
cmake_minimum_required(VERSION 3.22)
project(ThrongEmbed LANGUAGES CXX)

if(NOT TARGET throng::throng)
  find_package(Throng REQUIRED COMPONENTS throng)
endif()
find_package(Threads REQUIRED)

add_executable(embed engine.cpp game.cpp)
if(MSVC)
  target_compile_options(embed PRIVATE /EHs-c- /GR- /wd4530)
else()
  target_compile_options(embed PRIVATE -fno-exceptions -fno-rtti)
endif()
target_link_libraries(embed PRIVATE throng::throng Threads::Threads)
