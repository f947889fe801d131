#include "triage/Stack.h"
#include "triage/Line.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr size_t MaxFrameBytes = 240;

static bool consumeAddress(StringRef &Text) {
  if (!Text.consume_front("0x"))
    return false;
  Text = withoutSpaces(Text.drop_while(isHexDigit));
  return true;
}

/// `(libc.so.6+0x8c288)` or `(BuildId: 12ab)` at the end.
static void takeModule(StringRef &Text, Frame &Into) {
  while (Text.ends_with(")")) {
    size_t Open = Text.rfind('(');
    StringRef Before = Text.take_front(Open),
              Inside = Text.drop_back().substr(Open + 1);
    if (Open == StringRef::npos)
      return;
    if (has(Inside, "+0x")) {
      auto [Module, Offset] = Inside.take_back(MaxFrameBytes).rsplit('+');
      Into.Module = sys::path::filename(Module, sys::path::Style::windows);
      Into.Offset = Offset;
    } else if (!Inside.starts_with("BuildId: ") &&
               Inside != "<unknown module>") {
      return;
    }
    Text = Before.rtrim();
  }
}

/// `file:line:column` at the end.
static void takePlace(StringRef &Text, Frame &Into) {
  size_t Start = Text.rfind(' ') + 1;
  // A path may have spaces in it.
  if (size_t Root = Text.find('/') - 1;
      Root < Start && Text[Root] == ' ' && !Text.substr(Root).contains(')'))
    Start = Root + 1;
  StringRef File = Text.substr(Start);
  unsigned Line = 0;
  for (size_t Colon; (Colon = File.rfind(':')) != StringRef::npos &&
                     to_integer(File.substr(Colon + 1), Line, 10);)
    File = File.take_front(Colon);
  if (File.size() == Text.size() - Start && File != "<null>" &&
      (Start == 0 || File.find_first_of("/\\") == StringRef::npos ||
       File.contains("operator")))
    return;
  Text = Text.take_front(Start).rtrim();
  if (File != "<null>" && File != "??")
    Into.File = File.take_back(MaxFrameBytes);
  Into.Line = Line;
}

std::optional<std::pair<bool, Frame>> parseFrame(StringRef Line) {
  bool IsNumbered = Line.consume_front("#");
  bool IsFirst = Line.starts_with("0 ");
  if (!consumeDigits(Line) || !Line.starts_with(" "))
    return std::nullopt;
  Line = withoutSpaces(Line);
  Frame Found;
  if (IsNumbered) {
    // ThreadSanitizer gives no address.
    if (!consumeAddress(Line) && !Line.contains("+0x"))
      return std::nullopt;
    Line.consume_front("in ");
    takeModule(Line, Found);
    takePlace(Line, Found);
  } else {
    // Without a symbolizer: `4  opt  0x55d0 llvm::f() + 40`.
    auto [Module, Rest] = Line.split(' ');
    Line = withoutSpaces(Rest);
    if (!Line.starts_with("0x0000") || !consumeAddress(Line))
      return std::nullopt;
    Found.Module = Module.take_back(MaxFrameBytes);
    Line = Line.rsplit(" + ").first;
  }
  if (Line != "<null>")
    Found.Function = Line.take_front(MaxFrameBytes);
  return std::pair(IsFirst, std::move(Found));
}

std::string bareName(StringRef Function) {
  std::string Name;
  for (int Depth = 0; !Function.empty();) {
    if (Function.consume_front("(anonymous namespace)::"))
      continue;
    char Each = Function.front();
    Function = Function.drop_front();
    if (Each == '(' && Depth == 0)
      break;
    if (Each == '<' || Each == '>')
      Depth = std::max(Depth + (Each == '<' ? 1 : -1), 0);
    else if (Depth == 0 && Each == ' ')
      Name.clear();
    else if (Depth == 0)
      Name += Each;
  }
  return Name;
}

bool isSystemFrame(const Frame &Called) {
  static constexpr StringLiteral Modules[] = {"libc.so",    "libc-",
                                              "libpthread", "linux-vdso",
                                              "[vdso]",     "ld-linux",
                                              "libsystem_", "libdyld",
                                              "ucrtbase",   "ntdll",
                                              "kernel32",   "kernelbase"},
                                 Functions[] = {"start_thread",
                                                "clone",
                                                "clone3",
                                                "__clone",
                                                "__clone3",
                                                "thread_start",
                                                "_start",
                                                "__libc_start_main",
                                                "__libc_start_call_main"};
  return any_of(Modules,
                [&](StringRef Each) {
                  return StringRef(Called.Module).starts_with_insensitive(Each);
                }) ||
         is_contained(Functions, Called.Function);
}

static bool isHandler(const Frame &Called) {
  static constexpr StringLiteral Names[] = {"PrintStackTrace",
                                            "RunSignalHandlers",
                                            "SignalHandler",
                                            "PrintStackTraceSignalHandler",
                                            "CrashRecoverySignalHandler",
                                            "CleanupOnSignal",
                                            "HandleAbort",
                                            "SignalAction",
                                            "__restore_rt",
                                            "_sigtramp",
                                            "__kernel_rt_sigreturn",
                                            "raise",
                                            "gsignal",
                                            "abort",
                                            "pthread_kill",
                                            "__pthread_kill_implementation",
                                            "__assert_fail",
                                            "__assert_fail_base",
                                            "__assert_perror_fail",
                                            "__assert_rtn",
                                            "_wassert",
                                            "llvm_unreachable_internal",
                                            "report_fatal_error",
                                            "CheckFailed",
                                            "CheckUnwind",
                                            "__sanitizer_print_stack_trace"};
  std::string Bare = bareName(Called.Function);
  StringRef Name = unqualified(Bare);
  Name.consume_front("__GI_");
  return is_contained(Names, Name);
}

void dropHandlers(std::vector<Frame> &Stack) {
  // The sanitizers' wrappers lie between them.
  constexpr size_t MaxGap = 4;
  size_t End = 0;
  for (size_t At = 0, Gap = 0; At != Stack.size() && Gap != MaxGap; ++At)
    if (isHandler(Stack[At]))
      End = At + 1, Gap = 0;
    else if (!isSystemFrame(Stack[At]))
      ++Gap;
  while (
      End != 0 && End + 1 < Stack.size() && isSystemFrame(Stack[End]) &&
      (Stack[End].Function.empty() || Stack[End].Function.starts_with("_nl_")))
    ++End;
  Stack.erase(Stack.begin(), Stack.begin() + End);
}

} // namespace irwhy::triage
