#include "fields/Cover.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace irwhy::fields {
namespace {

using Kind = SourceType::Kind;

/// Walks down a type. An offset is that of the access from the start of the
/// current type, and is negative where the access starts before it.
class MemberFinder {
public:
  explicit MemberFinder(const AccessQuery &Query)
      : Query(Query), Bytes(Query.Span.Bytes), Bits(Query.Span.Bits) {}

  Coverage run(const SourceType &Type, Offset At);

private:
  bool visit(const SourceType &Type, const Offset &At, bool IsOpenEnded);
  bool visitScalar(const SourceType &Type, const Offset &At);
  bool visitBitField(const Member &Field, int64_t Start);
  bool visitElements(const SourceType &Element, uint64_t Size, Offset At);
  bool visitMember(const SourceType &Record, unsigned Index, Offset At,
                   bool IsOpenEnded);
  bool visitStruct(const SourceType &Record, const Offset &At,
                   bool IsOpenEnded);
  bool visitUnion(const SourceType &Union, const Offset &At, bool IsOpenEnded);
  bool matters(int64_t FirstBit, int64_t Count) const;
  bool coversAll(const SourceType &Type, int64_t Start) const {
    return !Bits && Start <= 0 && Start + Bytes >= int64_t(Type.Size);
  }
  void limit(Fit Most) { Found.Quality = std::min(Found.Quality, Most); }

  const AccessQuery &Query;
  int64_t Bytes;
  std::optional<APInt> Bits;
  Coverage Found{Fit::Exact};
  /// Records that were covered whole, which is the same each time.
  SmallDenseSet<const SourceType *> Whole;
  /// How many members lead to the stated type.
  size_t StatedDepth = SIZE_MAX;
  /// Unions of unions could take exponential time.
  int UnionSteps = 4096;
};

} // namespace

/// Whether any of these bits, counted from the start of the access, matters.
bool MemberFinder::matters(int64_t FirstBit, int64_t Count) const {
  int64_t From = std::max<int64_t>(FirstBit, 0),
          To = std::min(FirstBit + Count, Bytes * 8);
  return From < To && (!Bits || !Bits->extractBits(To - From, From).isZero());
}

bool MemberFinder::visitScalar(const SourceType &Type, const Offset &At) {
  int64_t Start = At.Bytes, Size = Type.Size;
  // A member that is the whole access counts, whatever becomes of its bits.
  bool IsWhole = Start == 0 && Bytes == Size;
  if (!IsWhole && !matters(-Start * 8, Size * 8))
    return false;
  if ((Query.Span.IsVariable && IsWhole && !Query.Span.ValueType) ||
      !At.Strides.empty())
    limit(Fit::NotConstant);
  // The optimizer copies anything as integers, and x87 leaves bytes unused.
  const llvm::Type *ValueType =
      Query.Span.ValueType ? Query.Span.ValueType->getScalarType() : nullptr;
  if (Start > 0 ||
      (Start + Bytes < Size && !Query.IsAddress &&
       !(ValueType && ValueType->isX86_FP80Ty())) ||
      (ValueType && ValueType->isPointerTy() && Type.Is != Kind::Pointer) ||
      (ValueType && ValueType->isFloatingPointTy() && Type.Is != Kind::Float))
    limit(Fit::Partial);
  if (IsWhole && Type.Is == Kind::Pointer)
    Found.Pointees.push_back(Type.Debug);
  return true;
}

bool MemberFinder::visitBitField(const Member &Field, int64_t Start) {
  if (Query.Span.ValueType && !Query.Span.ValueType->isIntOrIntVectorTy())
    limit(Fit::Partial);
  return !Query.IsAddress && matters(Field.FirstBit - (Start * 8), Field.Bits);
}

bool MemberFinder::visitElements(const SourceType &Element, uint64_t Size,
                                 Offset At) {
  int64_t Step = Element.Size;
  if (Step == 0)
    return visit(Element, At, false);
  erase_if(At.Strides, [&](uint64_t Each) {
    return Each % Step == 0 || !Element.isRecord();
  });
  int64_t Start = At.Bytes;
  if (Query.Span.IsVariable && Start >= 0 && !Element.isRecord())
    return At.Strides.empty();
  int64_t First = std::max<int64_t>(Start, 0) / Step,
          Last = (std::min<int64_t>(Start + Bytes, Size) - 1) / Step;
  // Of any three in a row, the middle one is covered whole.
  if (!Bits)
    Last = std::min(Last, First + 2);
  bool IsHit = false;
  for (int64_t Index = First; Index <= Last; ++Index) {
    At.Bytes = Start - (Index * Step);
    IsHit |= visit(Element, At, false);
  }
  return IsHit;
}

