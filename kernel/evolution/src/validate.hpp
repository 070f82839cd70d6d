// Refusals of bad settings. Each message starts with the field's name.
#pragma once

#include "throng/evolution.hpp"

namespace throng::evolution {

Status check_range(const Range& range);
Status check_search(const SearchDef& def);
/// All but the start and the genes, which GenePool checks.
Status check_problem(const Problem& problem, const SearchDef& def);
Status check_start(const TreeNode& start, const SearchDef& def);

}  // namespace throng::evolution
