#include "runtime/opencl/staging.h"

#include <algorithm>
#include <cstring>

#include "runtime/clock.h"
#include "runtime/data/readable.h"

namespace gpupp::detail {
namespace {

/// Below this size the driver's own copy is the faster one.
constexpr std::size_t least_staged_bytes = 16 << 10;

void copy_bytes(Copiers& copiers, std::byte* to, const std::byte* from, std::size_t bytes) {
  copiers.share(bytes,
                [=](std::size_t offset, std::size_t part) { std::memcpy(to + offset, from + offset, part); });
}

void merge(std::byte* to, const std::byte* changed, const std::byte* original, std::size_t bytes) {
  auto* kept = reinterpret_cast<unsigned char*>(to);
  const auto* now = reinterpret_cast<const unsigned char*>(changed);
  const auto* before = reinterpret_cast<const unsigned char*>(original);
#pragma omp simd
  for (std::size_t at = 0; at < bytes; ++at) {
    const unsigned char host = kept[at];
    kept[at] = now[at] != before[at] ? now[at] : host;
  }
}

/// Slower than merge(), which also touches the bytes that stay.
void store_changes(std::byte* to, const std::byte* changed, const std::byte* original, std::size_t bytes) {
  constexpr std::size_t run = 256;
  std::byte nowhere{};
  for (std::size_t first = 0; first < bytes; first += run) {
    const std::size_t end = std::min(first + run, bytes);
    if (std::memcmp(changed + first, original + first, end - first) == 0) continue;
    for (std::size_t at = first; at < end; ++at)
      *(changed[at] != original[at] ? to + at : &nowhere) = changed[at];
  }
}

}  // namespace

Event Staging::read_into(cl_command_queue queue, cl_mem buffer, std::size_t offset, std::size_t bytes,
                         std::byte* slot) {
  return commands_.send_for(true, "clEnqueueReadBuffer", clEnqueueReadBuffer, queue, buffer, CL_FALSE, offset,
                            bytes, slot);
}

bool Staging::is_staged(std::size_t bytes) const { return pinning_ && bytes >= least_staged_bytes; }

void Staging::pin(cl_command_queue queue) {
  if (ring_ != nullptr) return;
  const Stopwatch watch;
  constexpr std::size_t bytes = slot_count * slot_bytes;
  pinned_ = create<Memory>("clCreateBuffer", clCreateBuffer, context_, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
  ring_ = static_cast<std::byte*>(create<void*>("clEnqueueMapBuffer", clEnqueueMapBuffer, queue,
                                                pinned_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                                0, nullptr, nullptr));
  pinning_seconds_ = watch.seconds();
}

std::byte* Staging::next_slot(cl_command_queue queue) {
  pin(queue);
  if (pieces_.empty()) slots_used_ = 0;
  if (pieces_.size() == slot_count) complete_oldest();
  return ring_ + slots_used_++ % slot_count * slot_bytes;
}

void Staging::complete_oldest() {
  const Piece& piece = pieces_.front();
  wait_for(piece.done);
  commands_.verify();
  if (piece.changes_only) {
    copiers_.share(piece.bytes, [&](std::size_t offset, std::size_t part) {
      const std::byte* changed = piece.slot + offset;
      (piece.is_unsure ? store_changes : merge)(piece.destination + offset, changed, changed + slot_bytes / 2,
                                                part);
    });
  } else if (piece.destination != nullptr) {
    copy_bytes(copiers_, piece.destination, piece.slot, piece.bytes);
  }
  pieces_.pop_front();
}

void Staging::upload(cl_command_queue queue, const Transfer& transfer) {
  if (transfer.bytes == 0) return;
  if (!is_staged(transfer.bytes) && !transfer.is_unsure)
    return commands_.send("clEnqueueWriteBuffer", clEnqueueWriteBuffer, queue, transfer.buffer, CL_FALSE,
                          transfer.offset, transfer.bytes, transfer.host);
  for (std::size_t at = 0; at < transfer.bytes; at += slot_bytes) {
    const std::size_t bytes = std::min(slot_bytes, transfer.bytes - at);
    std::byte* slot = next_slot(queue);
    if (transfer.is_unsure) {
      read_what_is_there(slot, {transfer.host + at, transfer.host + at + bytes});
    } else {
      copy_bytes(copiers_, slot, transfer.host + at, bytes);
    }
    pieces_.push_back({commands_.send_for(true, "clEnqueueWriteBuffer", clEnqueueWriteBuffer, queue,
                                          transfer.buffer, CL_FALSE, transfer.offset + at, bytes, slot),
                       slot});
    check(clFlush(queue), "clFlush");
  }
}

void Staging::download(cl_command_queue queue, const Transfer& transfer) {
  if (transfer.bytes == 0) return;
  // Even a few bytes come back sooner through the ring, but they are not worth pinning it.
  if (!is_staged(transfer.bytes) && !(pinning_ && ring_ != nullptr))
    return commands_.send("clEnqueueReadBuffer", clEnqueueReadBuffer, queue, transfer.buffer, CL_FALSE,
                          transfer.offset, transfer.bytes, transfer.host);
  download_staged(queue, transfer);
  check(clFlush(queue), "clFlush");
}

void Staging::download_staged(cl_command_queue queue, const Transfer& transfer) {
  for (std::size_t at = 0; at < transfer.bytes; at += slot_bytes) {
    const std::size_t bytes = std::min(slot_bytes, transfer.bytes - at);
    std::byte* slot = next_slot(queue);
    pieces_.push_back({read_into(queue, transfer.buffer, transfer.offset + at, bytes, slot), slot,
                       transfer.host + at, bytes});
  }
}

void Staging::download_changes(cl_command_queue queue, const Transfer& transfer, cl_mem original) {
  constexpr std::size_t half = slot_bytes / 2;
  for (std::size_t at = 0; at < transfer.bytes; at += half) {
    const std::size_t bytes = std::min(half, transfer.bytes - at);
    std::byte* slot = next_slot(queue);
    read_into(queue, original, transfer.offset + at, bytes, slot + half);
    pieces_.push_back({read_into(queue, transfer.buffer, transfer.offset + at, bytes, slot), slot,
                       transfer.host + at, bytes, true, transfer.is_unsure});
  }
}

void Staging::complete() {
  while (!pieces_.empty()) complete_oldest();
}

}  // namespace gpupp::detail
