// What a refiner's program knows of the state between its rounds.
#pragma once

#include "partition/state.hpp"

namespace kerf::KERF_FLAVOUR {

template <class Runner>
class Rounds {
 public:
  KERF_ANYWHERE Rounds(Runner& runner, const PartitionState& partition) : run(runner), state(partition) {
    const Summary summary = run.read(state.summary);
    totals = summary.totals;
    progress = summary.progress;
    progress.note(state.score(totals));
  }

  // After the step that brought the totals up to date.
  KERF_ANYWHERE void end_round() {
    totals = run.read(state.totals());
    progress.seed = derive(progress.seed, 0);
    progress.note(state.score(totals));
    has_run_ = true;
  }

  // For a refiner with an aim that scores do not show: makes the partition the best, even if its score is worse.
  KERF_ANYWHERE void keep_current() {
    progress.best = state.score(totals);
    ++progress.epoch;
    has_run_ = true;
  }

  KERF_ANYWHERE void finish() {
    if (has_run_) run.last_step(SaveProgress{state.summary, progress});
  }

  Runner& run;
  const PartitionState& state;
  Totals totals;
  Progress progress;

 private:
  bool has_run_ = false;
};

}  // namespace kerf::KERF_FLAVOUR
