#include "fields/StatedTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::fields {

using Kind = SourceType::Kind;

namespace {

/// So that the work for each type is constant.
constexpr size_t MaxCandidates = 256;

/// A type node of TBAA, in the old format or the new.
struct TbaaType {
  const MDNode &Node;

  bool isNew() const {
    return Node.getNumOperands() >= 3 &&
           isa_and_present<MDNode>(Node.getOperand(0));
  }
  unsigned first() const { return isNew() ? 3 : 1; }
  unsigned step() const { return isNew() ? 3 : 2; }
  unsigned count() const {
    return (std::max(Node.getNumOperands(), first()) - first()) / step();
  }
  uint64_t number(unsigned Operand) const {
    const auto *Number =
        mdconst::dyn_extract_or_null<ConstantInt>(Node.getOperand(Operand));
    return Number ? Number->getLimitedValue(uint64_t(1) << 47) : 0;
  }
  StringRef name() const {
    const auto *Name =
        Node.getNumOperands()
            ? dyn_cast_if_present<MDString>(Node.getOperand(isNew() ? 2 : 0))
            : nullptr;
    return Name ? Name->getString() : "";
  }
  const MDNode *member(unsigned Index) const {
    return dyn_cast_if_present<MDNode>(
        Node.getOperand(first() + (Index * step())));
  }
  uint64_t offset(unsigned Index) const {
    return number(first() + (Index * step()) + 1);
  }
  /// In the old format a scalar looks like a struct that holds its parent.
  bool isScalar() const {
    if (isNew() || count() != 1 || !member(0))
      return count() == 0;
    TbaaType Parent{*member(0)};
    return Parent.count() == 0 || Parent.name() == "omnipotent char" ||
           (isPointer() && Parent.isPointer());
  }
  bool isPointer() const {
    StringRef Name = name();
    return Name.ends_with(" pointer") ||
           (Name.consume_front("p") && Name.contains(' ') && isDigit(Name[0]));
  }
};

} // namespace

static std::string withoutTemplateArguments(StringRef Name) {
  std::string Bare;
  int Depth = 0;
  for (char Each : Name) {
    Depth += Each == '<';
    if (Depth == 0)
      Bare += Each;
    Depth -= Each == '>' && Depth;
  }
  return Bare;
}

/// `ns::Name` for `%struct.ns::Name.base.12`, and nothing for `%struct.anon`.
static StringRef sourceName(const StructType &Struct) {
  StringRef Name = Struct.getName();
  for (StringRef Prefix : {"struct.", "class.", "union."})
    if (Name.consume_front(Prefix))
      Name = Name.split('.').first;
  return Name == "anon" ? "" : Name;
}

static std::string sourceName(StringRef Symbol) {
  if (!Symbol.starts_with("_ZTS"))
    return Symbol.str();
  std::string Demangled = demangle(Symbol);
  StringRef Name = Demangled;
  Name.consume_front("typeinfo name for ");
  return Name.str();
}

bool StatedType::hasShapeOf(const SourceType &Type) const {
  if (!Type.isRecord() || (Size && Size != Type.Size))
    return false;
  const std::vector<Member> &Members = Type.Shape.Members;
  // Neither IR nor TBAA has an entry for each of these.
  auto MayBeLeftOut = [](const auto &Each) {
    const auto &[Field, Part] = Each;
    return Field.Is == Member::Role::BitField ||
           Field.Is == Member::Role::VTablePointer || Field.Bits == 0 ||
           (Part->isRecord() && Part->Size == 1);
  };
  return Type.Shape.IsUnion ||
         (all_of(zip_equal(Members, Type.Parts),
                 [&](const auto &Each) {
                   return MayBeLeftOut(Each) ||
                          binary_search(Offsets, std::get<0>(Each).offset());
                 }) &&
          // What IR has beyond the members is padding.
          (Size || Offsets.size() <= Members.size()));
}

