// Where each instruction, function and global stands in a module's text.

#ifndef IRWHY_IR_POSITIONS_H
#define IRWHY_IR_POSITIONS_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {
class AsmParserContext;
class SourceMgr;
struct SlotMapping;
} // namespace llvm

namespace irwhy {

/// Maps a value to its first token, or a global to its name.
using Positions = llvm::DenseMap<const Value *, llvm::SMLoc>;

/// Completes what the parser recorded while it read \p M from \p Sources.
Positions findPositions(const Module &M, llvm::SourceMgr &Sources,
                        const llvm::AsmParserContext &Recorded,
                        const llvm::SlotMapping &Slots);

} // namespace irwhy

#endif
