// The ranks of the program, and how they end together.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <span>
#include <vector>

#include "common/program.hpp"
#include "exec/ranks.hpp"

namespace kerf::cli {

// A rank may throw anywhere, because the others learn of it at their next step on `ranks()`. A call of the library is
// no such step, so a barrier comes before each.
Ranks& ranks();
const kerf_transport& world();

// Rank 0 prints and writes.
inline bool is_root() { return ranks().own() == 0; }

// As run_program, with one message and the same exit code on all ranks.
Exit run_on_all_ranks(const std::function<Exit()>& body);

// Gives every rank the values of rank 0.
template <class T>
void broadcast(std::vector<T>& values) {
  std::vector<Sum> words(ranks().reduce_one(is_root() ? std::ssize(values) : 0));
  if (is_root()) std::ranges::transform(values, words.begin(), [](T value) { return std::bit_cast<Sum>(value); });
  ranks().reduce(words);
  values.resize(words.size());
  std::ranges::transform(words, values.begin(), [](Sum word) { return std::bit_cast<T>(word); });
}

// Every rank's value.
std::vector<Sum> gather_values(Sum own);

// This rank's run of the labels that rank 0 has.
std::vector<Part> scatter_labels(const Part* all, const Distribution& starts);
// Rank 0 gets the labels of all ranks in their order, a bounded number at a time.
void collect_labels(std::span<const Part> own, const Distribution& starts,
                    const std::function<void(Index first, std::span<const Part> labels)>& take);

}  // namespace kerf::cli