StatedTypes::StatedTypes(const Module &M, SourceTypes &Types)
    : DL(M.getDataLayout()), Types(Types),
      IsLinked(Types.found().compile_unit_count() > 1) {
  for (const DIType *Each : Types.found().types()) {
    if (!isRecord(Each))
      continue;
    StringRef Symbol = cast<DICompositeType>(Each)->getIdentifier();
    std::string Name = withoutTemplateArguments(Types.names().of(Each));
    ByName[Types.names().ownName(*Each).empty() ? "" : Name].push_back(Each);
    if (!Symbol.empty())
      BySymbol[Symbol].push_back(Each);
    else
      BySymbol[Each->getName().empty() ? "" : Name].push_back(Each);
  }
  for (const StructType *Each : M.getIdentifiedStructTypes())
    if (!Each->getName().contains(".base"))
      ++IRTypesPerName[withoutTemplateArguments(sourceName(*Each))];
  if (!IsLinked)
    for (const Function &F : M)
      for (const Instruction &I : instructions(F))
        for (const DbgVariableRecord &Each :
             filterDbgVars(I.getDbgRecordRange()))
          if (const auto *Variable = dyn_cast_if_present<AllocaInst>(
                  Each.isDbgDeclare() ? Each.getAddress() : nullptr);
              Variable && Each.getExpression()->getNumElements() == 0 &&
              !Each.getDebugLoc().getInlinedAt())
            Declared.try_emplace(Variable->getAllocatedType(),
                                 Each.getVariable()->getType());
}

bool StatedTypes::findDescribed(StatedType &Stated, const Index &In,
                                StringRef Name) {
  auto Named = In.find(Name);
  if (Named == In.end())
    return false;
  // IR names a template's instances alike, and not all of them are described.
  if (Named->second.size() > MaxCandidates ||
      (&In == &ByName && Named->second.front()->getName().contains('<') &&
       (Named->second.size() > 1 || IRTypesPerName.lookup(Name) > 1)))
    return Stated.IsNameAmbiguous = true;
  for (const DIType *Each : Named->second)
    if (const SourceType *Type = Types.of(Each);
        Stated.hasShapeOf(*Type) && !is_contained(Stated.Candidates, Type))
      Stated.Candidates.push_back(Type);
  return !Stated.Candidates.empty();
}

static void addNameless(SourceType &Record, uint64_t Offset,
                        const SourceType &Part, std::string Type) {
  Record.Shape.Members.push_back({.Name = "(offset " + utostr(Offset) + ")",
                                  .Type = std::move(Type),
                                  .FirstBit = Offset * 8,
                                  .Bits = Part.Size * 8,
                                  .Size = Part.Size});
  Record.Shape.Size = std::max(Record.Shape.Size, Offset + Part.Size);
  Record.Parts.push_back(&Part);
}

const SourceType &StatedTypes::partFor(Type *IRType) {
  uint64_t Size = DL.getTypeAllocSize(IRType).getKnownMinValue();
  if (IRType->isArrayTy())
    return Types.arrayOf(partFor(IRType->getArrayElementType()), Size);
  if (const StatedType *Inner = of(IRType);
      Inner && Inner->Candidates.size() == 1)
    return *Inner->Candidates.front();
  if (!IRType->isSingleValueType() || IRType->isVectorTy())
    return Types.arrayOf(Types.scalar(Kind::Integer, 1), Size);
  return Types.scalar(IRType->isPointerTy()         ? Kind::Pointer
                      : IRType->isFloatingPointTy() ? Kind::Float
                                                    : Kind::Integer,
                      Size);
}

const StatedType &StatedTypes::of(StructType &Struct) {
  StatedType &Stated = All.emplace_back();
  Cache[&Struct] = &Stated;
  const StructLayout &IRLayout = *DL.getStructLayout(&Struct);
  append_range(Stated.Offsets, IRLayout.getMemberOffsets());
  // A class without the padding at its end has this suffix.
  if (!Struct.getName().contains(".base"))
    Stated.Size = IRLayout.getSizeInBytes();
  if (const SourceType *Known = Types.of(Declared.lookup(&Struct));
      Known && Stated.hasShapeOf(*Known)) {
    Stated.Candidates = {Known};
    return Stated;
  }
  StringRef Name = sourceName(Struct);
  Stated.IsNameAmbiguous = IsLinked || Name.empty();
  if (findDescribed(Stated, ByName, withoutTemplateArguments(Name)))
    return Stated;

  // The IR type of a union has just one of its members.
  if (Struct.getName().starts_with("union."))
    return Stated;
  SourceType Record;
  Record.Shape = {.Name = Name.empty() ? "(unnamed struct)" : Name.str(),
                  .Symbol = Name.str(),
                  .Size = IRLayout.getSizeInBytes()};
  for (auto [Offset, Element] : zip_equal(Stated.Offsets, Struct.elements())) {
    std::string Type;
    raw_string_ostream OS(Type);
    Element->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
    addNameless(Record, Offset, partFor(Element), std::move(Type));
  }
  Stated.Candidates = {&Types.unique(std::move(Record))};
  return Stated;
}

