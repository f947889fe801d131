#include "fields/SourceTypes.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace irwhy::fields {

using Kind = SourceType::Kind;

/// Types that nest deeper, or are larger, count as unknown. The second keeps
/// offsets in bits from overflowing.
static constexpr unsigned MaxNesting = 200;
static constexpr uint64_t MaxTypeBits = uint64_t(1) << 50;

static DebugInfoFinder findDebugInfo(const Module &M) {
  DebugInfoFinder Found;
  Found.processModule(M);
  return Found;
}

SourceTypes::SourceTypes(const Module &M)
    : DL(M.getDataLayout()), Found(findDebugInfo(M)), Names(Found) {
  for (const DIType *Each : Found.types())
    if (isRecord(Each) && !Each->isForwardDecl())
      Definitions[Names.of(Each)].push_back(Each);
}

const SourceType &SourceTypes::scalar(Kind Is, uint64_t Size) {
  uint64_t Align = std::max<uint64_t>(Size & -Size, 1);
  if (Size <= 8)
    Align = DL.getABIIntegerTypeAlignment(Align * 8).value();
  return All.emplace_back(SourceType{Is, Size, Align});
}

const SourceType &SourceTypes::arrayOf(const SourceType &Element,
                                       uint64_t Size) {
  return All.emplace_back(
      SourceType{Kind::Array, Size, Element.Align, &Element.withoutArray()});
}

const SourceType &SourceTypes::unique(SourceType Record) {
  Record.Is = Kind::Record;
  Record.Size = Record.Shape.Size;
  Record.Align = Record.Shape.Align;
  for (const SourceType *Last :
       ArrayRef(Record.Parts)
           .take_back(Record.Shape.IsUnion ? Record.Parts.size() : 1))
    Record.Shape.IsOpenEnded |= Last->isArray()
                                    ? Last->Size <= Last->Element->Size
                                    : Last->Shape.IsOpenEnded;
  const SourceType *&First = Records[Record.Shape.identity()];
  if (!First)
    First = &All.emplace_back(std::move(Record));
  return *First;
}

static bool isEmpty(const SourceType &Type) {
  return Type.isRecord() && !Type.Shape.HasVirtualBases &&
         all_of(Type.Shape.Members,
                [](const Member &Each) { return Each.Bits == 0; });
}

void SourceTypes::addMember(SourceType &Record, const DIDerivedType &Field) {
  const SourceType *Type = of(Field.getBaseType());
  if (!Type || Field.getOffsetInBits() > MaxTypeBits ||
      Field.getSizeInBits() > MaxTypeBits)
    return;
  Layout &Shape = Record.Shape;
  Member NewMember{
      .Name = Field.getName().str(),
      .Type = Names.of(Field.getBaseType()),
      .FirstBit = Field.getOffsetInBits(),
      .Bits = Field.getSizeInBits(),
      .Size = Type->Size ? Type->Size : Field.getSizeInBits() / 8,
      .Align = std::max<uint64_t>(Type->Align, Field.getAlignInBytes())};
  Shape.Align = std::max(Shape.Align, NewMember.Align);
  if (Field.getTag() == DW_TAG_inheritance) {
    Shape.HasVirtualBases |= Field.isVirtual() || Type->Shape.HasVirtualBases;
    if (Field.isVirtual())
      return;
    NewMember.Is = Member::Role::Base;
    NewMember.Name = NewMember.Type;
    NewMember.Bits = isEmpty(*Type) ? 0 : Type->Size * 8;
    // Its virtual bases lie elsewhere in this class.
    if (Type->Shape.HasVirtualBases && !Type->Shape.Members.empty())
      NewMember.Bits = alignTo(Type->Shape.Members.back().endBit(), 8);
    if (Type->Shape.HasVirtualBases)
      NewMember.Size = NewMember.Bits / 8;
  } else if (Field.isBitField()) {
    NewMember.Is = Member::Role::BitField;
  } else if (Field.isArtificial() && NewMember.Name.starts_with("_vptr")) {
    NewMember.Is = Member::Role::VTablePointer;
  } else if (NewMember.Name.empty()) {
    NewMember.Name = "(unnamed)";
  }
  size_t At = partition_point(Shape.Members,
                              [&](const Member &Each) {
                                return Each.FirstBit <= NewMember.FirstBit;
                              }) -
              Shape.Members.begin();
  Shape.Members.insert(Shape.Members.begin() + At, std::move(NewMember));
  Record.Parts.insert(Record.Parts.begin() + At, Type);
}

