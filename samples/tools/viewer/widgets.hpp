// The viewer's look, and the small pieces that its panels share.
#pragma once

#include <imgui.h>

#include <initializer_list>
#include <string>

#include "throng/debug_draw.hpp"

namespace throng::samples {

inline constexpr Color kAccent{52, 120, 220};
inline constexpr Color kGood{110, 210, 130};
inline constexpr Color kBad{245, 115, 105};
inline constexpr Color kLive{255, 205, 60};
inline constexpr Color kQuiet{140, 148, 164};
inline constexpr Color kBright{230, 234, 242};
inline constexpr Color kWell{18, 20, 26};

inline ImU32 packed(Color color) { return IM_COL32(color.red, color.green, color.blue, color.alpha); }

void set_style();

void heading(const char* title);
/// Wraps at the panel's edge. It is shown as it is, so it may come from a user's file.
void text(const std::string& words, Color color = kBright);
/// A name, and its value in a second column.
void row(const std::string& name, const std::string& value);
/// A swatch and a label, with a value that ends `width` further right.
void key_row(Color color, const std::string& label, const std::string& value, float width);
/// Explains the last item while the mouse is on it.
void hint(const char* words);
/// A button that is lit while `on`.
bool lit_button(const char* label, bool on, float width);

/// Buttons in rows of `columns`, one for each value of an enumeration.
template <typename Choice>
void choose(Choice& chosen, std::initializer_list<const char*> labels, int columns) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap;
  int index = 0;
  for (const char* label : labels) {
    if (index % columns != 0) ImGui::SameLine();
    const auto choice = static_cast<Choice>(index++);
    if (lit_button(label, chosen == choice, width)) chosen = choice;
  }
}

}  // namespace throng::samples