const StatedType *StatedTypes::of(Type *IRType) {
  while (IRType->isArrayTy())
    IRType = IRType->getArrayElementType();
  auto *Struct = dyn_cast<StructType>(IRType);
  if (!Struct || !Struct->hasName() || !Struct->isSized() ||
      Struct->isScalableTy())
    return nullptr;
  const StatedType *Known = Cache.lookup(Struct);
  return Known ? Known : &of(*Struct);
}

/// \p Room is the distance to the next member, if there is one.
const SourceType &StatedTypes::partFor(const MDNode &Node, uint64_t Room) {
  TbaaType Type{Node};
  if (!Type.isScalar())
    if (const StatedType &Inner = of(Node); Inner.Candidates.size() == 1)
      return *Inner.Candidates.front();
  if (Type.isPointer())
    return Types.scalar(Kind::Pointer, DL.getPointerSize());
  uint64_t Size = StringSwitch<uint64_t>(Type.name())
                      .Cases({"_Bool", "bool"}, 1)
                      .Case("short", 2)
                      .Cases({"int", "float"}, 4)
                      .Cases({"long long", "double"}, 8)
                      .Case("long", DL.getPointerSize())
                      .Default(0);
  if (Size && (!Room || Size <= Room))
    return Types.scalar(is_contained({"float", "double"}, Type.name())
                            ? Kind::Float
                            : Kind::Integer,
                        Size);
  // Arrays, unions and bit-fields are all `char`.
  return Types.arrayOf(Types.scalar(Kind::Integer, 1), Room ? Room : 1);
}

const StatedType &StatedTypes::of(const MDNode &Node) {
  if (const StatedType *Known = Cache.lookup(&Node))
    return *Known;
  StatedType &Stated = All.emplace_back();
  Cache[&Node] = &Stated;
  TbaaType Type{Node};
  for (unsigned Index = 0; Index != Type.count(); ++Index)
    Stated.Offsets.push_back(Type.offset(Index));
  std::string Name = sourceName(Type.name());
  // A type that has no linkage has no identifier, and a lambda's has no name.
  std::string Bare = withoutTemplateArguments(Name);
  StringRef Local = StringRef(Bare).substr(Bare.rfind(':') + 1);
  bool IsUnnamed = Local.empty() || Local.starts_with("$_");
  Stated.IsNameAmbiguous = IsUnnamed;
  if (!is_sorted(Stated.Offsets) ||
      findDescribed(Stated, BySymbol, Type.name()) ||
      (!BySymbol.contains(Type.name()) &&
       (findDescribed(Stated, IsUnnamed ? ByName : BySymbol,
                      IsUnnamed ? "" : Bare) ||
        (Type.name().starts_with("_ZTSZ") &&
         findDescribed(Stated, BySymbol, Local)))))
    return Stated;

  SourceType Record;
  Record.Shape = {.Name = Name.empty() ? "(unnamed struct)" : Name,
                  .Symbol = Type.name().str()};
  for (auto [Index, Offset] : enumerate(Stated.Offsets)) {
    bool IsLast = Index + 1 == Stated.Offsets.size();
    uint64_t Room = IsLast ? 0 : Stated.Offsets[Index + 1] - Offset;
    if (const MDNode *Part = Type.member(Index); Part && (IsLast || Room)) {
      StringRef Called = TbaaType{*Part}.name();
      Called.consume_front("omnipotent ");
      addNameless(Record, Offset, partFor(*Part, Room),
                  TbaaType{*Part}.isPointer() ? "ptr" : sourceName(Called));
      Record.Shape.Align =
          std::max(Record.Shape.Align, Record.Parts.back()->Align);
    }
  }
  Record.Shape.Size = alignTo(Record.Shape.Size, Record.Shape.Align);
  Stated.Candidates = {&Types.unique(std::move(Record))};
  return Stated;
}

std::pair<const StatedType *, int64_t>
StatedTypes::tagOf(const Instruction &I) {
  const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
  if (!Tag || Tag->getNumOperands() < 3 ||
      Tag->getOperand(0) == Tag->getOperand(1))
    return {};
  const auto *Base = dyn_cast_if_present<MDNode>(Tag->getOperand(0));
  return {Base ? &of(*Base) : nullptr, TbaaType{*Tag}.number(2)};
}

} // namespace irwhy::fields
