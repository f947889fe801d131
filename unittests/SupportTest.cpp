#include "Harness.h"
#include "pipeline/OptLog.h"
#include "pipeline/PassText.h"
#include "support/Background.h"
#include "support/Demangle.h"
#include "support/Diff.h"
#include "support/Native.h"
#include "support/Shell.h"
#include "support/Text.h"
#include <sys/wait.h>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

constexpr ChildLimits Roomy = {uint64_t(1) << 30, 60};

size_t longestCommon(ArrayRef<std::string> A, ArrayRef<std::string> B) {
  std::vector<std::vector<size_t>> Best(A.size() + 1,
                                        std::vector<size_t>(B.size() + 1));
  for (size_t I = 0; I != A.size(); ++I)
    for (size_t J = 0; J != B.size(); ++J)
      Best[I + 1][J + 1] = A[I] == B[J]
                               ? Best[I][J] + 1
                               : std::max(Best[I][J + 1], Best[I + 1][J]);
  return Best.back().back();
}

/// Returns how many lines were kept.
size_t expectEditsApply(const std::vector<std::string> &Old,
                        const std::vector<std::string> &New) {
  std::vector<std::string> Before, After;
  size_t Kept = 0;
  for (auto [What, Index] : diffLines(Old, New)) {
    if (What != Edit::Kind::Add)
      Before.push_back(Old.at(Index));
    if (What != Edit::Kind::Remove)
      After.push_back(What == Edit::Kind::Add ? New.at(Index) : Old.at(Index));
    Kept += What == Edit::Kind::Keep;
  }
  EXPECT_EQ(Before, Old);
  EXPECT_EQ(After, New);
  return Kept;
}

TEST(Diff, IsCorrectAndShortest) {
  Random Rng(1);
  for (int Trial = 0; Trial != 2000; ++Trial) {
    std::vector<std::string> Old(Rng.below(12)), New(Rng.below(12));
    for (std::string &Line : concat<std::string>(Old, New))
      Line = Rng.pick({"a", "b", "c"});
    ASSERT_EQ(expectEditsApply(Old, New), longestCommon(Old, New));
  }
}

TEST(Diff, ReplacesAStretchThatDiffersTooMuch) {
  std::vector<std::string> Old(3000, "a"), New(3000, "b");
  Old.front() = Old.back() = New.front() = New.back() = "same";
  EXPECT_EQ(expectEditsApply(Old, New), 2U);
}

TEST(ShellCommand, KeepsEveryWordAsItIs) {
  Random Rng(1);
  StringRef Alphabet = "a= '\"\\$`*<>;(&!#~\n";
  std::vector<std::string> Words = {"printf", "%s|"};
  std::string Expected;
  for (int Count = 0; Count != 300; ++Count) {
    std::string &Word = Words.emplace_back(Rng.below(6), ' ');
    for (char &C : Word)
      C = Alphabet[Rng.below(Alphabet.size())];
    Expected += Word + "|";
  }
  EXPECT_EQ(cantFail(runProgram(Roomy, {"sh"}, shellCommand(Words))).Log,
            Expected);
}

TEST(Child, EndingsAreToldApart) {
  using enum ChildResult::Ending;
  auto EndOf = [](ChildLimits Limits, function_ref<void(raw_ostream &)> Work) {
    return cantFail(runInChild(Limits, Work)).How;
  };
  EXPECT_EQ(EndOf(Roomy, [](raw_ostream &) {}), Exited);
  EXPECT_EQ(EndOf(Roomy, [](raw_ostream &) { abort(); }), Crashed);
  EXPECT_EQ(EndOf(Roomy, [](raw_ostream &) { raise(SIGKILL); }), Killed);
#if !LLVM_ADDRESS_SANITIZER_BUILD
  EXPECT_EQ(
      EndOf(Roomy,
            [](raw_ostream &OS) { OS << std::string(size_t(1) << 31, 'x'); }),
      OutOfMemory);
#endif
  EXPECT_EQ(EndOf({Roomy.MemoryBytes, 0.05},
                  [](raw_ostream &) {
                    while (true)
                      std::ignore = clock();
                  }),
            OutOfTime);
}

