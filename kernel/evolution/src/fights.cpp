// The interest of a predator-and-prey game (Yannakakis and Hallam 2007): challenge, variety and spatial
// entropy. Ours is the plain mean of the three, with no weights or exponents to tune.
#include "throng/fights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "jobs/float_mode.hpp"

namespace throng::evolution {
namespace {

/// The C library's differs in its last bit between platforms, and one bit can change a search.
double logarithm(double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 31; odd > 0; odd -= 2) series = series * ratio * ratio + 1.0 / odd;
  return 2 * ratio * series + exponent * std::numbers::ln2;
}

double normalized_entropy(std::span<const std::uint32_t> visits) {
  if (visits.size() < 2) return 0;
  const double total = std::accumulate(visits.begin(), visits.end(), 0.0);
  double entropy = 0;
  for (const std::uint32_t count : visits) {
    if (count != 0 && count != total) entropy -= count / total * logarithm(count / total);
  }
  return entropy / logarithm(static_cast<double>(visits.size()));
}

double kill_time(const Fight& fight) { return fight.victor == Victor::enemy ? fight.time : 1; }

double team_total(const Fight& fight, double Fighter::*figure) {
  double total = 0;
  for (const Fighter& fighter : fight.team) total += fighter.*figure;
  return total;
}

double team_mean(const Fight& fight, double Fighter::*figure) {
  return fight.team.empty() ? 0 : team_total(fight, figure) / static_cast<double>(fight.team.size());
}

double damage_of(const Fight& fight) { return std::min(team_total(fight, &Fighter::damage), 1.0); }

}  // namespace

FightMeasures measure(std::span<const Fight> fights) {
  if (fights.empty()) return {};
  const FloatMode mode;
  const auto mean = [&](const auto& figure) {
    double total = 0;
    for (const Fight& fight : fights) total += figure(fight);
    return total / static_cast<double>(fights.size());
  };
  FightMeasures is;
  is.survival = mean([](const Fight& f) { return team_mean(f, &Fighter::survival) * damage_of(f); });
  is.damage = mean(damage_of);
  is.time_to_kill = mean([](const Fight& f) { return f.victor == Victor::enemy ? 1 - f.time / 2 : 0; });
  is.navigation = mean([](const Fight& f) { return team_mean(f, &Fighter::navigation); });
  is.enemy_wins = mean([](const Fight& f) { return f.victor == Victor::enemy ? 1 : 0; });
  is.player_wins = mean([](const Fight& f) { return f.victor == Victor::player ? 1 : 0; });

  const double usual = mean(kill_time);
  const double longest = kill_time(*std::ranges::max_element(fights, {}, kill_time));
  is.challenge = longest > usual ? 1 - usual / longest : 0;
  is.variety =
      2 * std::sqrt(mean([&](const Fight& f) { return (kill_time(f) - usual) * (kill_time(f) - usual); }));
  is.coverage = mean([](const Fight& f) { return normalized_entropy(f.visits); });
  is.interest = (is.challenge + is.variety + is.coverage) / 3;
  return is;
}

}  // namespace throng::evolution
