// The search for a partition that meets a whole request: a first partition from the multilevel engine, and then a list
// of passes over the best one so far. One rule accepts what a pass offers, and all passes draw on one budget of work.
#pragma once

#include <optional>
#include <span>

#include "drivers/kway.hpp"
#include "drivers/request_score.hpp"
#include "refine/pack/packer.hpp"

namespace kerf::KERF_FLAVOUR {

// What a search is about. With the volume objective, `graph` is that of `proxy`; otherwise `proxy` is null.
struct Instance {
  Graph graph;
  GraphTraits traits;
  const VolumeProxy* proxy = nullptr;
  VertexInputs inputs;
};

struct Candidate {
  Buffer<Part> labels;
  Measures measures;
  RequestScore score;
};

class Search {
 public:
  Search(Executor& exec, const Instance& instance, const Request& request, WorkBudget& budget);

  // With `funds_itself` it first fills the budget, in proportion to a plain run.
  Statistics run(Span<Part> labels, bool funds_itself = true);

 private:
  struct Pass {
    const char* name;
    bool (Search::*is_due)() const;
    void (Search::*run)();
    int claim;  // The passes that are due share the budget in these proportions, and hand on what they leave.
  };
  static std::span<const Pass> passes();

  // In search.cpp.
  void set_terms(Request terms);
  void fund();
  void run_passes();
  void run_passes_on_copy();
  [[nodiscard]] Candidate judge(Buffer<Part> labels);
  [[nodiscard]] Buffer<Part> labels_of(const Candidate& candidate) const {
    return clone(exec_, candidate.labels.span());
  }
  // The rule of acceptance. Returns whether the rival has become the best.
  bool offer(Candidate rival);
  // The engine's work, charged to the budget.
  Buffer<Part> refine(Buffer<Part> labels, std::vector<Refiner> refiners);
  void charge_engine() { budget_.charge(engine_.take_work(cycle_work_)); }
  Buffer<Part> charged(Population made);
  Buffer<Part> refine_cut(Buffer<Part> labels) { return charged(engine_.refine({1, std::move(labels)})); }
  Buffer<Part> v_cycle(Span<const Part> labels, const LevelPlans& plans = {}) {
    return charged(engine_.v_cycle(labels, {}, plans));
  }
  // A V-cycle in which `separation_on` a level is the only refiner.
  Buffer<Part> diffuse(Span<const Part> labels, const std::function<Separation(const Graph& level)>& separation_on);
  // Runs `body` with further vertices fixed.
  void with_fixed(Span<const Part> fixed, const std::function<void()>& body);
  // What that many of the engine's cycles from scratch count for.
  [[nodiscard]] Index cycles(double count) const {
    return static_cast<Index>(count * engine_.settings().cycle_share() * static_cast<double>(cycle_work_));
  }
  [[nodiscard]] bool wants_volume() const { return instance_.proxy != nullptr; }
  void lower_volume();
  std::uint32_t next_seed() { return derive(seed_, seeds_used_++); }

  // In repartitioning.cpp.
  void begin_from_start();
  Candidate fresh_rival(Preset preset);
  void defend_start();

  // In packing.cpp.
  [[nodiscard]] bool misses_weights() const;
  [[nodiscard]] bool has_heavy_vertices() const;
  [[nodiscard]] bool has_fragments_among_heavy_vertices() const;
  [[nodiscard]] bool needs_packing() const { return misses_weights() || has_fragments_among_heavy_vertices(); }
  void meet_weights();
  void pack(const Packer& packer);
  void fill_to_default_floor(const Packer& packer);
  Candidate exchange(const Packer& packer, const Candidate& candidate, bool with_floors, double share = 0.5);

  // In fragments.cpp.
  [[nodiscard]] bool prefers_whole_parts() const;
  [[nodiscard]] bool has_fragments() const;
  void repair_fragments();
  void take_back_fragments();
  void connect();
  // These two take that share of the budget.
  [[nodiscard]] Shifting shifting(float share);
  void offer_joined(Buffer<Part> labels, float share);
  void offer_balanced(Candidate candidate);
  [[nodiscard]] LevelPlans connected_levels();
  void offer_fresh_cycle(bool links_fixed);
  // Returns whether no partition has fewer pieces than the best one then has.
  bool split_components_apart();

  // In few_neighbours.cpp.
  [[nodiscard]] bool has_busy_part() const { return terms_.few_neighbours && best_.score.most_neighbours > 2; }
  void lower_neighbours();
  Buffer<Part> without_new_links(Buffer<Part> labels);

  Executor& exec_;
  Instance instance_;
  const Request& request_;
  Request terms_;  // What candidates are judged by: the request, with bounds widened where they are out of reach.
  KwayDriver engine_;
  WorkBudget& budget_;
  Index cycle_work_ = 0;  // What a multilevel cycle from scratch counts for.
  Candidate best_;
  std::optional<Candidate> start_;  // Judged by the request itself.
  double piece_surcharge_ = 0;      // On the cost, for each piece beyond one a part.
  std::uint32_t seed_;
  std::uint32_t seeds_used_ = 0;
};

}  // namespace kerf::KERF_FLAVOUR
