#include "refine/UseGraph.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::refine {

static SmallVector<const GlobalValue *, 0>
findDirectUses(const GlobalValue &Global) {
  SmallVector<const GlobalValue *, 0> Found;
  SmallPtrSet<const Constant *, 32> Seen;
  SmallVector<const User *> Holders = {&Global};
  if (const auto *F = dyn_cast<Function>(&Global))
    append_range(Holders, make_pointer_range(instructions(F)));
  for (size_t Next = 0; Next != Holders.size(); ++Next) {
    for (const Value *Operand : Holders[Next]->operand_values()) {
      const auto *Part = dyn_cast_or_null<Constant>(Operand);
      if (!Part || isa<ConstantData>(Part) || !Seen.insert(Part).second)
        continue;
      if (const auto *Used = dyn_cast<GlobalValue>(Part))
        Found.push_back(Used);
      else
        Holders.push_back(Part);
    }
  }
  return Found;
}

Closure closureOf(const Function &Root) {
  Closure Found;
  Found.insert(&Root);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    Found.insert_range(findDirectUses(*Found[Next]));
  return Found;
}

UseGraph::UseGraph(const Module &IR) : IR(IR) {
  for (const GlobalValue &User : IR.global_values()) {
    SmallVector<const GlobalValue *, 0> Uses = findDirectUses(User);
    for (const GlobalValue *Used : Uses)
      Nodes[Used].Users.push_back(&User);
    Nodes[&User].Uses = std::move(Uses);
  }
}

Closure UseGraph::nearestTo(const Function &Root, size_t Count) const {
  Closure Found;
  Found.insert(&Root);
  for (size_t Next = 0; Next != Found.size(); ++Next) {
    for (const GlobalValue *Used : Nodes.at(Found[Next]).Uses) {
      if (Found.size() >= Count)
        return Found;
      Found.insert(Used);
    }
  }
  return Found;
}

UseGraph::GlobalSet UseGraph::findUsersOf(Property Holds) const {
  SmallVector<const GlobalValue *> Pending;
  for (const GlobalValue &Each : IR.global_values())
    if (Holds(Each))
      Pending.push_back(&Each);
  GlobalSet Found(from_range, Pending);
  while (!Pending.empty())
    for (const GlobalValue *User : Nodes.at(Pending.pop_back_val()).Users)
      if (Found.insert(User).second)
        Pending.push_back(User);
  return Found;
}

DenseMap<const GlobalValue *, const Function *>
UseGraph::findNearestRoots(ArrayRef<const Function *> Roots) const {
  DenseMap<const GlobalValue *, const Function *> Nearest;
  SmallVector<const GlobalValue *> Queue(Roots);
  for (const Function *Root : Roots)
    Nearest[Root] = Root;
  for (size_t Next = 0; Next != Queue.size(); ++Next) {
    const Function *Root = Nearest[Queue[Next]];
    for (const GlobalValue *Used : Nodes.at(Queue[Next]).Uses)
      if (Nearest.try_emplace(Used, Root).second)
        Queue.push_back(Used);
  }
  return Nearest;
}

} // namespace irwhy::refine
