#include "triage/Line.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {
namespace {

struct Phrase {
  StringLiteral Text;
  Symptom Of;
  /// If not set, the phrase counts only in a line that looks like a program's
  /// message.
  bool IsUnmistakable = false;
};

using enum Symptom;
constexpr Phrase Phrases[] = {
    {"No space left on device", DiskFull},
    {"not enough space on the disk", DiskFull},
    {"no space on device", DiskFull},
    {"Disk quota exceeded", DiskFull},
    {"twisted.internet.error.Connection", LostWorker, true},
    {"twisted.spread.pb.PBConnectionLost", LostWorker, true},
    {"Connection to the other side was lost", LostWorker},
    {"The runner has received a shutdown signal", LostWorker},
    {"lost communication with the server. Verify", LostWorker, true},
    {"(agent lost)", LostWorker, true},
    {"fatal: unable to access", Fetch},
    {"fatal: early EOF", Fetch},
    {"fatal: fetch-pack", Fetch},
    {"fatal: Could not read from remote", Fetch},
    {"fatal: the remote end hung up", Fetch},
    {"error: RPC failed", Fetch},
    {"Assertion `", Assertion},
    {"Assertion '", Assertion},
    {"Assertion \"", Assertion},
    {"Assertion failed", Assertion},
    {"UNREACHABLE executed", Assertion},
    {"Sanitizer: ", Sanitizer},
    {"Sanitizer:DEADLYSIGNAL", Sanitizer, true},
    {"LeakSanitizer has encountered", Sanitizer},
    {": runtime error: ", Sanitizer},
    {"out of memory", OutOfMemory},
    {"out of heap space", OutOfMemory},
    {"Killed signal terminated", OutOfMemory},
    {"virtual memory exhausted", OutOfMemory},
    {"unable to execute command: Killed", OutOfMemory},
    {"Cannot allocate memory", OutOfMemory},
    {"PLEASE submit a bug report", Crash},
    {"Stack dump:", Crash},
    {"LLVM ERROR: ", Crash},
    {"*** Bad machine code: ", Crash},
    {"error in backend: ", Crash},
    {"Segmentation fault", Crash},
    {"Illegal instruction", Crash},
    {"Bus error", Crash},
    {"(core dumped)", Crash, true},
    {"internal compiler error", Crash},
    {"Exception Code: 0x", Crash},
    {"terminate called ", Crash},
    {"seconds without output", Timeout, true},
    {"command timed out", Timeout},
    {"Reached timeout of ", Timeout},
    {"has exceeded the maximum execution time", Timeout, true},
    {"undefined reference to ", Link},
    {"error: undefined symbol", Link},
    {"error: duplicate symbol", Link},
    {"multiple definition of ", Link},
    {"error LNK", Link},
    {"Undefined symbols for ", Link},
    {"error: ld returned", Link},
    {"linker command failed", Link},
    {"lld: error: ", Link},
    {"lld-link: error: ", Link},
    {"ld: cannot find ", Link},
    {"DSO missing from", Link},
    {"CMake Error", Configure},
    {"expected string not found", Mismatch},
    {"excluded string found", Mismatch},
    {"is not on the line after", Mismatch},
    {"is on the same line as", Mismatch},
    {"FileCheck error: ", Mismatch},
    {"diagnostics expected but not seen", Mismatch},
    {"diagnostics seen but not expected", Mismatch},
    {": Failure", Mismatch},
    {"unknown file: Failure", Mismatch},
    {"AssertionError", Mismatch},
    {"error: ", Error},
    {"error C", Error},
    {": fatal: ", Error},
    {"Traceback (most recent call last)", Error},
    {"Error: ", Error},
    {"*** No rule to make", Error},
};

/// Finds all phrases in one pass, by the hash of their first four bytes.
class PhraseIndex {
public:
  PhraseIndex() {
    for (auto [Index, Each] : enumerate(Phrases))
      Next[Index] = std::exchange(First[hash(Each.Text.begin())], Index + 1);
  }

  void scan(StringRef Line, auto Found) const {
    for (size_t At = 0; At + 4 <= Line.size(); ++At)
      for (uint8_t Link = First[hash(Line.data() + At)]; Link;
           Link = Next[Link - 1])
        if (Line.drop_front(At).starts_with(Phrases[Link - 1].Text))
          Found(Phrases[Link - 1], At);
  }

private:
  static size_t hash(const char *Bytes) {
    return (support::endian::read32le(Bytes) * 2654435761U) >> 18;
  }

  std::array<uint8_t, 1 << 14> First = {};
  std::array<uint8_t, std::size(Phrases)> Next = {};
};

} // namespace

StringRef withoutEscapes(StringRef Line, std::string &Scratch) {
  Scratch.clear();
  for (size_t At; (At = Line.find('\x1b')) != StringRef::npos;) {
    Scratch += Line.take_front(At);
    Line = Line.drop_front(At + 1);
    if (Line.consume_front("["))
      Line = Line.drop_while([](char Each) { return Each < '@'; }).substr(1);
    else if (Line.consume_front("]") || Line.consume_front("_"))
      Line = Line.drop_until(
          [](char Each) { return Each == '\a' || Each == '\x1b'; });
    else
      Line = Line.substr(Line.starts_with("(") ? 2 : 1);
    Line.consume_front("\a");
  }
  return Scratch += Line;
}