const SourceType &SourceTypes::makeRecord(const DICompositeType &Type) {
  std::string Name = Names.of(&Type);
  if (Type.isForwardDecl()) {
    // Another unit of a linked module may define it.
    auto Defined = Definitions.find(Name);
    if (Defined != Definitions.end() &&
        all_equal(map_range(Defined->second,
                            [&](const DIType *Each) { return of(Each); })))
      return *of(Defined->second.front());
    return All.emplace_back(SourceType{.Size = Type.getSizeInBits() / 8});
  }
  SourceType Record{.Debug = &Type};
  Record.Shape = {
      .Name = std::move(Name),
      .Symbol =
          (Type.getIdentifier().empty() ? Type.getName() : Type.getIdentifier())
              .str(),
      .File = pathOf(Type.getFile()),
      .Line = Type.getLine(),
      .Size = Type.getSizeInBits() / 8,
      .Align = std::max<uint64_t>(Type.getAlignInBytes(), 1),
      .IsUnion = Type.getTag() == DW_TAG_union_type,
      .IsDescribed = true};
  for (const DINode *Each : Type.getElements())
    if (const auto *Field = dyn_cast_if_present<DIDerivedType>(Each);
        Field && !Field->isStaticMember() &&
        is_contained({DW_TAG_member, DW_TAG_inheritance}, Field->getTag()))
      addMember(Record, *Field);
  // A packed struct is aligned less than its members.
  Layout &Shape = Record.Shape;
  Shape.Align = MinAlign(Shape.Align, Shape.Size);
  for (const Member &Each : Shape.Members)
    if (!Each.isBitField() && Each.offset() % Each.Align != 0)
      Shape.Align = MinAlign(Shape.Align, Each.offset());
  return unique(std::move(Record));
}

const SourceType &SourceTypes::make(const DIType &Type) {
  uint64_t Size = Type.getSizeInBits() / 8;
  if (isa<DISubroutineType>(Type))
    return All.emplace_back(SourceType{.Is = Kind::Function, .Debug = &Type});
  if (isRecord(&Type))
    return makeRecord(cast<DICompositeType>(Type));
  if (Type.getTag() == DW_TAG_array_type && isa<DICompositeType>(Type)) {
    const SourceType *Element = of(cast<DICompositeType>(Type).getBaseType());
    if (!Element)
      return Unknown;
    arrayOf(*Element, Size);
    if (Type.isVector())
      All.back().Align = PowerOf2Ceil(Size | !Size);
    return All.back();
  }
  if (const auto *Pointer = dyn_cast<DIDerivedType>(&Type)) {
    if (Type.getTag() == DW_TAG_ptr_to_member_type)
      return arrayOf(scalar(Kind::Integer, DL.getPointerSize()), Size);
    scalar(Kind::Pointer, Size ? Size : DL.getPointerSize());
    All.back().Debug = Pointer->getBaseType();
    return All.back();
  }
  const auto *Basic = dyn_cast<DIBasicType>(&Type);
  unsigned Encoding = Basic ? Basic->getEncoding() : 0;
  if (Encoding == DW_ATE_complex_float)
    return arrayOf(scalar(Kind::Float, Size / 2), Size);
  // nullptr_t has no size of its own.
  return scalar(Encoding == DW_ATE_float ? Kind::Float : Kind::Integer,
                Size ? Size : DL.getPointerSize());
}

const SourceType *SourceTypes::of(const DIType *Type) {
  Type = underlying(Type);
  if (!Type)
    return nullptr;
  if (Depth == MaxNesting || Type->getSizeInBits() > MaxTypeBits)
    return &Unknown;
  // Until it is made it is unknown, in case it holds itself.
  if (auto [Known, IsNew] = Cache.try_emplace(Type, &Unknown); !IsNew)
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  const SourceType &Result = make(*Type);
  return Cache[Type] = &Result;
}

} // namespace irwhy::fields
