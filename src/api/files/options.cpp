#include "api/files/options.hpp"

#include <cerrno>
#include <kerf/kerf.hpp>

#include "api/arguments.hpp"
#include "api/fork.hpp"
#include "core/limits.hpp"
#include "io/strings.hpp"

namespace kerf {

FileCall::FileCall(const char* path, const kerf_file_options* options)
    : path_(text_or_empty(path)), options_(read_sized_or_default("options", options, kerf_file_options_init)) {
  if (path_.empty()) refuse_argument("path is NULL or empty");
  check_range("threads", options_.threads, 0, INT32_MAX);
  check_range("header", options_.header, -1, 1);
  check_range("vertices", options_.vertices, 0, kMaxVertices);
}

void FileCall::refuse_format(const char* choices) const {
  refuse_argument(io::join("format is ", io::shown(format()), ", but must be ", choices));
}

io::Hooks FileCall::hooks(const char* phase) const {
  return {[this](const io::Message& message) {
            if (options_.warn != nullptr) options_.warn(message.spelled(options_.spell).c_str(), options_.user);
          },
          [this, phase](double fraction) {
            return options_.progress == nullptr || options_.progress(phase, fraction, options_.user) == 0;
          },
          in_forked_child() ? 1 : options_.threads};
}

std::optional<io::Format> FileCall::graph_format() const {
  const std::optional<io::Format> named = io::format_named(format());
  if (!named && !format().empty()) refuse_format(io::kFormatChoices);
  return named;
}

io::ReadOptions FileCall::read_options() const {
  io::ReadOptions options{.format = graph_format(),
                          .symmetrize = options_.symmetrize != 0,
                          .weights = options_.weights != 0,
                          .weight_scale = options_.weight_scale,
                          .text_ids = options_.text_ids != 0,
                          .nodes = text_or_empty(options_.nodes),
                          .vertices = static_cast<Vertex>(options_.vertices),
                          .hooks = hooks("read")};
  if (options_.header >= 0) options.header = options_.header == 1;
  if (const std::string columns = text_or_empty(options_.columns); !columns.empty())
    options.columns = io::split(columns, ',');
  if (!options.columns.empty() && options_.column_list[0] != nullptr)
    refuse_argument("give columns or column_list, not both");
  for (const char* name : options_.column_list) {
    if (name != nullptr) options.columns.emplace_back(name);
  }
  return options;
}

kerf_status run_file_call(const char* path, const kerf_file_options* options,
                          const std::function<void(const FileCall&)>& body) noexcept {
  kerf_status of_file = KERF_OK;
  int error_number = 0;
  const kerf_status status = guarded([&] {
    const FileCall call(path, options);
    try {
      body(call);
    } catch (const io::InputError& error) {
      of_file = KERF_BAD_FILE;
      throw std::runtime_error(error.message().spelled(call.options().spell));
    } catch (const io::SystemError& error) {
      error_number = error.code().value();
      of_file = KERF_IO_ERROR;
      throw;
    } catch (const Error& error) {
      of_file = error.status();
      throw;
    }
  });
  if (error_number != 0) errno = error_number;
  return of_file == KERF_OK ? status : of_file;
}

}  // namespace kerf

void kerf_file_options_init_sized(kerf_file_options* options, size_t size) {
  kerf::write_sized(options, size, {.header = -1});
}
