// Assertions on Status and Result, and where test files are.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "throng/host.hpp"
#include "throng/status.hpp"

namespace throng::test {

inline const Status& status_of(const Status& status) { return status; }
template <typename T>
const Status& status_of(const Result<T>& result) {
  return result.status();
}

template <typename Outcome>
::testing::AssertionResult succeeds(const Outcome& outcome) {
  if (outcome.ok()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << status_of(outcome).message();
}

/// Whether it failed with `code` and a message that contains `words`.
template <typename Outcome>
::testing::AssertionResult fails(const Outcome& outcome, StatusCode code, const std::string& words = "") {
  const Status& status = status_of(outcome);
  if (status.code() == code && std::string(status.message()).find(words) != std::string::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure()
         << "code " << static_cast<int>(status.code()) << ": " << status.message();
}

/// The value of set-up that must work; stops the test program otherwise.
template <typename T>
T must(Result<T> result) {
  if (!result.ok()) {
    std::fprintf(stderr, "set-up failed: %s\n", result.status().message());
    std::abort();
  }
  return *std::move(result);
}

inline std::vector<Isa> supported_isas() {
  std::vector<Isa> isas;
  for (const Isa isa : {Isa::scalar, Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon}) {
    if (is_supported(isa)) isas.push_back(isa);
  }
  return isas;
}

inline std::string source_path(const std::string& relative) { return THRONG_SOURCE_DIR "/" + relative; }

/// A file among the outside test data, or empty where there is none: the test should then skip.
inline std::string outside_data(const std::string& relative) {
  const char* folder = std::getenv("THRONG_TEST_DATA");
  return folder != nullptr && *folder != '\0' ? folder + ("/" + relative) : "";
}

}  // namespace throng::test

#define EXPECT_OK(outcome) EXPECT_TRUE(::throng::test::succeeds(outcome))
#define ASSERT_OK(outcome) ASSERT_TRUE(::throng::test::succeeds(outcome))
