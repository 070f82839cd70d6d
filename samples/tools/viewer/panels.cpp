#include "viewer/panels.hpp"

#include <algorithm>

#include "scene/text.hpp"
#include "viewer/widgets.hpp"

namespace throng::samples {
namespace {

constexpr float kLeftWidth = 270, kRightWidth = 310, kBottomHeight = 44;
constexpr double kNoticeSeconds = 5;

template <typename Fill>
void panel(const char* name, const Area& area, const Fill& fill) {
  ImGui::SetNextWindowPos({area.left, area.top});
  ImGui::SetNextWindowSize({area.width, area.height});
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  fill();
  ImGui::End();
}

/// Words on a plate over the scene: at its top if `side` is 0, and at its bottom if it is 1.
void banner(const Area& scene, float side, const std::string& words, Color plate) {
  constexpr float kPadding = 9, kMargin = 20;
  const float wrap = scene.width - 2 * kMargin;
  const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
  const ImVec2 at{scene.left + (scene.width - size.x) / 2,
                  scene.top + kMargin + side * (scene.height - size.y - 2 * kMargin)};
  ImDrawList& out = *ImGui::GetBackgroundDrawList();
  out.AddRectFilled({at.x - kPadding, at.y - kPadding}, {at.x + size.x + kPadding, at.y + size.y + kPadding},
                    packed(plate), 6);
  out.AddText(nullptr, 0, at, packed(kBright), words.c_str(), nullptr, wrap);
}

void metres_slider(const char* format, float& value, float low, float high) {
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderFloat("##metres", &value, low, high, format, ImGuiSliderFlags_NoInput);
}

}  // namespace

Area scene_area(float width, float height) {
  return {kLeftWidth, 0, std::max(1.0F, width - kLeftWidth - kRightWidth),
          std::max(1.0F, height - kBottomHeight)};
}

void Panels::show() {
  const Area scene = view_.camera.area;
  panel("tools", {0, 0, kLeftWidth, scene.height}, [&] {
    show_tools();
    show_chart(session_, view_);
    show_colors();
  });
  panel("inspector", {scene.left + scene.width, 0, kRightWidth, scene.height},
        [&] { show_inspector(session_, view_); });
  panel("time", {0, scene.height, ImGui::GetIO().DisplaySize.x, kBottomHeight}, [&] {
    show_transport();
    show_timeline();
  });
  show_messages();
  if (const std::optional<Area> box = view_.box) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({box->left, box->top},
                                                  {box->left + box->width, box->top + box->height},
                                                  packed(kLive.with_alpha(80)));
  }
}

void Panels::show_tools() {
  heading("A CLICK WILL");
  choose(view_.tool, {"1  Select", "2  Send", "3  Drop obstacle", "4  Make noise"}, 2);
  if (view_.tool == Tool::obstacle) return metres_slider("%.1f m wide", view_.obstacle_width, 0.5F, 12);
  if (view_.tool == Tool::noise) return metres_slider("heard within %.0f m", view_.noise_range, 2, 100);
  ImGui::AlignTextToFramePadding();
  if (view_.tool == Tool::select) return text("Shift and drag to select many.", kQuiet);
  const std::size_t count = session_.selection().size();
  text(count == 0 ? "None selected: everyone goes." : formatted("%zu selected will go.", count), kQuiet);
}

void Panels::show_colors() {
  heading("SHOW");
  ImGui::Checkbox("Level", &view_.shows_level);
  ImGui::SameLine();
  ImGui::Checkbox(session_.simulation().scene().has_level() ? "Navmesh" : "Grid", &view_.shows_navmesh);
  hint("From too far to tell its polygons apart, it shows only without the level.");
  ImGui::SameLine();
  if (ImGui::Button("Fit all", {-1, 0})) view_.show_everything();
  hint("Home");
  ImGui::Checkbox("Density and flow", &view_.shows_congestion);

  heading("COLOUR BY");
  choose(view_.color_by, {"State", "Status", "Speed", "Group", "Tier"}, 3);
  for (const Coloring::Key& key : view_.coloring.legend) {
    if (key.count == 0) continue;
    key_row(key.color, key.label, std::to_string(key.count), ImGui::GetContentRegionAvail().x);
  }
}

void Panels::show_transport() {
  if (lit_button(session_.paused ? "Play###play" : "Pause###play", session_.paused, 64)) {
    session_.paused = !session_.paused;
  }
  hint("Space");
  ImGui::PushButtonRepeat(true);
  ImGui::SameLine();
  if (ImGui::Button("< Back")) session_.skip(-1);
  hint("One tick: Left. One second: Shift+Left");
  ImGui::SameLine();
  if (ImGui::Button("Step >")) session_.skip(1);
  hint("One tick: Right. One second: Shift+Right");
  ImGui::PopButtonRepeat();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(130);
  ImGui::SliderFloat("##speed", &session_.speed, kSlowest, kFastest, "speed %.2fx",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput);
  hint("- and +");
}

void Panels::show_timeline() {
  const History& history = session_.history();
  if (!is_scrubbing_) scrubbed_tick_ = static_cast<int>(session_.tick());
  const std::string label =
      formatted("%.1f s, tick %d", scrubbed_tick_ / session_.simulation().scene().rate, scrubbed_tick_);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-kRightWidth + ImGui::GetStyle().WindowPadding.x);
  ImGui::SliderInt("##time", &scrubbed_tick_, static_cast<int>(session_.first_tick()),
                   static_cast<int>(session_.last_tick()), label.c_str(), ImGuiSliderFlags_NoInput);
  const bool was_scrubbing = std::exchange(is_scrubbing_, ImGui::IsItemActive());
  // A drag shows the images themselves, since the ticks between them have to be simulated.
  if (is_scrubbing_ && !history.empty()) session_.seek(history.before(scrubbed_tick_).tick);
  if (was_scrubbing && !is_scrubbing_) session_.seek(scrubbed_tick_);
  if (ImGui::IsItemHovered()) {
    hint(formatted("Drag to rewind. The images take %zu MB.", history.bytes() >> 20).c_str());
  }
  ImGui::SameLine(0, 12);
  const std::string rate = session_.paused ? "paused" : formatted("%.0f frames/s", ImGui::GetIO().Framerate);
  text(formatted("%u agents, ", session_.world().agent_count()) + rate, kQuiet);
}

void Panels::show_messages() {
  constexpr Color kAlarm{160, 36, 36, 245};
  const Area& scene = view_.camera.area;
  if (!session_.reload_error().empty()) {
    banner(scene, 0, "The old behavior runs on until this is mended:\n" + session_.reload_error(), kAlarm);
  }
  const Session::Notice& notice = session_.notice();
  if (std::exchange(notice_number_, notice.number) != notice.number) notice_time_ = ImGui::GetTime();
  if (notice.number != 0 && ImGui::GetTime() < notice_time_ + kNoticeSeconds) {
    banner(scene, 1, notice.text, notice.is_error ? kAlarm : kWell.with_alpha(230));
  }
}

}  // namespace throng::samples
