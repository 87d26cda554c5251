// A kerf_transport over MPI, kept as an attribute of the caller's communicator.
#include <dlfcn.h>
#include <kerf/mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include "api/mpi/cuda_support.hpp"

namespace kerf {
namespace {

// MPI 3 counts in int.
constexpr std::int64_t kLargestCount = std::int64_t{1} << 30U;

bool is_cuda_aware() {
  if (const char* const told = std::getenv("KERF_MPI_CUDA_AWARE")) return std::string_view(told) == "1";
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  if (MPI_Get_library_version(version.data(), &length) != MPI_SUCCESS || !answers_at_run_time(version.data())) {
    return false;
  }
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() == 1;
}

// Any number of bytes as a count of a type. A transfer that has begun may outlive the type.
class Bytes {
 public:
  explicit Bytes(std::int64_t bytes) : count_(bytes <= kLargestCount ? static_cast<int>(bytes) : 1) {
    if (bytes <= kLargestCount) return;
    std::array<MPI_Datatype, 2> types{MPI_BYTE, MPI_BYTE};
    MPI_Type_contiguous(kLargestCount, MPI_BYTE, types.data());
    const std::array counts{static_cast<int>(bytes / kLargestCount), static_cast<int>(bytes % kLargestCount)};
    const std::array<MPI_Aint, 2> places{0, bytes - counts[1]};
    MPI_Type_create_struct(2, counts.data(), places.data(), types.data(), &type_);
    MPI_Type_commit(&type_);
    MPI_Type_free(types.data());
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() {
    if (type_ != MPI_BYTE) MPI_Type_free(&type_);
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] MPI_Datatype type() const { return type_; }

 private:
  int count_;
  MPI_Datatype type_ = MPI_BYTE;
};

// It holds all that an exchange needs, so that none can fail on one rank alone.
struct MpiTransport : kerf_transport {
  MPI_Comm comm = MPI_COMM_NULL;
  std::vector<MPI_Request> requests;
  std::vector<MPI_Status> statuses;
};

MpiTransport& transport_of(void* user) { return *static_cast<MpiTransport*>(user); }

int all_reduce(void* user, std::int64_t* values, std::int64_t count, std::int32_t takes_maximum) {
  int status = MPI_SUCCESS;
  for (std::int64_t done = 0; done < count && status == MPI_SUCCESS; done += kLargestCount) {
    status = MPI_Allreduce(MPI_IN_PLACE, values + done, static_cast<int>(std::min(count - done, kLargestCount)),
                           MPI_INT64_T, takes_maximum != 0 ? MPI_MAX : MPI_SUM, transport_of(user).comm);
  }
  return status;
}

int all_to_all(void* user, const std::int64_t* sent, std::int64_t* received) {
  return MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, transport_of(user).comm);
}

int exchange(void* user, const kerf_packet* sends, std::int32_t send_count, kerf_packet* receives,
             std::int32_t receive_count) {
  MpiTransport& mpi = transport_of(user);
  for (int i = 0; i < receive_count + send_count; ++i) {
    const kerf_packet& packet = i < receive_count ? receives[i] : sends[i - receive_count];
    const Bytes bytes(packet.bytes);
    MPI_Request* const request = &mpi.requests[i];
    const int status = i < receive_count
                           ? MPI_Irecv(packet.data, bytes.count(), bytes.type(), packet.rank, 0, mpi.comm, request)
                           : MPI_Isend(packet.data, bytes.count(), bytes.type(), packet.rank, 0, mpi.comm, request);
    if (status != MPI_SUCCESS) return status;
  }
  const int status = MPI_Waitall(receive_count + send_count, mpi.requests.data(), mpi.statuses.data());
  for (int i = 0; i < receive_count && status == MPI_SUCCESS; ++i) {
    MPI_Count arrived = 0;
    // Open MPI 4.1 cannot count the elements of a large type that is partly filled, so this asks for bytes.
    MPI_Get_elements_x(&mpi.statuses[i], MPI_BYTE, &arrived);
    receives[i].bytes = arrived;
  }
  return status;
}

int delete_attribute(MPI_Comm /*comm*/, int /*key*/, void* value, void* /*state*/) {
  const std::unique_ptr<MpiTransport> transport(&transport_of(value));
  // MPI_Finalize may delete the attributes of MPI_COMM_WORLD when no further call is allowed.
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  return has_ended != 0 ? MPI_SUCCESS : MPI_Comm_free(&transport->comm);
}

std::unique_ptr<MpiTransport> allocate(int ranks) noexcept try {
  auto made = std::make_unique<MpiTransport>();
  made->requests.resize(std::size_t{2} * ranks);
  made->statuses.resize(std::size_t{2} * ranks);
  return made;
} catch (const std::bad_alloc&) {
  return nullptr;
}

// Null on all ranks if one of them cannot have it.
std::unique_ptr<MpiTransport> connect(MPI_Comm given) {
  kerf_transport plain{.struct_size = sizeof plain,
                       .takes_device_memory = is_cuda_aware() ? 1 : 0,
                       .all_reduce = all_reduce,
                       .all_to_all = all_to_all,
                       .exchange = exchange};
  MPI_Comm comm = MPI_COMM_NULL;
  if (MPI_Comm_dup(given, &comm) != MPI_SUCCESS) return nullptr;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm, &plain.rank);
  MPI_Comm_size(comm, &plain.ranks);
  MPI_Comm node = MPI_COMM_NULL;
  if (MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) == MPI_SUCCESS) {
    MPI_Comm_rank(node, &plain.node_rank);
    MPI_Comm_size(node, &plain.node_ranks);
    MPI_Comm_free(&node);
  }
  std::unique_ptr<MpiTransport> made = allocate(plain.ranks);
  int is_ready = made != nullptr && plain.node_ranks > 0 ? 1 : 0;
  if (MPI_Allreduce(MPI_IN_PLACE, &is_ready, 1, MPI_INT, MPI_MIN, comm) != MPI_SUCCESS || is_ready == 0 || !made) {
    MPI_Comm_free(&comm);
    return nullptr;
  }
  static_cast<kerf_transport&>(*made) = plain;
  made->user = made.get();
  made->comm = comm;
  return made;
}

