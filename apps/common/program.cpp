#include "common/program.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <kerf/kerf.hpp>
#include <new>

#include "common/files.hpp"
#include "common/progress_bar.hpp"
#include "common/text.hpp"
#include "core/failure.hpp"
#include "io/output_file.hpp"

namespace kerf::cli {
namespace {

Exit fail(std::string_view message, bool input_is_at_fault) {
  tell(message);
  return input_is_at_fault ? Exit::kBadInput : Exit::kSystemFailed;
}

// Editors find `file:line:` only at the start of a line.
Exit fail_in_file(std::string_view message) {
  std::fprintf(stderr, "%s\n", printable(message).c_str());
  return Exit::kBadInput;
}

}  // namespace

Exit run_program(const std::function<Exit()>& body) {
  try {
    io::reserve_standard_streams();
    io::discard_output_on_signals();
    return body();
  } catch (const io::InputError& error) {
    return fail_in_file(error.message().spelled(flag_for));
  } catch (const UsageError& error) {
    return fail(error.what(), true);
  } catch (const Error& error) {
    if (error.status() == KERF_BAD_FILE) return fail_in_file(error.what());
    return fail(error.what(), error.status() == KERF_BAD_ARGUMENT || error.status() == KERF_BAD_GRAPH);
  } catch (const Failure& failure) {
    return fail(failure.what(), failure.cause() == Cause::kBadArgument || failure.cause() == Cause::kBadGraph);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", false);
  } catch (const std::exception& error) {
    return fail(error.what(), false);
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw io::SystemError("standard output", "cannot write", errno);
  }
}

void tell(std::string_view text) {
  ProgressBar::wipe();
  std::fputs(fmt::format("{}: {}\n", program_invocation_short_name, printable(text, "\n")).c_str(), stderr);
}

void warn(std::string_view text) { tell(fmt::format("warning: {}", text)); }

}  // namespace kerf::cli
