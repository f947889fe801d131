// The solver's encoding against the interpreter, and LLVM's constant folder
// against both, on concrete inputs.

#include "refine/smt/Encoding.h"
#include "Operations.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/smt/Solver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::refine;
using namespace irwhy::test;

namespace {

using Arguments = SmallVector<exec::Lanes>;

Arguments drawArguments(Random &Rng, const Function &F) {
  Arguments All;
  for (const Argument &Parameter : F.args()) {
    const auto *Vector = dyn_cast<FixedVectorType>(Parameter.getType());
    exec::Lanes &Value = All.emplace_back();
    while (Value.size() != (Vector ? Vector->getNumElements() : 1))
      Value.push_back(
          {.Bits = someBits(Rng, Parameter.getType()->getScalarType()),
           .Marks = Rng.oneIn(40) ? exec::mark::Poison : exec::MarkSet(0)});
  }
  return All;
}

Constant *constantOf(const exec::Lanes &Value, Type *Ty) {
  auto Lanes =
      to_vector(map_range(Value, [&](const exec::Scalar &Each) -> Constant * {
        if (Each.Marks)
          return PoisonValue::get(Ty->getScalarType());
        return ConstantExpr::getBitCast(
            ConstantInt::get(Ty->getContext(), Each.Bits), Ty->getScalarType());
      }));
  return Ty->isVectorTy() ? ConstantVector::get(Lanes) : Lanes.front();
}

/// Null unless \p F is one block, and all of it folds.
Constant *fold(Function &F, const Arguments &Given) {
  DenseMap<const Value *, Constant *> Known;
  for (auto [Parameter, Value] : zip(F.args(), Given))
    Known[&Parameter] = constantOf(Value, Parameter.getType());
  for (Instruction &I : F.front()) {
    SmallVector<Constant *> Operands;
    for (Value *Each : I.operand_values())
      Operands.push_back(isa<Constant>(Each) ? cast<Constant>(Each)
                                             : Known.lookup(Each));
    if (is_contained(Operands, nullptr))
      return nullptr;
    if (isa<ReturnInst>(I))
      return Operands.front();
    Known[&I] = ConstantFoldInstOperands(&I, Operands, F.getDataLayout());
  }
  return nullptr;
}

class Comparison {
public:
  explicit Comparison(const std::string &Text)
      : IR(load(Text)), F(*IR->module().getFunction("f")), Pair(*IR, *IR, {}),
        Machine(*IR), Shared(context(), Pair, /*AllowsUndef=*/false),
        Encoded(Shared, smt::Choices(context())) {
    smt::encode(Shared, {F, F, {}, /*MaxOperations=*/500}, Encoded);
  }

  /// With \p Searches, Z3 has to find the values, and cannot just fold them.
  void check(Random &Rng, bool Searches);
  /// For an encoding that may leave the outcome open: what the interpreter does
  /// on these bytes must be among the possibilities. Returns whether it is the
  /// only one.
  bool allowsRun(ArrayRef<uint8_t> Bytes);
  unsigned Compared = 0, Folded = 0;

private:
  static smt::Context context() {
    static const smt::Context Z = smt::Context::create();
    return Z;
  }
  void expectSame(const exec::Outcome &Run,
                  function_ref<smt::Term(const smt::Term &)> ValueOf,
                  const Constant *Theirs);

