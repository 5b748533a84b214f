#include "runtime/opencl/courier.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "runtime/clock.h"
#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

constexpr std::size_t word = sizeof(cl_uint);
constexpr std::size_t box_words = 16 << 10;
constexpr std::size_t receipt_words = 32;
/// One group copies a stretch, so a copy is faster for more.
constexpr std::size_t longest_bytes = 8 << 10;
/// A kernel that has died leaves no receipt, so the driver is asked after this time.
constexpr double watching_seconds = 1e-3;

/// By the extension cl_nv_create_buffer, which Khronos' headers leave out.
Memory create_host_buffer(const Session& session, std::size_t bytes) {
  constexpr cl_bitfield on_host_and_pinned = 1 | 2;
  using Create = cl_mem(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
  auto* function = reinterpret_cast<Create*>(
      clGetExtensionFunctionAddressForPlatform(session.device().platform, "clCreateBufferNV"));
  if (function == nullptr) throw Failure("the driver lacks clCreateBufferNV, which it claims to have");
  return create<Memory>("clCreateBufferNV", function, session.context(), CL_MEM_READ_WRITE,
                        on_host_and_pinned, bytes, nullptr);
}

}  // namespace

Courier::Courier(Session& session, BuildCounts& counts)
    : session_(session),
      program_(build_program(session, "#include <gpupp/courier.cl>\n", counts)),
      kernel_(session, program_, "gpupp_deliver"),
      memory_(create_host_buffer(session, box_words * word)),
      box_(static_cast<cl_uint*>(create<void*>("clEnqueueMapBuffer", clEnqueueMapBuffer, session.queue(),
                                               memory_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                               box_words * word, 0, nullptr, nullptr))) {
  // The extension does not promise that a mapping shows what a kernel writes, so an empty delivery tries it.
  *box_ = 0;
  const Transfer nothing{memory_.get()};
  send(session.queue(), {&nothing, 1});
  session.commands().finish(queue_);
  is_working_ = has_arrived();
  abandon();
}

bool Courier::has_arrived() const {
  return std::atomic_ref(*box_).load(std::memory_order_acquire) == deliveries_;
}

bool Courier::send(cl_command_queue queue, std::span<const Transfer> transfers) {
  if (!is_working_ || transfers.size() > 2) return false;
  std::array<cl_ulong, 2> firsts{};
  std::array<cl_uint, 2> words{};
  for (std::size_t number = 0; const Transfer& transfer : transfers) {
    if (transfer.bytes > longest_bytes) return false;
    firsts[number] = transfer.offset / word;
    words[number++] = parts(transfer.offset % word + transfer.bytes, word);
  }
  const cl_uint place = receipt_words + words_used_;
  if (place + words[0] + words[1] > box_words) return false;

  const std::size_t group = std::min<std::size_t>(256, kernel_.group_limit());
  const std::array order = {words[0], words[1], place, ++deliveries_};
  kernel_.push(transfers[0].buffer, firsts, order, memory_.get()).run(queue, group, group);
  queue_ = queue;
  for (std::size_t number = 0; const Transfer& transfer : transfers) {
    const auto* first = reinterpret_cast<const std::byte*>(box_ + receipt_words + words_used_);
    parcels_.push_back({transfer.host, first + transfer.offset % word, transfer.bytes});
    words_used_ += words[number++];
  }
  return true;
}

void Courier::receive() {
  if (parcels_.empty()) return;
  check(clFlush(queue_), "clFlush");
  for (const Stopwatch watch; !has_arrived() && watch.seconds() < watching_seconds;) {
  }
  if (!has_arrived()) session_.commands().finish(queue_);
  if (!has_arrived()) throw Failure("the device has not delivered the ends of a resident array");
  for (const Parcel& parcel : parcels_) std::memcpy(parcel.destination, parcel.source, parcel.bytes);
  abandon();
}

void Courier::abandon() noexcept {
  parcels_.clear();
  words_used_ = 0;
}

}  // namespace gpupp::detail
