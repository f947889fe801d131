#include "exec/Structors.h"
#include "exec/Interpreter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace irwhy::exec {
namespace {

constexpr int64_t DefaultPriority = 65535;

/// The names of the lists for one end of a run.
struct ListNames {
  StringLiteral Intrinsic, Array;
  /// The older section, whose entries and priorities both go backward.
  StringLiteral Reversed;
  /// Those of other object formats.
  std::array<StringLiteral, 3> Foreign;
};

constexpr ListNames BeforeMain{"llvm.global_ctors",
                               ".init_array",
                               ".ctors",
                               {"__mod_init_func", ".CRT$XC", ".CRT$XI"}};
constexpr ListNames AfterMain{"llvm.global_dtors",
                              ".fini_array",
                              ".dtors",
                              {"__mod_term_func", ".CRT$XP", ".CRT$XT"}};

struct Ranked {
  int64_t Priority;
  Structor Entry;
};

/// Those of one priority keep their order.
SmallVector<Structor> byPriority(ArrayRef<Ranked> Entries) {
  std::multimap<int64_t, Structor> Sorted;
  for (auto [Priority, Entry] : Entries)
    Sorted.emplace(Priority, Entry);
  return to_vector(make_second_range(Sorted));
}

const Function *functionAt(const Constant &Address) {
  return dyn_cast<Function>(Address.stripPointerCastsAndAliases());
}

SmallVector<Ranked> readIntrinsicList(const GlobalVariable &List) {
  SmallVector<Ranked> Entries;
  for (const Value *Operand : List.getInitializer()->operand_values()) {
    const auto *Entry = cast<Constant>(Operand);
    const auto *Priority =
        dyn_cast<ConstantInt>(Entry->getAggregateElement(0U));
    const Function *Callee = functionAt(*Entry->getAggregateElement(1));
    if (Priority && Callee)
      Entries.push_back({int64_t(Priority->getZExtValue()), {Callee, &List}});
  }
  return Entries;
}

void flatten(const Constant &Held, SmallVectorImpl<const Function *> &Callees) {
  if (!isa<ConstantAggregate>(Held)) {
    if (!Held.getType()->isEmptyTy())
      Callees.push_back(functionAt(Held));
    return;
  }
  for (const Value *Part : Held.operand_values())
    flatten(*cast<Constant>(Part), Callees);
}

/// Nothing unless \p Section is one of \p Names.
std::optional<int64_t> priorityOf(StringRef Section, const ListNames &Names) {
  if (Section == ".preinit_array" && &Names == &BeforeMain)
    return INT64_MIN;
  bool IsReversed = Section.consume_front(Names.Reversed);
  if (!IsReversed && !Section.consume_front(Names.Array))
    return std::nullopt;
  if (Section.empty())
    return DefaultPriority;
  uint16_t Number = 0;
  if (!Section.consume_front(".") || Section.getAsInteger(10, Number))
    return std::nullopt;
  return IsReversed ? DefaultPriority - Number : Number;
}

/// In the order of the linked array.
SmallVector<Structor> listArray(const Module &M, const ListNames &Names) {
  // A section holds its globals in the order of the module.
  MapVector<std::string, SmallVector<Ranked>, StringMap<unsigned>> Sections;
  for (const GlobalVariable &Global : M.globals()) {
    if (Global.isDeclarationForLinker())
      continue;
    if (Global.getName() == Names.Intrinsic) {
      for (const Ranked &Each : readIntrinsicList(Global))
        Sections[Each.Priority == DefaultPriority
                     ? Names.Array.str()
                     : (Names.Array + "." + Twine(Each.Priority)).str()]
            .push_back(Each);
      continue;
    }
    StringRef Section = Global.getSection();
    SmallVector<const Function *> Callees;
    std::optional<int64_t> Priority = priorityOf(Section, Names);
    if (Priority)
      flatten(*Global.getInitializer(), Callees);
    else if (Section.starts_with(Names.Array) ||
             any_of(Names.Foreign,
                    [&](StringRef Name) { return Section.contains(Name); }))
      Callees.push_back(nullptr);
    for (const Function *Callee : Callees)
      Sections[Section.str()].push_back(
          {Priority.value_or(0), {Callee, &Global}});
  }

  SmallVector<Ranked> All;
  for (auto &[Section, Entries] : Sections) {
    if (Section.starts_with(Names.Reversed))
      std::ranges::reverse(Entries);
    append_range(All, Entries);
  }
  return byPriority(All);
}

} // namespace

SmallVector<Structor> listConstructors(const Module &M) {
  return listArray(M, BeforeMain);
}

SmallVector<Structor> listDestructors(const Module &M) {
  SmallVector<Structor> All = listArray(M, AfterMain);
  std::ranges::reverse(All);
  return All;
}

} // namespace irwhy::exec
