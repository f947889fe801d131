// Descriptors, and moving bytes through them. A program may pass any number for
// one. A function that fails sets errno, and then gives -1, null or nothing.

#ifndef IRWHY_EXEC_KERNEL_DESCRIPTORS_H
#define IRWHY_EXEC_KERNEL_DESCRIPTORS_H

#include "exec/kernel/State.h"

namespace irwhy::exec::kernel {

//--- The table (Descriptors.cpp).

std::shared_ptr<OpenFile> findOpenFile(const Call &C, int64_t Number);
/// Returns the lowest descriptor that was free. \p Flags are those of `open`.
Scalar openInode(const Call &C, Inode &Node, int Flags);
/// As dup2 does.
Scalar copyDescriptor(const Call &C, int64_t From, int64_t To);
Scalar closeDescriptor(const Call &C, int64_t Number);

//--- Reading and writing (Transfer.cpp and ReadWrite.cpp).

/// With \p At, these leave the file's position alone.
std::optional<std::string> readDescriptor(const Call &C, int64_t Number,
                                          uint64_t MaxSize,
                                          std::optional<uint64_t> At = {});
Scalar writeDescriptor(const Call &C, int64_t Number, StringRef Bytes,
                       std::optional<uint64_t> At = {});
/// Returns the new position.
Scalar seekDescriptor(const Call &C, int64_t Number, int64_t Offset,
                      int Whence);
/// Returns whether the run goes on.
bool resizeFile(const Call &C, Inode &File, uint64_t Size);
/// The next name in an open folder, as a `struct dirent64` of only its length.
/// Empty at the end.
std::optional<std::string> readFolderEntry(const Call &C, int64_t Number);

/// The bytes of a program's buffer. Undef ones, such as padding, may be written
/// out, and can be anything.
std::string bytesToWrite(const Call &C, const Scalar &From, uint64_t Size);
/// The same ones in every run.
std::string takeRandomBytes(const Call &C, uint64_t Size);

//--- Waiting (Poll.cpp and Epoll.cpp).

constexpr uint64_t PipeCapacity = 65536, MaxCounter = UINT64_MAX - 1;

/// Which of POLLIN, POLLOUT, POLLERR and POLLHUP hold now.
int pollEvents(const Machine &M, const OpenFile &File);
/// The events that epoll_wait would report for \p Watched.
uint32_t pendingEvents(const Machine &M, const Watch &Watched);
/// Like Call::waitUntil(), for a condition that a timer may bring about.
bool waitForEvents(const Call &C, function_ref<bool()> IsReady,
                   std::optional<uint64_t> Deadline = std::nullopt);
/// Nothing for a negative timeout.
std::optional<uint64_t> deadlineAfter(const Call &C, int64_t Milliseconds);
/// How often \p Timer has expired since this was last asked.
uint64_t takeExpirations(const Machine &M, Inode &Timer);

} // namespace irwhy::exec::kernel

#endif
