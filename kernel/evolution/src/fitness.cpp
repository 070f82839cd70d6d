#include "fitness.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "checkpoint.hpp"
#include "jobs/float_mode.hpp"

namespace throng::evolution {
namespace {

constexpr std::string_view kMessageMagic = "THRNGMSG";

Status check_scores(const Scores& scores, const Problem& problem, const Behavior& behavior) {
  constexpr double kLargestPart = 1e100;  // Sums and weights must not overflow.
  const char* fault = nullptr;
  if (!(scores.wins >= 0 && scores.wins <= 1)) fault = "`wins` must be from 0 to 1";
  if (!scores.ran.empty() && scores.ran.size() != behavior.node_count())
    fault = "`ran` must cover every node";
  if (scores.parts.size() != problem.objectives.size()) fault = "there must be one part for each objective";
  if (!std::ranges::all_of(scores.parts, [](double part) { return std::abs(part) <= kLargestPart; })) {
    fault = "every part must be finite";
  }
  return fault == nullptr ? Status{} : Status::error(StatusCode::invalid_argument, "evaluate: %s", fault);
}

Result<Scores> try_one(const FitnessEvaluator& evaluator, const Candidate& candidate,
                       std::span<const std::uint64_t> seeds, std::uint32_t level) {
  const FloatMode mode;
  const Result<Behavior> behavior = evaluator.pool.compile(candidate.tree);
  THRONG_TRY(behavior);
  Result<Scores> scores = evaluator.problem.evaluate({*behavior, candidate.attributes, seeds, level});
  if (scores) THRONG_TRY(check_scores(*scores, evaluator.problem, *behavior));
  return scores;
}

void put_result(Writer& out, const Result<Scores>& result) {
  out.put(result.status().code());
  if (!result) return out.put_text(result.status().message());
  put_numbers(out, result->parts);
  out.put(result->wins, static_cast<std::uint32_t>(result->ran.size()));
  out.put_all(std::span(result->ran));
}

Status get_result(Reader& in, std::size_t parts, Scores& scores) {
  if (const auto code = in.get<StatusCode>(); code != StatusCode::ok) {
    return Status::error(code, "%s", std::string(in.get_text()).c_str());
  }
  scores.parts = get_numbers(in, parts);
  scores.wins = in.get<double>();
  scores.ran.resize(in.get_count(1));
  in.get_all(std::span(scores.ran));
  return in.status();
}

/// This process's share is every size()-th member.
std::vector<std::byte> try_share(const FitnessEvaluator& evaluator, std::span<const Member> members,
                                 std::span<const std::uint64_t> seeds, std::uint32_t level) {
  const std::size_t rank = evaluator.cluster.rank(), size = evaluator.cluster.size();
  std::vector<Result<Scores>> results((members.size() + size - 1 - rank) / size, Scores{});
  const std::size_t cores = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const std::size_t threads =
      evaluator.def.threads != 0 ? std::min<std::size_t>(evaluator.def.threads, cores) : cores;
  tbb::task_arena(static_cast<int>(threads)).execute([&] {
    // One task each, because a fight that ends early costs a fraction of one that does not.
    tbb::parallel_for(
        std::size_t{0}, results.size(),
        [&](std::size_t at) {
          results[at] = try_one(evaluator, members[at * size + rank].candidate, seeds, level);
        },
        tbb::simple_partitioner());
  });
  Writer out(kMessageMagic, 1);
  out.section("SCOR");
  for (const Result<Scores>& result : results) put_result(out, result);
  return out.finish();
}

double penalty_of(const Member& member, const SearchDef& def) {
  return def.size_penalty * count_nodes(member.candidate.tree);
}

double weighted_mean(std::span<const double> parts, std::span<const Objective> objectives) {
  double total = 0, weights = 0;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    total += objectives[index].weight * parts[index];
    weights += objectives[index].weight;
  }
  return total / weights;
}

}  // namespace

Status FitnessEvaluator::score(std::span<Member> members, std::span<const std::uint64_t> seeds,
                               std::uint32_t level) const {
  const std::vector<std::vector<std::byte>> shares =
      cluster.exchange(try_share(*this, members, seeds, level));
  std::vector<Reader> readers;
  for (const std::vector<std::byte>& share : shares) {
    const Result<Container> message = Container::open(share, kMessageMagic, 1, "message");
    THRONG_TRY(message);
    readers.push_back(message->section("SCOR"));
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    Member& member = members[index];
    THRONG_TRY(get_result(readers[index % readers.size()], problem.objectives.size(), member.scores));
    member.fitness = level + weighted_mean(member.scores.parts, problem.objectives) - penalty_of(member, def);
  }
  return {};
}

Point FitnessEvaluator::point_of(const Member& member) const {
  const double penalty = penalty_of(member, def);
  Point point;
  for (std::size_t index = 0; index < problem.objectives.size(); ++index) {
    if (problem.objectives[index].weight > 0) point.push_back(member.scores.parts[index] - penalty);
  }
  return point;
}

}  // namespace throng::evolution
