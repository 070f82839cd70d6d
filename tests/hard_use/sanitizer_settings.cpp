// Left to itself, the undefined-behaviour sanitizer prints a finding and lets the test pass.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __ubsan_default_options() { return "halt_on_error=1:print_stacktrace=1"; }
