#include "io/temporary_file.hpp"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>

#include "io/output_file.hpp"
#include "io/strings.hpp"

namespace kerf::io {

// Lock-free flags, and memory that is never freed, are all that a signal handler may touch.
struct TemporarySlot {
  std::atomic<bool> taken = true;
  std::atomic<pid_t> owner = 0;  // Set once `path` is. A forked child must leave its parent's files alone.
  TemporarySlot* older = nullptr;
  std::array<char, PATH_MAX> path{};
};

namespace {

std::atomic<TemporarySlot*> newest_slot;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// Whichever of the handler and DeferredSignals leaves kIdle first goes ahead. Above 0 it is a signal that waits.
constexpr int kIdle = 0;
constexpr int kDeferring = -1;
constexpr int kEnding = -2;
std::atomic<int> signal_state = kIdle;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// Looks at only a few for a free one, so that opening a file for each of many parts takes linear time.
TemporarySlot* take_slot() {
  constexpr int kMostTried = 16;
  TemporarySlot* slot = newest_slot;
  for (int tried = 0; slot != nullptr && tried < kMostTried; ++tried, slot = slot->older) {
    if (!slot->taken.exchange(true)) return slot;
  }
  slot = new TemporarySlot{.older = newest_slot};
  while (!newest_slot.compare_exchange_weak(slot->older, slot)) {
  }
  return slot;
}

// Null for a path that is too long to be opened.
TemporarySlot* enlist(const std::string& path) {
  if (path.size() >= PATH_MAX) return nullptr;
  TemporarySlot* const slot = take_slot();
  slot->path[path.copy(slot->path.data(), path.size())] = '\0';
  slot->owner = getpid();
  return slot;
}

void discard_and_end(int signal_number) {
  int state = kIdle;
  while (!signal_state.compare_exchange_weak(state, state == kIdle ? kEnding : signal_number)) {
    if (state != kIdle && state != kDeferring) return;
  }
  if (state == kDeferring) return;
  for (const TemporarySlot* slot = newest_slot; slot != nullptr; slot = slot->older) {
    if (slot->owner == getpid()) unlink(slot->path.data());
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

}  // namespace

TemporaryFile::~TemporaryFile() {
  if (exists()) unlink(path_.c_str());
  forget();
}

Descriptor TemporaryFile::create(const std::filesystem::path& folder, mode_t mode) {
  static std::atomic<int> serial = 0;
  for (;;) {
    path_ = folder / join(".kerf-", getpid(), "-", serial++, ".tmp");
    slot_ = enlist(path_);
    Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file.is_open()) return file;
    forget();
    if (errno != EEXIST) return file;
  }
}

bool TemporaryFile::rename_to(const std::string& path) {
  if (std::rename(path_.c_str(), path.c_str()) != 0) return false;
  forget();
  return true;
}

void TemporaryFile::forget() {
  if (slot_ != nullptr) {
    slot_->owner = 0;
    slot_->taken = false;
  }
  slot_ = nullptr;
  path_.clear();
}

DeferredSignals::DeferredSignals() {
  // Otherwise another thread is ending the process.
  for (int idle = kIdle; !signal_state.compare_exchange_strong(idle, kDeferring); idle = kIdle) pause();
}

DeferredSignals::~DeferredSignals() {
  if (const int waiting = signal_state.exchange(kIdle); waiting > 0) std::raise(waiting);
}

void discard_output_on_signals() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    // What `nohup` or a shell made the process ignore stays ignored.
    if (std::signal(signal_number, discard_and_end) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace kerf::io
