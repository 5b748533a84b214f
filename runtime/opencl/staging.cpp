#include "runtime/opencl/staging.h"

#include <algorithm>
#include <cstring>

#include "runtime/clock.h"
#include "runtime/data/changes.h"
#include "runtime/data/pages.h"
#include "runtime/data/readable.h"

namespace gpupp::detail {
namespace {

/// Below this size the driver's own copy is the faster one.
constexpr std::size_t least_staged_bytes = 16 << 10;

void copy_bytes(Copiers& copiers, std::byte* to, const std::byte* from, std::size_t bytes) {
  copiers.share(bytes,
                [=](std::size_t offset, std::size_t part) { std::memcpy(to + offset, from + offset, part); });
}

Transfer piece_of(Transfer transfer, std::size_t at, std::size_t most_bytes) {
  transfer.offset += at;
  transfer.host += at;
  transfer.bytes = std::min(most_bytes, transfer.bytes - at);
  return transfer;
}

}  // namespace

Event Staging::read_into(cl_command_queue queue, cl_mem buffer, const Transfer& part, std::byte* slot) {
  return commands_.send_for(true, "clEnqueueReadBuffer", clEnqueueReadBuffer, queue, buffer, CL_FALSE,
                            part.offset, part.bytes, slot);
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
  while (pieces_.size() >= slot_count) complete_oldest();
  return ring_ + slots_used_++ % slot_count * slot_bytes;
}

void Staging::complete_oldest() {
  const Piece& piece = pieces_.front();
  wait_for(piece.done);
  commands_.verify();
  const Transfer& back = piece.download;
  if (piece.has_original) {
    copiers_.share(back.bytes, [&](std::size_t offset, std::size_t part) {
      const std::byte* changed = piece.slot + offset;
      (back.is_unsure ? store_changes : merge_changes)(back.host + offset, changed, changed + slot_bytes / 2,
                                                       part);
    });
  } else if (back.may_be_read_only) {
    copiers_.share(back.bytes, [&](std::size_t offset, std::size_t part) {
      copy_changes(back.host + offset, piece.slot + offset, part);
    });
  } else if (back.host != nullptr) {
    copy_bytes(copiers_, back.host, piece.slot, back.bytes);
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
  if (!is_staged(transfer.bytes) && !(pinning_ && ring_ != nullptr)) {
    if (transfer.may_be_read_only && transfer.bytes < least_staged_bytes)
      return download_aside(queue, transfer);
    if (!transfer.may_be_read_only || is_surely_writable({transfer.host, transfer.host + transfer.bytes}))
      return commands_.send("clEnqueueReadBuffer", clEnqueueReadBuffer, queue, transfer.buffer, CL_FALSE,
                            transfer.offset, transfer.bytes, transfer.host);
  }
  download_staged(queue, transfer);
  check(clFlush(queue), "clFlush");
}

void Staging::download_aside(cl_command_queue queue, const Transfer& transfer) {
  Piece& piece = pieces_.emplace_back(Piece{.download = transfer});
  piece.own_slot.resize(transfer.bytes);
  piece.slot = piece.own_slot.data();
  piece.done = read_into(queue, transfer.buffer, transfer, piece.slot);
}

void Staging::download_staged(cl_command_queue queue, const Transfer& transfer) {
  for (std::size_t at = 0; at < transfer.bytes; at += slot_bytes) {
    const Transfer part = piece_of(transfer, at, slot_bytes);
    std::byte* slot = next_slot(queue);
    pieces_.push_back({read_into(queue, part.buffer, part, slot), slot, part});
  }
}

void Staging::download_changes(cl_command_queue queue, const Transfer& transfer, cl_mem original) {
  constexpr std::size_t half = slot_bytes / 2;
  for (std::size_t at = 0; at < transfer.bytes; at += half) {
    const Transfer part = piece_of(transfer, at, half);
    std::byte* slot = next_slot(queue);
    read_into(queue, original, part, slot + half);
    pieces_.push_back({read_into(queue, part.buffer, part, slot), slot, part, true});
  }
}

void Staging::complete() {
  while (!pieces_.empty()) complete_oldest();
}

}  // namespace gpupp::detail
