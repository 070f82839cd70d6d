# Each compiler's flags:
#   THRONG_FLAGS                  every target: warnings, and arithmetic that gives the same bits everywhere
#   THRONG_RUNTIME_FLAGS          code that runs inside an engine: no exceptions and no RTTI
#   THRONG_EXCEPTION_FLAGS        turns exceptions on again
#   THRONG_AVX2_FLAGS             the AVX2 kernels
#   THRONG_AVX512_FLAGS           the AVX-512 kernels
#   THRONG_NO_SLP_VECTORIZE_FLAGS keeps neighbouring scalars apart

if(MSVC)
  # From Visual Studio 2022 on, /fp:precise never fuses a multiply and an add. It also overrides a host's /fp:fast.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC" AND MSVC_VERSION LESS 1930)
    message(FATAL_ERROR "Throng needs Visual Studio 2022 or later")
  endif()
  # Implicit narrowing (4244, 4267) is not a warning with the other compilers either.
  set(THRONG_FLAGS /W3 /wd4244 /wd4267 /utf-8 /bigobj /fp:precise /D_CRT_SECURE_NO_WARNINGS /DNOMINMAX)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(APPEND THRONG_FLAGS /clang:-ffp-contract=off /clang:-fno-math-errno)
    set(THRONG_AVX2_FLAGS /clang:-mavx2 /clang:-O2)
    set(THRONG_AVX512_FLAGS /arch:AVX512 /clang:-O2)
    set(THRONG_NO_SLP_VECTORIZE_FLAGS /clang:-fno-slp-vectorize)
  else()
    # /Zc:inline drops the AVX2 copies of inline functions that were inlined everywhere.
    list(APPEND THRONG_FLAGS /Zc:preprocessor /Zc:inline $<$<COMPILE_LANGUAGE:CXX>:/permissive->)
    set(THRONG_AVX2_FLAGS /arch:AVX2)
    set(THRONG_AVX512_FLAGS /arch:AVX512)
    set(THRONG_NO_SLP_VECTORIZE_FLAGS "")
  endif()
  # The standard library still has try blocks (4530) and noexcept (4577).
  set(THRONG_RUNTIME_FLAGS /EHs-c- /GR- /wd4530 /wd4577)
  # Visual Studio's generator would move a plain /EHs ahead of the flag that it must override.
  set(THRONG_EXCEPTION_FLAGS /EHsc-)
  if(THRONG_WARNINGS_AS_ERRORS)
    list(APPEND THRONG_FLAGS /WX)
  endif()
  return()
endif()

# Contraction would fuse multiply and add on some CPUs only, and so change the bits.
set(THRONG_FLAGS -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
if(NOT Throng_IS_TOP_LEVEL OR CMAKE_CXX_FLAGS MATCHES "fast")
  # A host's -ffast-math would change the bits too, and remove the checks for NaN.
  list(PREPEND THRONG_FLAGS -fno-fast-math)
endif()
if(THRONG_WARNINGS_AS_ERRORS)
  list(APPEND THRONG_FLAGS -Werror)
endif()

set(THRONG_RUNTIME_FLAGS -fno-exceptions -fno-rtti)
if(NOT APPLE AND NOT WIN32)
  list(APPEND THRONG_RUNTIME_FLAGS -fno-semantic-interposition)
endif()
set(THRONG_EXCEPTION_FLAGS -fexceptions)
set(THRONG_NO_SLP_VECTORIZE_FLAGS -fno-tree-slp-vectorize)

# Always optimised: a shared inline function left out of line here could be the copy that the linker keeps for CPUs
# without AVX2. A test checks the objects for such symbols.
set(THRONG_AVX2_FLAGS -mavx2 $<$<NOT:$<CONFIG:Release>>:-O2>)
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC spills 32-byte vectors with aligned moves, but aligns a Windows stack to 16 (GCC bug 54412).
  list(APPEND THRONG_AVX2_FLAGS -Wa,-muse-unaligned-vector-move)
endif()
set(THRONG_AVX512_FLAGS ${THRONG_AVX2_FLAGS} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 warns of its own intrinsics (GCC bug 105593). The other sets compile the same sources with these warnings.
  list(APPEND THRONG_AVX512_FLAGS -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
