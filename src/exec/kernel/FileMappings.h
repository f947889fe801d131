// Mapped pages that show a file. They are copies of its bytes, so for a shared
// mapping, the one is brought up to date whenever the other is used.

#ifndef IRWHY_EXEC_KERNEL_FILEMAPPINGS_H
#define IRWHY_EXEC_KERNEL_FILEMAPPINGS_H

#include "exec/kernel/State.h"

namespace irwhy::exec::kernel {

//--- These take addresses.

/// Fills the pages, which must be zero.
void attachFile(const Call &C, const FileMapping &New);
/// Forgets that these pages show any file.
void detachFiles(Machine &M, uint64_t From, uint64_t To);
/// The first that has any of these pages.
const FileMapping *findFileMapping(Machine &M, uint64_t From, uint64_t To);
/// Must follow Memory::protect(), as no page past the end of its file allows
/// anything.
void protectFileMappings(Machine &M, uint64_t From, uint64_t To,
                         Protection Allowed);

//--- These take offsets in the file.

/// Copies to \p File those of its bytes that are mapped.
void saveSharedMappings(Machine &M, Inode &File, uint64_t From = 0,
                        uint64_t To = UINT64_MAX);
/// Copies them the other way.
void refreshSharedMappings(Machine &M, Inode &File, uint64_t From, uint64_t To);
/// Must follow a change of the size of \p File.
void resizeMappings(Machine &M, Inode &File, uint64_t OldSize);

} // namespace irwhy::exec::kernel

#endif
