// A switch searches its sorted cases. Where many are consecutive, it jumps
// through a table.

#include "exec/jit/Compiler.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace irwhy::exec::jit {

/// \p Successors starts with the default.
void Compiler::searchCases(Reg Key, ArrayRef<CaseTable::value_type> Cases,
                           ArrayRef<Label> Successors) {
  constexpr size_t MaxTestedInTurn = 3;
  if (Cases.size() <= MaxTestedInTurn) {
    for (auto [Value, Index] : Cases) {
      alu(Alu::Cmp, 8, Key, Word::constant(Value));
      Asm.jumpIf(Cond::E, Successors[Index]);
    }
    return Asm.jump(Successors.front());
  }

  if (Cases.back().first - Cases.front().first < Cases.size()) {
    Asm.load(8, RAX, Key);
    alu(Alu::Sub, 8, RAX, Word::constant(Cases.front().first));
    alu(Alu::Cmp, 8, RAX, Word::constant(Cases.size()));
    Asm.jumpIf(Cond::AE, Successors.front());
    Asm.jumpThroughTable(RAX, RCX, map_to_vector(Cases, [&](const auto &Each) {
                           return Successors[Each.second];
                         }));
    return;
  }

  size_t Half = Cases.size() / 2;
  Label Upper = Asm.newLabel();
  alu(Alu::Cmp, 8, Key, Word::constant(Cases[Half].first));
  Asm.jumpIf(Cond::AE, Upper);
  searchCases(Key, Cases.take_front(Half), Successors);
  Asm.bind(Upper);
  searchCases(Key, Cases.drop_front(Half), Successors);
}

bool Compiler::switchOn(const Op &O) {
  ArrayRef Jumps(&O + 1, O.Source->getNumSuccessors());
  auto Successors =
      map_to_vector(Jumps, [&](const Op &) { return Asm.newLabel(); });
  searchCases(inRegister(readPlain(O.A)), O.data<CaseTable>(), Successors);
  for (auto [Start, Jump] : zip_equal(Successors, Jumps)) {
    Asm.bind(Start);
    takeJump(Jump, std::nullopt, nullptr);
  }
  return true;
}

} // namespace irwhy::exec::jit
