// A program is a sequence of steps with the loops and branches between them, written once and run in two ways.
//
// On a small graph it is fused: it runs inside one kernel, in every lane alike, with a barrier after each step. On a
// large one it runs on the host, and each step is a kernel with registers of its own. The results are the same.
//
// A step is a kernel with a `kName`. One that calls Team::sync declares `kHasBarriers`. A program is a function object
// with `template <class Runner> KERF_ANYWHERE void operator()(Runner& run, int member) const`, which reaches device
// memory only through the runner. The step that follows a `read` must not write what was read.
#pragma once

#include "exec/backend.hpp"

namespace kerf::KERF_BACKEND {

// A template, so that nvcc checks its calls only where it is used.
template <class AnyTeam>
class FusedSteps {
 public:
  KERF_DEVICE explicit FusedSteps(AnyTeam& team) : team_(team) {}

  KERF_ONE_SIDED
  template <class Step>
  KERF_ANYWHERE void step(const Step& step, int site = __builtin_LINE()) {
    team_.run(step);
    team_.sync(site);
  }

  // Nothing may follow it but the program's end, so it needs no barrier.
  KERF_ONE_SIDED
  template <class Step>
  KERF_ANYWHERE void last_step(const Step& step) {
    team_.run(step);
  }

  KERF_ONE_SIDED
  template <class T>
  KERF_ANYWHERE std::remove_const_t<T> read(Span<T> value) {
    return *value;
  }

 private:
  AnyTeam& team_;
};

class LaunchedSteps {
 public:
  LaunchedSteps(Executor& exec, const Shape& shape) : exec_(exec), shape_(shape) {}

  KERF_ONE_SIDED
  template <class Step>
  KERF_ANYWHERE void step(const Step& step) {
    if constexpr (requires { Step::kHasBarriers; }) {
      exec_.launch(Step::kName, shape_, step);
    } else {
      exec_.launch_step(Step::kName, shape_, step);
    }
    exec_.note_step_boundary();
  }

  template <class Step>
  KERF_ANYWHERE void last_step(const Step& step) {
    this->step(step);
  }

  // Waits for the device.
  KERF_ONE_SIDED
  template <class T>
  KERF_ANYWHERE std::remove_const_t<T> read(Span<T> value) {
    return download_one(exec_, value);
  }

 private:
  Executor& exec_;
  Shape shape_;
};

template <class Program>
struct Fused {
  static constexpr int kRegisters = registers_of<Program>();

  Program program;

  KERF_DEVICE void operator()(Team& team, int member) const {
    FusedSteps<Team> run(team);
    program(run, member);
  }
};

// Not inlined, because the frame holds every step, and callers may have small stacks.
template <class Runner, class Program>
[[gnu::noinline]] void run_on_host(Runner run, int members, const Program& program) {
  for (int member = 0; member < members; ++member) program(run, member);
}

// Runs the program once for each of `members` independent members, side by side if it is fused.
template <class Program>
void run_program(Executor& exec, const char* name, int members, const Shape& shape, const Program& program) {
  if (shape.work <= exec.fused_work()) return exec.launch_teams(name, members, shape, Fused<Program>{program});
  run_on_host(LaunchedSteps(exec, shape), members, program);
}

// One member's share of an array that holds those of all members, one after another.
template <class T>
KERF_ANYWHERE Span<T> share_of(Span<T> all, int member, int members) {
  const Index size = all.size() / members;
  return all.slice(size * member, size);
}

}  // namespace kerf::KERF_BACKEND