bool MemberFinder::visitMember(const SourceType &Record, unsigned Index,
                               Offset At, bool IsOpenEnded) {
  const Member &Field = Record.Shape.Members[Index];
  const SourceType &Type = *Record.Parts[Index];
  size_t Mark = Found.Touches.size();
  Found.Touches.push_back({&Record, Index, true, false});
  bool IsHit = Field.isBitField() && At.Strides.empty() &&
               visitBitField(Field, At.Bytes);
  if (!Field.isBitField()) {
    At.Bytes -= Field.offset();
    IsHit = visit(Type, At, IsOpenEnded);
  }
  if (!IsHit)
    Found.Touches.truncate(Mark);
  else if (Type.withoutArray().isRecord())
    Found.Touches[Mark].IsInnermost =
        Query.IsAddress && Found.Touches.size() == Mark + 1;
  return IsHit;
}

bool MemberFinder::visitStruct(const SourceType &Record, const Offset &At,
                               bool IsOpenEnded) {
  ArrayRef<Member> Members = Record.Shape.Members;
  // An index leads only within the member where it starts.
  bool IsWithinOne = !At.Strides.empty() ||
                     (Query.Span.IsVariable && !coversAll(Record, At.Bytes));
  int64_t StartBit = At.Bytes * 8,
          EndBit = StartBit + (IsWithinOne ? 8 : Bytes * 8);
  size_t End = partition_point(Members,
                               [&](const Member &Each) {
                                 return int64_t(Each.FirstBit) < EndBit;
                               }) -
               Members.begin();
  size_t Begin = End;
  while (Begin != 0 && (Begin == End || Members[Begin - 1].Bits == 0 ||
                        int64_t(Members[Begin - 1].endBit()) > StartBit ||
                        Members[Begin].FirstBit < Members[Begin - 1].endBit() ||
                        Members[Begin].FirstBit == Members[Begin - 1].FirstBit))
    --Begin;
  bool IsHit = false;
  for (size_t Index = Begin; Index != End; ++Index)
    IsHit |= visitMember(Record, Index, At,
                         IsOpenEnded && Index + 1 == Members.size());
  if (IsHit && Query.Span.IsVariable && IsWithinOne &&
      Found.Touches.back().Record == &Record &&
      !Record.Parts[Found.Touches.back().Member]->isArray())
    limit(Fit::NotConstant);
  return IsHit;
}

bool MemberFinder::visitUnion(const SourceType &Union, const Offset &At,
                              bool IsOpenEnded) {
  Coverage Before = std::move(Found);
  SmallVector<Coverage, 4> Arms;
  for (unsigned Index = 0; Index != Union.Parts.size(); ++Index) {
    Found = {Fit::Exact};
    Whole.clear();
    if (--UnionSteps >= 0 && visitMember(Union, Index, At, IsOpenEnded))
      Arms.push_back(std::move(Found));
  }
  Whole.clear();
  Found = std::move(Before);
  if (any_of(Arms, std::mem_fn(&Coverage::MatchesStated)))
    erase_if(Arms, std::not_fn(&Coverage::MatchesStated));
  auto IsUsable = [](const Coverage &Arm) {
    return Arm.Quality >= Fit::NextElement;
  };
  if (any_of(Arms, IsUsable))
    erase_if(Arms, std::not_fn(IsUsable));
  Fit Best = Fit::None;
  for (Coverage &Arm : Arms) {
    Best = std::max(Best, Arm.Quality);
    for (Touch &Each : Arm.Touches)
      Each.IsAmbiguous |= Arms.size() > 1 || UnionSteps < 0;
    append_range(Found.Touches, Arm.Touches);
    append_range(Found.Pointees, Arm.Pointees);
    Found.MatchesStated |= Arm.MatchesStated;
    Found.EndsInDeclared |= Arm.EndsInDeclared;
  }
  if (!Arms.empty())
    limit(Best);
  return !Arms.empty();
}