constexpr kerf_transport broken(const char* fault) { return {.struct_size = sizeof(kerf_transport), .fault = fault}; }
constexpr kerf_transport kNotRunning = broken("MPI is not running: call kerf between MPI_Init and MPI_Finalize");
constexpr kerf_transport kNull = broken("the communicator is MPI_COMM_NULL");
constexpr kerf_transport kTwoGroups = broken("the communicator is an intercommunicator");
constexpr kerf_transport kNoDuplicate = broken("MPI could not duplicate the communicator");

bool is_running() {
  int has_begun = 0;
  int has_ended = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  return has_begun != 0 && has_ended == 0;
}

}  // namespace
}  // namespace kerf

const kerf_transport* kerf_mpi_transport(MPI_Comm comm) {
  if (!kerf::is_running()) return &kerf::kNotRunning;
  if (comm == MPI_COMM_NULL) return &kerf::kNull;
  int has_two_groups = 0;
  MPI_Comm_test_inter(comm, &has_two_groups);
  if (has_two_groups != 0) return &kerf::kTwoGroups;

  static const int key = [] {
    int made = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, kerf::delete_attribute, &made, nullptr);
    return made;
  }();
  void* kept = nullptr;
  int is_kept = 0;
  MPI_Comm_get_attr(comm, key, static_cast<void*>(&kept), &is_kept);
  if (is_kept != 0) return &kerf::transport_of(kept);
  kerf::MpiTransport* const made = kerf::connect(comm).release();
  if (made == nullptr) return &kerf::kNoDuplicate;
  MPI_Comm_set_attr(comm, key, made);
  return made;
}

const kerf_transport* kerf_mpi_transport_f(MPI_Fint comm) {
  return kerf::is_running() ? kerf_mpi_transport(MPI_Comm_f2c(comm)) : &kerf::kNotRunning;
}
