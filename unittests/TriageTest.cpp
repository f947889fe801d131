#include "triage/Triage.h"
#include "triage/Stream.h"
#include <gtest/gtest.h>
#include <random>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::triage;

namespace {

/// A file that lasts as long as this, and has no name.
class Saved {
public:
  explicit Saved(StringRef Text) : File(memfd_create("log", 0)) {
    raw_fd_ostream(File, /*shouldClose=*/false) << Text;
    lseek(File, 0, SEEK_SET);
  }
  ~Saved() { close(File); }

  std::string path() const { return "/dev/fd/" + std::to_string(File); }
  const int File;
};

std::optional<Triage> triageText(StringRef Text, StringRef Changed) {
  static const Tree Project = cantFail(Tree::parse(Tree::builtInText(), ""));
  std::optional<Log> Read = expectedToOptional(readLog(Saved(Text).path()));
  if (!Read)
    return std::nullopt;
  Change Patch(Project);
  Patch.addPath(Changed);
  return triage::triage(*Read, Patch, Project, OtherBuilds(*Read), {});
}

/// A change to Value.cpp breaks all of these.
constexpr StringLiteral Breakage = R"(Step 5 (check) failure: check (failure)
...
FAILED: [code=1] lib/IR/CMakeFiles/LLVMCore.dir/Type.cpp.o
c++ -Werror -c /w/llvm/lib/IR/Type.cpp
/w/llvm/lib/IR/Value.cpp:1:1: error: no member named 'x'
FAIL: Clang :: Sema/a.c (1 of 2)
******************** TEST 'Clang :: Sema/a.c' FAILED ********************
Exit Code: -11
# RUN: at line 1
/w/bin/opt -passes=gvn /w/clang/test/Sema/a.c
# | ==1==ERROR: AddressSanitizer: SEGV on unknown address 0x0
# |  #0 0x1 in __sanitizer::internal_strlen(char const*) /w/compiler-rt/lib/sanitizer_common/sanitizer_libc.cpp:1:1
# |  #1 0x2 in llvm::Value::getName() const /w/llvm/lib/IR/Value.cpp:2:1
# |  #2 0x3 in main /w/llvm/tools/opt/opt.cpp:3:1
********************
[ RUN      ] Value.Name
/w/llvm/lib/IR/Value.cpp:3: Failure
[  FAILED  ] Value.Name (0 ms)
Failed Tests (1):
  Clang :: Sema/a.c
make[1]: *** [Makefile:1: all] Error 2
)";

TEST(Triage, NoExcerptOfABreakageIsUnrelated) {
  std::mt19937 Random(1);
  ASSERT_EQ(triageText(Breakage, "llvm/lib/IR/Value.cpp")->Failures.size(), 3U);
  unsigned Classified = 0;
  for (int Round = 0; Round != 1500; ++Round) {
    std::string Text = Breakage.str();
    for (unsigned Cuts = 1 + (Random() % 3); Cuts && !Text.empty(); --Cuts)
      Text.erase(Random() % Text.size(), Random() % (Round % 2 ? 8 : 400));
    if (std::optional<Triage> Found = triageText(Text, "llvm/lib/IR/Value.cpp"))
      for (const triage::Classified &Each : Found->Failures) {
        ++Classified;
        ASSERT_NE(Each.Verdict, Relevance::Unrelated) << Text;
        ASSERT_FALSE(Each.Evidence.empty());
      }
  }
  EXPECT_GT(Classified, 2000U);
}

TEST(Triage, LinesAreTheSameWhereverTheBufferEnds) {
  std::mt19937 Random(2);
  std::vector<std::string> Lines;
  std::string Text;
  for (int Count = 0; Count != 400; ++Count) {
    size_t Size = 1 + (Random() % (Count % 8 ? 600 : 200000));
    std::string Line(Size, char('a' + (Count % 26)));
    Line.back() = '$';
    Text += Line + std::array{"\n", "\r\n", "\r"}[Random() % 3];
    if (Size > Stream::MaxLineBytes)
      Line.erase(0, Size - Stream::MaxLineBytes);
    Lines.push_back(std::move(Line));
  }
  Saved File(Text);
  Stream In(File.File);
  for (const std::string &Each : Lines)
    ASSERT_TRUE(In.nextLine() == Each);
  EXPECT_FALSE(In.nextLine());
}

/// A result file, split where a test's output goes.
struct ResultFormat {
  StringLiteral BeforeOutput, AfterOutput, Newline;

  std::string with(const std::string &Output) const {
    return BeforeOutput.str() + Output + AfterOutput.str();
  }
};

constexpr ResultFormat ResultFormats[] = {
    {R"({"tests": [{"code": "FAIL", "name": "LLVM :: a/t.ll", "output": ")",
     R"(", "metrics": {"size": NaN}}]})", "\\n"},
    {R"(<?xml version="1.0"?><testsuite><testcase classname="LLVM.a" name="t.ll"><failure><![CDATA[)",
     "]]></failure></testcase></testsuite>", "\n"}};

Log logOf(StringRef Text) { return cantFail(readLog(Saved(Text).path())); }

TEST(Triage, ResultsKeepBytesThatTheirFormatForbids) {
  const std::string Line =
      "a.c:1:1: error: \x01 \xFF \xC3 \xC3\xA9 \xEF\xBF\xBF "
      "\xF4\x8F\xB8\x80 <?xml & end";
  for (const ResultFormat &Format : ResultFormats)
    // The line lies across the end of the buffer at each of its bytes.
    for (size_t Shift = 0; Shift != 100; ++Shift) {
      std::string Filler((1 << 18) - Format.BeforeOutput.size() - Shift, ' ');
      Log Read = logOf(Format.with(
          (Filler + Format.Newline + "\x1b[31m" + Line + "\x1b[0m").str()));
      ASSERT_EQ(Read.Failures.size(), 1U);
      ASSERT_EQ(Read.Failures[0].Lines, std::vector{Line});
    }
}

TEST(Triage, ResultsThatAreCutAnywhereSaySo) {
  for (const ResultFormat &Format : ResultFormats) {
    const std::string Line = "a.c:1:1: error: x", Whole = Format.with(Line);
    size_t OutputEnd = Format.BeforeOutput.size() + Line.size();
    for (size_t Size = Format.BeforeOutput.size(); Size != Whole.size();
         ++Size) {
      Log Read = logOf(Whole.substr(0, Size));
      ASSERT_EQ(Read.Failures.size(), 2U) << Size;
      EXPECT_EQ(Read.Failures[0].Name, "LLVM :: a/t.ll");
      EXPECT_TRUE(Size < OutputEnd ||
                  Read.Failures[0].Lines.at(0).starts_with(Line));
      EXPECT_EQ(Read.Failures[1].Name, "the results that are cut off");
    }
  }
}

TEST(Triage, FailuresPastTheLimitAreNotExcused) {
  std::string Text;
  for (size_t Index = 0; Index != Log::MaxFailures + 5; ++Index)
    Text += "FAIL: LLVM :: t" + std::to_string(Index) + ".ll (1 of 1)\n";
  std::optional<Triage> Found = triageText(Text, "lldb/source/Core/Module.cpp");
  EXPECT_EQ(Found->worst(), Relevance::Unknown);
  EXPECT_EQ(Found->Failures.size(), Log::MaxFailures + 1);
}

} // namespace