/// \p IsOpenEnded is whether the object may have been given room past its end.
bool MemberFinder::visit(const SourceType &Type, const Offset &At,
                         bool IsOpenEnded) {
  if (Type.isArray() && IsOpenEnded && Type.Size <= Type.Element->Size)
    return At.Bytes + Bytes > 0 && visitElements(*Type.Element, MaxOffset, At);
  if (At.Bytes + Bytes <= 0 ||
      (At.Bytes >= int64_t(Type.Size) && !(IsOpenEnded && Type.isRecord())))
    return false;
  if (Type.isArray())
    return visitElements(*Type.Element, Type.Size, At);
  if (Type.Is == Kind::Declared) {
    Found.EndsInDeclared |= !Query.IsAddress;
    return true;
  }
  if (!Type.isRecord())
    return visitScalar(Type, At);

  if (Query.Stated && At.Bytes == Query.InStated && Query.Stated->mayBe(Type)) {
    Found.MatchesStated = true;
    StatedDepth = Found.Touches.size();
  }
  if (Query.IsAddress && At.Bytes == 0 && At.Strides.empty()) {
    // A pointer to a struct is as well one to its first member.
    bool IsTarget = Query.Stated ? Found.Touches.size() > StatedDepth
                                 : !Query.Received || Query.Received == &Type ||
                                       Query.Received->Is == Kind::Declared;
    if (IsTarget && Query.CoversWholeStruct)
      Bytes = std::max<int64_t>(Bytes, Type.Size);
    else if (IsTarget)
      return true;
  }
  if (At.Strides.empty() && coversAll(Type, At.Bytes) &&
      !Whole.insert(&Type).second)
    return true;
  return Type.Shape.IsUnion ? visitUnion(Type, At, IsOpenEnded)
                            : visitStruct(Type, At, IsOpenEnded);
}

Coverage MemberFinder::run(const SourceType &Outer, Offset At) {
  const SourceType &Type = Outer.withoutArray();
  int64_t Size = Type.Size;
  if (Type.Is == Kind::Declared || (Type.isRecord() && Size == 0))
    return {Fit::Undefined};
  if (!Type.isRecord()) {
    if (Type.Is == Kind::Pointer && Bytes == Size && At.Bytes % Size == 0)
      return {Fit::Plain, {}, {Type.Debug}};
    return {Fit::Plain};
  }

  size_t Strides = At.Strides.size();
  erase_if(At.Strides, [&](uint64_t Each) { return Each % Size == 0; });
  bool IsInArray = Outer.isArray() || At.Strides.size() != Strides;
  if (IsInArray)
    At.Bytes = mod(At.Bytes, Size);
  if (At.Bytes >= 0 && (At.Bytes + Bytes <= Size || !IsInArray)) {
    bool IsHit = visit(Type, At, /*IsOpenEnded=*/!IsInArray);
    if (IsHit && (At.Bytes + Bytes <= Size || Type.Shape.IsOpenEnded))
      return Found;
    if (At.Bytes + Bytes <= Size)
      return {};
  }

  Found = {Fit::Exact};
  Whole.clear();
  At.Bytes = mod(At.Bytes, Size);
  if (!visitElements(Type, MaxOffset, At))
    return {};
  // One scalar that spans members is more likely of what follows the struct.
  bool Spans = Query.Span.ValueType && !Query.Span.ValueType->isVectorTy() &&
               !Bits && count_if(Found.Touches, [](const Touch &Each) {
                          return Each.IsInnermost && !Each.IsAmbiguous;
                        }) > 1;
  if (!IsInArray)
    Found.Quality =
        Found.Quality == Fit::Exact && !Spans ? Fit::NextElement : Fit::None;
  return Found;
}

/// Leaves one touch for each member, which is ambiguous only if all were.
static void removeRepeats(SmallVectorImpl<Touch> &Touches) {
  SmallDenseMap<std::pair<const SourceType *, unsigned>, size_t, 8> First;
  size_t Kept = 0;
  for (Touch Each : Touches) {
    auto [Known, IsNew] = First.try_emplace({Each.Record, Each.Member}, Kept);
    if (IsNew)
      Touches[Kept++] = Each;
    else
      Touches[Known->second].IsAmbiguous &= Each.IsAmbiguous;
  }
  Touches.truncate(Kept);
}

Coverage cover(const SourceType &Type, const Offset &At,
               const AccessQuery &Query) {
  Coverage Found = MemberFinder(Query).run(Type, At);
  // No bit matters in the load by which a bit-field is written.
  if (Found.Quality == Fit::None && Query.Span.Bits) {
    AccessQuery Unmasked = Query;
    Unmasked.Span.Bits.reset();
    Found = MemberFinder(Unmasked).run(Type, At);
    Found.Touches.clear();
  }
  if (Found.Quality < Fit::NextElement)
    Found.Touches.clear();
  // It may reach any member from where it starts.
  if (uint64_t Size = Type.withoutArray().Size;
      Found.Quality == Fit::NotConstant && !Query.IsAddress) {
    int64_t Start = mod(At.Bytes, Size);
    Found.Touches =
        MemberFinder(AccessQuery{{Size - Start}}).run(Type, {Start}).Touches;
    for (Touch &Each : Found.Touches)
      Each.IsAmbiguous = true;
  }
  removeRepeats(Found.Touches);
  return Found;
}

} // namespace irwhy::fields