TEST(Child, ResultsComeInOrderAndTheRestAreEnded) {
  int Started = 0;
  std::string Taken;
  cantFail(runInOrder(
      Roomy, {.Jobs = 4}, [&] { return ++Started != 0; },
      [&](raw_ostream &OS) {
        // The later ones end sooner, but for those that are not waited for.
        if (Started > 6)
          pause();
        usleep(5000 * (6 - Started));
        OS << Started;
      },
      [&](const ChildResult &Each) {
        return (Taken += Each.Output).size() != 6;
      }));
  EXPECT_EQ(Taken, "123456");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Background, ItEndsWithoutItsParentReadingItsOutput) {
  std::string Long(1 << 20, 'x');
  auto First = cantFail(BackgroundChild::start(
      {UINT64_MAX, 0}, [&](raw_ostream &Output) { Output << Long; }));
  ChildResult Sibling =
      cantFail(runInChild({UINT64_MAX, 0}, [&](raw_ostream &Output) {
        Output << First->isOwn() << First->waitAsSibling().size();
      }));
  EXPECT_EQ(Sibling.Output, "01048576");
  EXPECT_EQ(First->wait().Output, Long);
}

TEST(Background, EachCopyStartsFromWhereTheChildWaits) {
  auto Child =
      cantFail(BackgroundChild::start({UINT64_MAX, 0}, [](raw_ostream &Output) {
        std::string State = "a";
        while (!BackgroundChild::continueInCopy())
          State += 'b';
        if (State == "abb")
          abort();
        Output << (State += State == "a" ? "-long" : "");
      }));
  for (const auto &Expected : std::vector<std::optional<std::string>>{
           "a-long", "ab", std::nullopt, "abbb"}) {
    EXPECT_EQ(Child->waitForCopy(), Expected);
    Child->resume();
  }
  Child.reset();
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Shell, TheFileIsOneWordInAnyQuotes) {
  for (StringRef Word :
       {"{}", "{} | (f() { cat {}; }; f x)", "'{}'", "\"{}\"", "''{}\"\"",
        "\"$(printf %s {})\"", "\"$(printf %s '{}')\""}) {
    ChildResult Run = cantFail(runOnFile("true \\' \"'\"; cat " + Word.str(),
                                         "a *;$(b) \"c'", "contents", 60));
    EXPECT_EQ(Run.Log, "contents") << Word.str();
  }
}

TEST(PassText, APassKeepsItsParametersAndItsAdaptor) {
  std::vector<std::string> Alone;
  for (const WrittenPass &Pass :
       listPasses("ipsccp,cgscc(devirt<4>(inline,function<eager-inv>(gvn<pre>,"
                  "loop-mssa(licm))))"))
    Alone.push_back(Pass.Alone);
  EXPECT_EQ(Alone, (std::vector<std::string>{"ipsccp", "cgscc(inline)",
                                             "function(gvn<pre>)",
                                             "function(loop-mssa(licm))"}));
}

TEST(PassText, AnAdaptorGoesWithItsLastPass) {
  auto Without = [](StringRef Pipeline, ArrayRef<int> Dropped) {
    int Index = 0;
    return withoutPasses(Pipeline,
                         [&] { return is_contained(Dropped, Index++); });
  };
  StringRef Nested = "ipsccp,function<eager-inv>(gvn<pre>,loop(licm)),dce";
  EXPECT_EQ(Without(Nested, {}), Nested);
  EXPECT_EQ(Without(Nested, {0, 2}), "function<eager-inv>(gvn<pre>),dce");
  EXPECT_EQ(Without(Nested, {1, 2}), "ipsccp,dce");
  EXPECT_EQ(Without("-sroa -gvn -dce", {1}), "-sroa -dce");
}

