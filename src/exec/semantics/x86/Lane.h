// x86's intrinsics, by Intel's manual.
//
// A row says how one lane of the result is computed, and serves every width
// that has the operation. The lane takes on the marks of the lanes that it
// reads, and of no others. tests/programs/x86.c checks each row against the
// processor.

#ifndef IRWHY_EXEC_SEMANTICS_X86_LANE_H
#define IRWHY_EXEC_SEMANTICS_X86_LANE_H

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"

namespace irwhy::exec::x86 {

class Lane {
public:
  Lane(Machine &M, const CallBase &Call, StringRef Name, Operands In,
       size_t Index, unsigned Width)
      : M(M), Call(Call), Name(Name), Index(Index), Width(Width), In(In) {}

  Machine &M;
  const CallBase &Call;
  /// As in Row.
  const StringRef Name;
  const size_t Index;
  const unsigned Width;

  /// With its marks, which do not pass to the result.
  const Scalar &at(size_t Operand, size_t At) const { return In[Operand][At]; }
  APInt read(size_t Operand, size_t At) {
    Read.push_back(&In[Operand][At]);
    return M.concrete(*Read.back());
  }
  /// The lane of \p Operand that is at the same place as this one.
  APInt operator[](size_t Operand) { return read(Operand, Index); }
  /// The last operand, which is a constant of one byte.
  uint64_t immediate() const { return In.back().front().low() & 0xFF; }
  unsigned widthOf(size_t Operand) const { return In[Operand].front().width(); }
  size_t countOf(size_t Operand) const { return In[Operand].size(); }

  /// A wide instruction works on each 128 bits apart.
  size_t perBlock() const { return 128 / Width; }
  size_t block() const { return Index / perBlock(); }
  /// The first half of a block comes from operand 0, and the rest from 1.
  size_t side() const { return Index % perBlock() / (perBlock() / 2); }
  size_t placeInHalf() const { return Index % (perBlock() / 2); }

  Scalar yield(APInt Bits) const { return M.derive(std::move(Bits), Read); }

private:
  Operands In;
  SmallVector<const Scalar *> Read;
};

struct Row {
  constexpr Row(llvm::StringLiteral Prefix, APInt (*Bits)(Lane &))
      : Prefix(Prefix), Bits(Bits) {}
  constexpr Row(llvm::StringLiteral Prefix, Scalar (*Marked)(Lane &))
      : Prefix(Prefix), Marked(Marked) {}

  Scalar compute(Lane &X) const { return Bits ? X.yield(Bits(X)) : Marked(X); }

  /// How the name goes on after `llvm.x86.EXTENSION.`, or after `llvm.x86.` if
  /// it has no extension. The first match counts.
  llvm::StringLiteral Prefix;

private:
  APInt (*Bits)(Lane &) = nullptr;
  Scalar (*Marked)(Lane &) = nullptr;
};

using Table = ArrayRef<Row>();
/// These serve AVX-512 too. Its forms of the others take more operands.
Table anyWidthRows;
Table integerRows, floatRows, stringRows, polynomialRows;

/// For those that access memory or the processor's state. \p Name is as in Row.
std::optional<Lanes> runEffect(Machine &M, const CallBase &Call, StringRef Name,
                               Operands In);

} // namespace irwhy::exec::x86

#endif
