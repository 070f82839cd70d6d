#include "viewer/widgets.hpp"

#include <unistd.h>

namespace throng::samples {
namespace {

constexpr float kFontSize = 15;

/// Without one of these, Dear ImGui uses its own small font.
void load_font() {
  for (const char* path :
       {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf"}) {
    if (access(path, R_OK) != 0) continue;
    // Latin, Greek and Cyrillic, for the names in users' files.
    static constexpr ImWchar kLetters[] = {0x20, 0x17F, 0x370, 0x4FF, 0};
    ImGui::GetIO().Fonts->AddFontFromFileTTF(path, kFontSize, nullptr, kLetters);
    return;
  }
}

}  // namespace

void set_style() {
  load_font();
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {6, 4};
  style.ItemSpacing = {6, 4};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 10;
  const auto paint = [&](Color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(packed(color));
  };
  paint(kBright, {ImGuiCol_Text});
  paint({27, 30, 38}, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint({46, 51, 64}, {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Separator});
  paint({62, 70, 88}, {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  paint(kAccent, {ImGuiCol_ButtonActive, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

void heading(const char* title) {
  if (ImGui::GetCursorPosY() > ImGui::GetStyle().WindowPadding.y) ImGui::Dummy({0, 6});
  text(title, {120, 170, 245});
  ImGui::Separator();
}

void text(const std::string& words, Color color) {
  ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
  ImGui::TextWrapped("%s", words.c_str());
  ImGui::PopStyleColor();
}

void row(const std::string& name, const std::string& value) {
  constexpr float kSecondColumn = 118;
  text(name, kQuiet);
  if (ImGui::GetItemRectSize().x < ImGui::GetContentRegionAvail().x / 2) ImGui::SameLine();
  if (ImGui::GetCursorPosX() < kSecondColumn) ImGui::SetCursorPosX(kSecondColumn);
  text(value);
}

void key_row(Color color, const std::string& label, const std::string& value, float width) {
  ImDrawList& out = *ImGui::GetWindowDrawList();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetTextLineHeight();
  const float value_left = at.x + width - ImGui::CalcTextSize(value.c_str()).x;
  const ImVec2 dot{at.x + 6, at.y + height / 2};
  out.AddCircleFilled(dot, 6, packed(kQuiet));
  out.AddCircleFilled(dot, 5.5F, packed(color));
  const ImVec4 clip{at.x, at.y, value_left - 2, at.y + height};
  out.AddText(nullptr, 0, {at.x + 17, at.y}, packed(kBright), label.c_str(), nullptr, 0, &clip);
  out.AddText({value_left, at.y}, packed(kQuiet), value.c_str());
  ImGui::Dummy({width, height});
}

void hint(const char* words) {
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", words);
}

bool lit_button(const char* label, bool on, float width) {
  if (on) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(kAccent));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(kAccent));
  }
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(on ? 2 : 0);
  return pressed;
}

}  // namespace throng::samples