  std::unique_ptr<LoadedModule> IR;
  Function &F;
  Pairing Pair;
  exec::Interpreter Machine;
  smt::SymbolicEnvironment Shared;
  smt::Encoding Encoded;
  /// It places the objects, and makes the choices.
  std::optional<smt::Model> Values;
};

void Comparison::expectSame(const exec::Outcome &Run,
                            function_ref<smt::Term(const smt::Term &)> ValueOf,
                            const Constant *Theirs) {
  if (ValueOf(Encoded.IsInexact || !Encoded.MatchesInterpreter).isTrue())
    return;
  ++Compared;
  ASSERT_EQ(ValueOf(Encoded.Undefined).isTrue(), !Run.finished());
  for (auto [Lane, Own, Symbolic] :
       enumerate(Run.Result,
                 ArrayRef(Encoded.Result).take_front(Run.Result.size()))) {
    if (Own.has(exec::mark::Nondet))
      continue;
    ASSERT_EQ(ValueOf(Symbolic.Poison).isTrue(), Own.has(exec::mark::Poison));
    Type *Ty = F.getReturnType()->getScalarType();
    if (Own.has(exec::mark::Poison))
      continue;
    APInt Bits = *ValueOf(Symbolic.Bits).constant();
    if (Own.has(exec::mark::Loose)) {
      EXPECT_TRUE(APFloat(Ty->getFltSemantics(), Bits).isNaN());
      continue;
    }
    EXPECT_TRUE(Bits == Own.Bits)
        << "lane " << Lane << ": " << toString(Bits, 16, false);
    // The folder may refine poison to a value, but no value to anything else.
    if (Theirs && !Ty->isStructTy()) {
      ++Folded;
      EXPECT_EQ(Theirs->getType()->isVectorTy()
                    ? Theirs->getAggregateElement(Lane)
                    : Theirs,
                constantOf({Own}, Ty));
    }
  }
}

void Comparison::check(Random &Rng, bool Searches) {
  smt::Context Z = context();
  Arguments Given = drawArguments(Rng, F);
  SmallVector<smt::Term> From, To;
  smt::Term Known = Shared.Axioms;
  std::string Shown;
  for (auto [Parameter, Value] : zip(F.args(), Given)) {
    for (auto [Lane, Each] : enumerate(Value)) {
      smt::SymScalar Own =
          Shared.argument(Parameter, Lane, Parameter.getType()->getScalarType())
              .Value;
      smt::Term Bits = Z.number(Each.Bits), IsPoison = Z.truth(Each.Marks);
      From.append({Own.Bits, Own.Poison});
      To.append({Bits, IsPoison});
      if (Searches)
        Known &= Own.Bits.atMost(Bits) && Bits.atMost(Own.Bits) &&
                 Own.Poison.eq(IsPoison);
      Shown +=
          (Each.Marks ? " poison " : " 0x") + toString(Each.Bits, 16, false);
    }
  }
  // The answers must come from the search too.
  DenseMap<unsigned, smt::Term> Answers;
  for (const smt::SymScalar &Lane :
       ArrayRef(Encoded.Result).take_front(Searches ? SIZE_MAX : 0)) {
    smt::Term Answer =
        Z.variable("answer " + Twine(Lane.Bits.id()), Lane.Bits.width());
    Known &= Answer.atMost(Lane.Bits) && Lane.Bits.atMost(Answer);
    Answers[Lane.Bits.id()] = Answer;
  }
  constexpr uint64_t Resources = 50'000'000;
  if (Searches || !Values)
    Values = smt::Solver(Resources).solve(Known).Found;
  ASSERT_TRUE(Values);
  exec::RunOptions Recorded;
  Recorded.Record = true;
  exec::Outcome Run = Machine.call(F, Given, Recorded);
  SCOPED_TRACE(Shown + ": " + describe(Run));
  expectSame(
      Run,
      [&](const smt::Term &Request) {
        return Values->valueOf(
            Answers.lookup_or(Request.id(), Request).substitute(From, To));
      },
      fold(F, Given));
}

bool Comparison::allowsRun(ArrayRef<uint8_t> Bytes) {
  smt::Context Z = context();
  Arguments Given;
  smt::Term Known = Shared.Axioms;
  for (auto [Bits, Byte] : zip_equal(Encoded.Arguments, Bytes)) {
    Given.push_back({exec::Scalar::integer(8, Byte)});
    Known &= Bits.eq(Z.number(8, Byte));
  }
  exec::Outcome Run = Machine.call(F, Given, {});
  SCOPED_TRACE(toHex(Bytes) + ": " + describe(Run));
  smt::Term IsSame = Encoded.Undefined;
  if (Run.finished())
    IsSame = !IsSame && !Encoded.Result[0].Poison &&
             Encoded.Result[0].Bits.eq(Z.number(Run.Result[0].Bits));
  constexpr uint64_t Resources = 20'000'000;
  EXPECT_FALSE(smt::Solver(Resources).solve(Known && IsSame).IsImpossible);
  return smt::Solver(Resources).solve(Known && !IsSame).IsImpossible;
}

void checkEach(ArrayRef<Operation> All) {
  constexpr unsigned Rounds = 40;
  Random Rng(5);
  for (const Operation &Each : All) {
    SCOPED_TRACE(Each.Line);
    Comparison Both(Each.function());
    for (unsigned Round = 0; Round != Rounds && !testing::Test::HasFailure();
         ++Round)
      Both.check(Rng, /*Searches=*/Round < 3 && Each.From == "half");
    ASSERT_TRUE(Both.Compared > Rounds / 2 ||
                StringRef(Each.Line).starts_with("frem"));
  }
}

TEST(Encoding, Integers) { checkEach(integerOperations()); }
TEST(Encoding, Floats) { checkEach(floatOperations()); }
TEST(Encoding, X86) { checkEach(x86Operations()); }

void checkGenerated(std::string (*Generate)(Random &), bool IsStraight) {
  constexpr unsigned Functions = 120, Rounds = 8;
  Random Rng(6);
  unsigned Compared = 0, Folded = 0;
  for (unsigned Count = 0; Count != Functions && !testing::Test::HasFailure();
       ++Count) {
    std::string Text = Generate(Rng);
    SCOPED_TRACE(Text);
    Comparison Both(Text);
    for (unsigned Round = 0; Round != Rounds; ++Round)
      Both.check(Rng, /*Searches=*/IsStraight && Round == 0);
    Compared += Both.Compared;
    Folded += Both.Folded;
  }
  EXPECT_GT(Compared, Functions * Rounds * 3 / 4);
  EXPECT_EQ(Folded > Compared / 2, IsStraight);
}

TEST(Encoding, StraightLines) { checkGenerated(drawStraightFunction, true); }
TEST(Encoding, LoopsAndMemory) { checkGenerated(drawLoopingFunction, false); }

/// Calls a function of <string.h> on two arrays of \p Size. Each is filled with
/// one argument, and has another at some place.
std::string drawStringFunction(Random &Rng, unsigned Size) {
  constexpr StringLiteral Order = "\n%r = call i64 @llvm.scmp(i32 %o, i32 0)",
                          Place = R"(
    %found = icmp ne ptr %o, null
    %to = ptrtoint ptr %o to i64
    %from = ptrtoint ptr %p to i64
    %offset = sub i64 %to, %from
    %r = select i1 %found, i64 %offset, i64 -1)";
  auto [Call, Rest] = Rng.pick<std::pair<StringRef, StringRef>>(
      {{"%r = call i64 @strlen(ptr %p)", ""},
       {"%r = call i64 @strnlen(ptr %p, i64 %n)", ""},
       {"%o = call i32 @strcmp(ptr %p, ptr %q)", Order},
       {"%o = call i32 @strncmp(ptr %p, ptr %q, i64 %n)", Order},
       {"%o = call i32 @memcmp(ptr %p, ptr %q, i64 %n)", Order},
       {"%o = call ptr @strchr(ptr %p, i32 %sought)", Place},
       {"%o = call ptr @memchr(ptr %p, i32 %sought, i64 %n)", Place},
       {"%o = call ptr @stpcpy(ptr %p, ptr %q)", Place}});
  std::array Drawn = {Rng.below(Size), Rng.below(Size), Rng.below(Size + 2)};
  return formatv(R"(
    target triple = "x86_64-unknown-linux-gnu"
    declare i64 @strlen(ptr)
    declare i64 @strnlen(ptr, i64)
    declare i32 @strcmp(ptr, ptr)
    declare i32 @strncmp(ptr, ptr, i64)
    declare i32 @memcmp(ptr, ptr, i64)
    declare ptr @strchr(ptr, i32)
    declare ptr @memchr(ptr, i32, i64)
    declare ptr @stpcpy(ptr, ptr)
    define i64 @f(i8 noundef %a, i8 noundef %b, i8 noundef %c, i8 noundef %d) {{
      %p = alloca [{0} x i8]
      %q = alloca [{0} x i8]
      call void @llvm.memset(ptr %p, i8 %a, i64 {0}, i1 false)
      call void @llvm.memset(ptr %q, i8 %b, i64 {0}, i1 false)
      %in.p = getelementptr i8, ptr %p, i64 {1}
      %in.q = getelementptr i8, ptr %q, i64 {2}
      store i8 %c, ptr %in.p
      store i8 %d, ptr %in.q
      %n = add i64 0, {3}
      %sought = sext i8 %d to i32
      {4}{5}
      ret i64 %r
    })",
                 Size, Drawn[0], Drawn[1], Drawn[2], Call, Rest);
}

/// A short array is unrolled, so there the outcome must be the only one.
TEST(Encoding, Strings) {
  constexpr unsigned Functions = 32, Rounds = 3, Short = 4, Long = 40;
  Random Rng(8);
  for (unsigned Count = 0; Count != Functions && !HasFailure(); ++Count) {
    unsigned Size = Count % 4 == 0 ? Long : Short;
    std::string Text = drawStringFunction(Rng, Size);
    SCOPED_TRACE(Text);
    Comparison Both(Text);
    auto Byte = [&] { return Rng.pick<uint8_t>({0, 1, 200}); };
    for (unsigned Round = 0; Round != Rounds; ++Round)
      EXPECT_TRUE(Both.allowsRun({Byte(), Byte(), Byte(), Byte()}) ||
                  Size == Long);
  }
}

} // namespace
