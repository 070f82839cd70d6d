#include "throng/testing/verdict.hpp"

#include <algorithm>
#include <ostream>

namespace throng::testing {

std::string Failure::text() const {
  const std::string who = agent ? "agent " + std::to_string(agent.index) + ", " : "";
  return check + ": " + who + "tick " + std::to_string(tick) + ", seed " + std::to_string(seed) + ": " +
         cause;
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  constexpr std::size_t kMostLines = 20;
  const std::size_t shown = std::min(kMostLines, verdict.failures.size());
  for (std::size_t index = 0; index < shown; ++index) out << verdict.failures[index].text() << '\n';
  if (shown < verdict.failures.size()) out << "and " << verdict.failures.size() - shown << " more\n";
  return out;
}

}  // namespace throng::testing
