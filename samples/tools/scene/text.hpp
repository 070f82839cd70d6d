// Text on its way in from users' files, and out into ours.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/portability.hpp"
#include "throng/status.hpp"

namespace throng::samples {

/// A text file, as decode_text() gives it.
Result<std::string> read_text(const std::string& path);
Status write_text(const std::string& path, std::string_view text);

/// Fails now where writing `path` would fail later, and leaves what is there untouched.
Status check_writable(const std::string& path);
/// The same for each output, which must also be no input and no other output. Empty paths do not count.
Status check_outputs(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

THRONG_PRINTF_FORMAT(1, 2) std::string formatted(const char* format, ...);

/// The candidate that is fewest edits away from `word`; empty if there are no candidates.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

/// One CSV field, which a spreadsheet shows as text and never runs as a formula.
std::string csv_field(std::string_view text);

}  // namespace throng::samples
