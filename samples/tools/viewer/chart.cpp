// Time for each phase against the frame budget, and the switches that change it.
#include <algorithm>

#include "scene/text.hpp"
#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace throng::samples {
namespace {

constexpr float kChartHeight = 96;
constexpr std::size_t kAveragedSteps = 30;

std::string milliseconds(float ms) { return formatted("%.*f", ms < 1 ? 3 : ms < 10 ? 2 : 1, ms); }

StepStats recent_mean(const std::deque<StepStats>& timings) {
  StepStats mean;
  const std::size_t count = std::min(timings.size(), kAveragedSteps);
  for (std::size_t age = 1; age <= count; ++age) {
    const StepStats& step = timings[timings.size() - age];
    mean.step_ms += step.step_ms / static_cast<float>(count);
    for (std::size_t phase = 0; phase < kPhaseCount; ++phase) {
      mean.phase_ms[phase] += step.phase_ms[phase] / static_cast<float>(count);
    }
  }
  return mean;
}

/// A stacked bar for each step. The budget's line is left off while it would flatten the bars.
void show_bars(const std::deque<StepStats>& timings, float mean_ms, float budget_ms) {
  const float top_ms =
      mean_ms * 8 > budget_ms ? std::max(mean_ms * 1.6F, budget_ms * 1.25F) : std::max(mean_ms * 2.5F, 0.01F);
  ImDrawList& out = *ImGui::GetWindowDrawList();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 end{at.x + ImGui::GetContentRegionAvail().x, at.y + kChartHeight};
  const auto level_of = [&](float ms) { return end.y - kChartHeight * std::min(ms / top_ms, 1.0F); };
  out.AddRectFilled(at, end, packed(kWell));
  const float width = (end.x - at.x) / kChartSteps;
  float left = end.x - width * static_cast<float>(timings.size());
  for (const StepStats& step : timings) {
    float below = 0;
    for (std::uint32_t phase = 0; phase < kPhaseCount; ++phase) {
      const float above = below + step.phase_ms[phase];
      out.AddRectFilled({left, level_of(above)}, {left + width, level_of(below)},
                        packed(palette_color(phase)));
      below = above;
    }
    left += width;
  }
  if (budget_ms <= top_ms) {
    out.AddLine({at.x, level_of(budget_ms)}, {end.x, level_of(budget_ms)}, packed(kBright), 1.5F);
  }
  const std::string scale = milliseconds(top_ms) + " ms";
  const ImVec2 size = ImGui::CalcTextSize(scale.c_str());
  out.AddRectFilled(at, {at.x + size.x + 8, at.y + size.y + 2}, packed(kWell.with_alpha(220)));
  out.AddText({at.x + 4, at.y}, packed(kQuiet), scale.c_str());
  ImGui::Dummy({end.x - at.x, kChartHeight});
  hint("A bar for each step. The white line is the budget.");
}

void show_phases(const StepStats& mean) {
  constexpr float kGap = 14;
  const float width = (ImGui::GetContentRegionAvail().x - kGap) / 2;
  for (std::uint32_t phase = 0; phase < kPhaseCount; ++phase) {
    if (phase % 2 != 0) ImGui::SameLine(0, kGap);
    key_row(palette_color(phase), name_of(static_cast<Phase>(phase)), milliseconds(mean.phase_ms[phase]),
            width);
  }
}

void show_switches(Session& session, View& view) {
  const float gap = ImGui::GetStyle().ItemSpacing.x, room = ImGui::GetContentRegionAvail().x + gap;
  ImGui::SetNextItemWidth(room / 2 - gap);
  ImGui::SliderFloat("##budget", &view.budget_ms, 0.1F, 100, "budget %.1f ms",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(room / 2 - gap);
  int threads = static_cast<int>(session.threads());
  if (ImGui::SliderInt("##threads", &threads, 1, static_cast<int>(session.most_threads()), "threads: %d",
                       ImGuiSliderFlags_NoInput)) {
    session.set_threads(threads);
  }
  std::vector<Isa> sets{Isa::scalar, Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon};
  std::erase_if(sets, [](Isa isa) { return !is_supported(isa); });
  for (const Isa isa : sets) {
    if (isa != sets.front()) ImGui::SameLine();
    if (lit_button(name_of(isa), session.world().isa() == isa,
                   room / static_cast<float>(sets.size()) - gap)) {
      session.set_isa(isa);
    }
    hint("The instruction set. Each gives the same bits.");
  }
}

}  // namespace

void show_chart(Session& session, View& view) {
  heading("TIME FOR A STEP");
  const StepStats mean = recent_mean(session.timings());
  text(milliseconds(mean.step_ms) +
           formatted(" ms: %.1f%% of the budget", 100 * mean.step_ms / view.budget_ms),
       mean.step_ms <= view.budget_ms ? kGood : kBad);
  show_bars(session.timings(), mean.step_ms, view.budget_ms);
  show_phases(mean);
  show_switches(session, view);
}

}  // namespace throng::samples
