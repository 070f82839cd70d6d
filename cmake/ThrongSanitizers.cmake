# Builds everything with Clang's -fsanitize=${THRONG_SANITIZERS}; see the presets asan, tsan and fuzz.

# vptr needs RTTI, which the libraries are built without.
add_compile_options(-fsanitize=${THRONG_SANITIZERS} -fno-sanitize=vptr,function -fno-omit-frame-pointer)
add_link_options(-fsanitize=${THRONG_SANITIZERS} -fno-sanitize=vptr,function)
