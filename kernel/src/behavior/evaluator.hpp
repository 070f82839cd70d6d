#pragma once

#include <optional>

#include "behavior/bits.hpp"
#include "behavior/compare.hpp"
#include "behavior/linked.hpp"

namespace throng {

/// Runs scripts for a group. Tests of entries are SIMD comparisons and operations on bits; the rest is
/// worked out a term at a time for all the agents that reach it.
class Evaluator {
 public:
  /// `numbers` is work space: kGroupSize for each level of Program::term_depth.
  Evaluator(const Core& core, const LinkedProgram& linked, Slot base, double* numbers)
      : core_(core),
        terms_(linked.program.terms.data()),
        entries_(linked.entries.data()),
        base_(base),
        numbers_(numbers) {}

  /// Those of `who` for whom the script is true. It runs for nobody else.
  Bits test(TermIndex script, Bits who) const { return who != 0 ? truth(script, who, numbers_) : 0; }
  /// The script's value by lane, until the next call.
  const double* evaluate(TermIndex script, Bits who) const {
    if (who != 0) value(script, who, numbers_);
    return numbers_;
  }

 private:
  // Both use what follows `out` for their children.
  Bits truth(TermIndex index, Bits who, double* out) const;
  void value(TermIndex index, Bits who, double* out) const;

  Bits compare(TermIndex index, Bits who, double* out) const;
  std::optional<Bits> compare_columns(const Term& left, Relation relation, const Term& right, Bits who) const;
  template <typename Operation>
  void combine(TermIndex index, Bits who, double* out, const Operation& operation) const;
  void components(TermIndex index, Bits who, double* out) const;
  void load(const Term& term, Bits who, double* out) const;
  void store(const Term& term, Bits who, const double* values) const;

  template <typename T>
  T* column(const Term& term) const {
    return static_cast<T*>(entries_[term.entry].data) + base_;
  }

  const Core& core_;
  const Term* terms_;
  const EntryColumn* entries_;
  Slot base_;
  double* numbers_;
};

}  // namespace throng