/// `12:34:56`, with any date before it, fraction and zone after it, and
/// brackets around it.
static bool consumeTimestamp(StringRef &Line) {
  StringRef Rest = Line;
  bool IsBracketed = Rest.consume_front("[");
  if (Rest.size() > 11 && isDigit(Rest[0]) && Rest[4] == Rest[7] &&
      (Rest[4] == '-' || Rest[4] == '/'))
    Rest = Rest.drop_front(11);
  if (Rest.size() < 8 || Rest[2] != ':' || Rest[5] != ':' ||
      !isDigit(Rest[0]) || !isDigit(Rest[7]))
    return false;
  Rest = Rest.drop_front(8).drop_while([](char Each) {
    return isDigit(Each) || StringRef(".,:+-Z").contains(Each);
  });
  if (IsBracketed && !Rest.consume_front("]"))
    return false;
  Line = Rest;
  return true;
}

static StringRef withoutBlanks(StringRef Line) {
  while (!Line.empty() &&
         (isSpace(Line.front()) || Line.starts_with("\xC2\xA0")))
    Line = Line.drop_front(Line.front() == '\xC2' ? 2 : 1);
  return Line;
}

StringRef clean(StringRef Line, std::string &Scratch) {
  if (Line.contains('\x1b'))
    Line = withoutEscapes(Line, Scratch);
  // `gh run view --log` puts the job and the step first.
  if (size_t Tab = Line.find('\t'); Tab != StringRef::npos) {
    StringRef Rest = Line.substr(Tab + 1).split('\t').second;
    Rest.consume_front("\xEF\xBB\xBF");
    if (consumeTimestamp(Rest))
      Line = Rest;
  }
  do
    Line = withoutBlanks(Line);
  while (Line.consume_front("> ") || Line.consume_front(">> ") ||
         Line.consume_front("| ") || (Line == ">" && Line.consume_front(">")) ||
         consumeTimestamp(Line) || Line.consume_front("##[error]"));
  while (!Line.empty() && isSpace(Line.back()))
    Line = Line.drop_back();
  return Line;
}

/// Whether \p Before, which a phrase follows, is how a message starts.
static bool startsMessage(StringRef Before, StringRef Line) {
  if (Before.empty() || Before.starts_with("==") || all_of(Before, isAlnum) ||
      Before == "fatal ")
    return true;
  auto [Word, Rest] = Line.split(' ');
  if (Word.ends_with(':') || Rest.starts_with(": "))
    return !Word.contains('"') && !Word.starts_with("CHECK");
  // A path may have spaces in it.
  StringRef Place = Line.split(": ").first.rtrim(')');
  return !Place.empty() && isDigit(Place.back()) &&
         Place.rtrim("0123456789,").find_last_of(":(") + 1 ==
             Place.rtrim("0123456789,").size() &&
         !Place.contains('"');
}

Symptom symptomOf(StringRef Line) {
  static const PhraseIndex Index;
  Symptom Best = None;
  size_t First = Line.size();
  // A message says what it is early.
  Index.scan(Line.take_front(2048), [&](const Phrase &Each, size_t At) {
    First = std::min(First, At);
    if (Each.Of <= Best)
      return;
    StringRef Before = Line.take_front(At),
              After = Line.drop_front(At + Each.Text.size());
    // Programs put `strerror` last, after any words of their own.
    bool IsErrno = Each.Of == DiskFull && After.empty() &&
                   Before.ends_with(": ") && isAlpha(Line.front()) &&
                   !Before.contains("CHECK");
    if (!Each.IsUnmistakable && !IsErrno && !startsMessage(Before, Line))
      return;
    if ((Each.Text != "error C" || consumeDigits(After)) &&
        (Each.Text != ": Failure" || After.empty()))
      Best = Each.Of;
  });
  if (Best == None)
    return None;
  StringRef Before = Line.take_front(First);
  for (StringRef NotAnError : {"warning: ", "Warning: ", "note: ", "remark: ",
                               "symbolizer: ", "Symbolizer: ", "HINT: "})
    if (Before.contains(NotAnError))
      return None;
  // The compiler quotes the source, which may say anything.
  if (StringRef Rest = Line; consumeDigits(Rest) && Rest.starts_with(" | "))
    return None;
  if (Line.contains("static assertion") || Line.contains("static_assert") ||
      Line.contains("#error"))
    return Error;
  return Best;
}

static bool endsWord(char Each) {
  return isSpace(Each) || StringRef("'\"`()<>[],;=|").contains(Each);
}

SmallVector<std::string> pathsIn(StringRef Text) {
  SmallVector<std::string> Paths;
  while (!(Text = Text.drop_while(endsWord)).empty()) {
    StringRef Word = Text.take_until(endsWord);
    Text = Text.drop_front(Word.size());
    if (Word.size() > 2 && Word[1] == ':' && isAlpha(Word[0]))
      Word = Word.drop_front(2);
    Word = Word.split(':').first.rtrim(".!");
    if (Word.find_first_of("./\\") == StringRef::npos)
      continue;
    SmallString<128> Path(
        sys::path::convert_to_slash(Word, sys::path::Style::windows));
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Paths.emplace_back(Path);
  }
  return Paths;
}

std::string masked(StringRef Text) {
  std::string Mask;
  size_t WordStart = 0;
  while (!Text.empty()) {
    char Each = Text.front();
    if (isDigit(Each) &&
        (Mask.empty() || !(isAlnum(Mask.back()) || Mask.back() == '_'))) {
      Text = Text.drop_while(Text.consume_front("0x") ? isHexDigit : isDigit);
      Mask += '#';
      continue;
    }
    Text = Text.drop_front();
    if (Each == '/' || Each == '\\')
      Mask.resize(WordStart);
    else
      Mask += Each;
    if (endsWord(Each))
      WordStart = Mask.size();
  }
  return Mask;
}

} // namespace irwhy::triage