TEST(OptLog, AStackIsTheSameWhereverItIsLoaded) {
  std::vector<uint64_t> Sites = {0x1dd, 0xab2};
  EXPECT_EQ(
      parseStackDump("#0 0x000056331700187b PrintStackTrace (opt+0x187b)\n"
                     "#1 0x00007ff0d865a050 (/lib/libc.so.6+0x3c050)\n"
                     "#2 0x00005633170e21dd fold(int) (opt+0xe21dd)\n"
                     "#3 0x0000563317033ab2 main (opt+0x33ab2)\n"),
      Sites);
  EXPECT_EQ(parseStackDump("opt(+0x187b)[0x7fea9900187b]\n"
                           "/lib/libc.so.6(+0x3c050)[0x7fea98c5a050]\n"
                           "opt(_Z4foldi+0x96)[0x7fea990e21dd]\n"
                           "opt(main+0x712)[0x7fea99033ab2]\n"),
            Sites);
}

TEST(Native, TheProgramPrintsButOpensNoFile) {
  ChildResult Ran = cantFail(runNatively(R"(
    @path = constant [10 x i8] c"/dev/null\00"
    declare i32 @puts(ptr)
    declare i32 @open(ptr, i32, ...)
    define i32 @main() {
      call i32 @puts(ptr @path)
      %file = call i32 (ptr, i32, ...) @open(ptr @path, i32 0)
      %refused = icmp eq i32 %file, -1
      %status = select i1 %refused, i32 7, i32 0
      ret i32 %status
    })",
                                         Roomy));
  EXPECT_EQ(Ran.Log, "/dev/null\n");
  EXPECT_EQ(Ran.describeStatus(), "exit status 7");
}

TEST(PassText, TheFixpointCheckIsTurnedOff) {
  EXPECT_EQ(withoutFixpointCheck("function(instcombine,aggressive-instcombine),"
                                 "instcombine<max-iterations=2>"),
            "function(instcombine<no-verify-fixpoint>,aggressive-instcombine),"
            "instcombine<max-iterations=2;no-verify-fixpoint>");
}

TEST(Demangle, KnowsCxxAndRust) {
  EXPECT_EQ(demangledName("_ZNK4Grid2atEi"), "Grid::at(int) const");
  EXPECT_EQ(demangledBaseName("_Z3maxIiET_S0_S0_"), "max<int>");
  EXPECT_EQ(
      demangledName(
          "_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE.llvm.7"),
      "core::ptr::drop_in_place<u8>");
  EXPECT_EQ(demangledName("_RNvCs1234_4demo5parse"), "demo::parse");
  for (StringRef Plain : {"main", "_Z", "_Zero", "_Run", ".str", ""})
    EXPECT_EQ(demangledName(Plain), Plain);
  EXPECT_TRUE(isStandardLibrarySymbol("_ZSt4moveIRiEOT_S1_"));
  EXPECT_FALSE(isStandardLibrarySymbol("_Z4namev"));
}

TEST(Demangle, LeavesQuotationsAlone) {
  EXPECT_EQ(demangleWithin("@_Z1fi calls @\"_Z1gi\"(1), @main and @_Z1hv."),
            "f(int) calls g(1), @main and h().");
  for (StringRef Text :
       {"at `call void @_Z1fv()`", "prints \"\\\"@_Z1fv\"", "@", "@\"", "@@ `"})
    EXPECT_EQ(demangleWithin(Text), Text);
}

TEST(Demangle, CutsOffANameThatDoublesAtEachLevel) {
  // P<A, A>, then P of two of those, and so on.
  std::string Symbol = "_Z1f1PI1AS0_E";
  for (char Last : StringRef("123456789ABCDEFGHIJKLMNOPQRSTUVWXY"))
    Symbol += formatv("S_IS{0}_S{0}_E", Last);
  EXPECT_EQ(demangledName(Symbol), "f(...)");
}

} // namespace
