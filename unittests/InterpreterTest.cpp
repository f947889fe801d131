// The interpreter's interface to the engines that are built on it.

#include "Harness.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::exec;
using namespace irwhy::test;

namespace {

TEST(Interpreter, EachRunStartsFromFreshMemory) {
  auto Loaded = load(R"(
    @count = global i32 40
    define i32 @main() {
      %old = atomicrmw add ptr @count, i32 2 seq_cst
      %new = load i32, ptr @count
      ret i32 %new
    })");
  Interpreter Program(*Loaded);
  EXPECT_EQ(Program.run({}).Status, 42);
  EXPECT_EQ(Program.run({}).Status, 42);
}

TEST(Interpreter, ChoicesDecideFreezeAndReplay) {
  auto Loaded =
      load("define i64 @f() {\n %x = freeze i64 poison\n ret i64 %x\n}");
  Interpreter Program(*Loaded);
  auto Run = [&](const Choices &Given) {
    return describe(Program.run({.Entry = "f", .ForFreeze = Given}));
  };
  EXPECT_EQ(Run({}), "0 ");
  EXPECT_EQ(Run(Choices::fixed(7)), "7 ");
  EXPECT_EQ(Run(Choices::random(1)), Run(Choices::random(1)));
  EXPECT_NE(Run(Choices::random(1)), Run(Choices::random(2)));
}

TEST(Interpreter, AnObserverSeesBlocksAndComparisons) {
  struct Recorder : Observer {
    std::string Seen;
    void entered(const BasicBlock &Block) override {
      Seen += Block.getName().str() + ": ";
    }
    void compared(const Instruction &I, bool Holds) override {
      Seen += formatv("{0}={1} ", I.getName(), Holds);
    }
    void executing(const Instruction &I) override {
      Seen += formatv("{0} ", I.getOpcodeName());
    }
  } Observing;
  auto Loaded = load(R"(
    define void @main() {
    entry:
      br label %loop
    loop:
      %i = phi i8 [0, %entry], [1, %loop]
      %c = icmp eq i8 %i, 0
      br i1 %c, label %loop, label %done
    done:
      ret void
    })");
  Interpreter(*Loaded, {.Observing = &Observing}).run({});
  EXPECT_EQ(Observing.Seen, "entry: loop: c=true loop: c=false done: ");
  Observing.Seen.clear();
  Observing.SeesAll = true;
  Interpreter(*Loaded, {.Observing = &Observing}).run({});
  EXPECT_EQ(Observing.Seen,
            "entry: loop: icmp c=true br loop: icmp c=false br done: ret ");
}

/// Whether the result of a function with this body is found to be
/// nondeterministic.
bool isNondet(StringRef Body) {
  auto Loaded = load(formatv("@a = global [4 x i32] zeroinitializer, align 16\n"
                             "@b = global i32 0\n"
                             "define i64 @f() {{\n{0}\n  ret i64 %r\n}",
                             Body));
  Outcome Run = Interpreter(*Loaded).run({.Entry = "f", .Record = true});
  EXPECT_TRUE(Run.finished());
  return Run.Decided.has_value();
}

/// The marks of %r, an i8 that \p Body computes, under the rules of \p Release.
MarkSet marksUnder(unsigned Release, const std::string &Body) {
  auto IR =
      load("@a = global i8 0\ndefine i8 @f() {\n" + Body + "\nret i8 %r\n}");
  Outcome Run = Interpreter(*IR, {.Semantics = {Release}})
                    .run({.Entry = "f", .Record = true});
  EXPECT_TRUE(Run.finished());
  return Run.Result.front().Marks & (mark::IllDefined | mark::Nondet);
}

TEST(Interpreter, OlderReleasesGaveUndefForPoison) {
  const std::pair<unsigned, const char *> FirstWithPoison[] = {
      {7, "%r = fptosi float 1.0e3 to i8"},
      {7, "%r = extractelement <2 x i8> zeroinitializer, i32 2"},
      {7, "%f = fdiv ninf float 1.0, 0.0\n %i = bitcast float %f to i32\n"
          "%r = trunc i32 %i to i8"},
      {14, "%r = call i8 @llvm.cttz(i8 0, i1 true)"},
      {17, "%v = shufflevector <1 x i8> zeroinitializer, <1 x i8> poison,"
           " <1 x i32> undef\n %r = extractelement <1 x i8> %v, i32 0"}};
  for (auto [Release, Body] : FirstWithPoison) {
    EXPECT_EQ(marksUnder(Release - 1, Body) & mark::IllDefined, mark::Undef)
        << Body;
    EXPECT_EQ(marksUnder(Release, Body) & mark::IllDefined, mark::Poison)
        << Body;
  }
}

TEST(Interpreter, OlderReleasesMakeAZeroOffsetNondet) {
  auto From = [](const std::string &Offset) {
    return "%p = getelementptr i8, ptr @a, i64 " + Offset +
           "\n %q = getelementptr inbounds i8, ptr %p, i64 0\n"
           "%c = icmp eq ptr %p, %q\n %r = zext i1 %c to i8";
  };
  EXPECT_EQ(marksUnder(16, From("9")), mark::Nondet);
  EXPECT_EQ(marksUnder(16, From("1")), 0);
  EXPECT_EQ(marksUnder(17, From("9")), 0);
}

TEST(Interpreter, NondeterminismIsTrackedToItsUse) {
  EXPECT_TRUE(isNondet("%r = freeze i64 undef"));
  EXPECT_FALSE(isNondet("%unused = freeze i64 undef\n %r = freeze i64 3"));
  EXPECT_TRUE(isNondet("%r = ptrtoint ptr @a to i64"));
  EXPECT_TRUE(isNondet("store ptr @b, ptr @a\n %r = load i64, ptr @a"));
  EXPECT_TRUE(isNondet(
      "%p = getelementptr i8, ptr @a, i64 1\n store ptr @b, ptr %p, align 1\n"
      "%r = load i64, ptr @a"));
  EXPECT_TRUE(
      isNondet("%s = alloca ptr\n store ptr @b, ptr %s\n"
               "call void @llvm.memcpy(ptr @a, ptr %s, i64 4, i1 false)\n"
               "%r = load i64, ptr @a"));
  EXPECT_TRUE(isNondet(
      "%x = ptrtoint ptr @b to i64\n %y = add i64 %x, u0x1000000000000000\n"
      "%p = inttoptr i64 %y to ptr\n store ptr %p, ptr @a\n"
      "%r = load i64, ptr @a"));
  EXPECT_TRUE(isNondet("%n = fdiv double 0.0, 0.0\n"
                       "%c = call i1 @llvm.is.fpclass(double %n, i32 1)\n"
                       "%r = zext i1 %c to i64"));
  EXPECT_FALSE(isNondet("%x = ptrtoint ptr @a to i64\n %r = and i64 %x, 15"));
  EXPECT_TRUE(isNondet("%x = ptrtoint ptr @a to i64\n %r = and i64 %x, 31"));
  EXPECT_FALSE(
      isNondet("%x = ptrtoint ptr @a to i64\n %y = add i64 %x, 8\n %r = "
               "sub i64 %y, %x"));
  EXPECT_TRUE(isNondet("%c = icmp ult ptr @a, @b\n %r = zext i1 %c to i64"));
  EXPECT_FALSE(isNondet("%c = icmp eq ptr @a, @b\n %r = zext i1 %c to i64"));
  EXPECT_TRUE(
      isNondet("%n = fdiv double 0.0, 0.0\n %r = bitcast double %n to i64"));
  EXPECT_FALSE(
      isNondet("%n = fdiv double 0.0, 0.0\n %c = fcmp uno double %n, 0.0\n"
               "%r = zext i1 %c to i64"));
  EXPECT_TRUE(isNondet(
      "%n = fadd reassoc double 1.0, 2.0\n %r = fptosi double %n to i64"));
  EXPECT_TRUE(isNondet(
      "%n = fsub nsz double 1.0, 1.0\n %r = bitcast double %n to i64"));
}

} // namespace
