#include <gtest/gtest.h>

#include "throng/authoring.h"
#include "throng/import.h"
#include "throng/kernel.h"
#include "throng/nav_chunk.h"

namespace {

struct Pin {
  const char* name;
  size_t actual, pinned;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STRUCT(Struct, size) {"the size of " #Struct, sizeof(Struct), size},
#define FIELD(Struct, field, offset, size)                                \
  {"the offset of " #Struct "." #field, offsetof(Struct, field), offset}, \
      {"the size of " #Struct "." #field, sizeof(Struct::field), size},
#define CONSTANT(name, value) {#name, name, value},
// NOLINTEND(bugprone-macro-parentheses)

constexpr Pin kPins[] = {
#include "tests/portable/layout.inc"
};

TEST(CLayout, EveryFieldAndConstantIsAsPinned) {
  for (const Pin& pin : kPins) EXPECT_EQ(pin.actual, pin.pinned) << pin.name;
}

TEST(CLayout, TheLibraryHasTheVersionOfItsHeader) {
  EXPECT_EQ(throng_version(), std::to_string(THRONG_VERSION_MAJOR) + "." +
                                  std::to_string(THRONG_VERSION_MINOR) + "." +
                                  std::to_string(THRONG_VERSION_PATCH));
}

}  // namespace
