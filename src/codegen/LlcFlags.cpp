#include "codegen/LlcFlags.h"
#include "finding/Finding.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::codegen {

static std::pair<StringRef, StringRef> splitFlag(StringRef Word) {
  Word = Word.ltrim('-');
  if (Word.size() == 2 && Word[0] == 'O')
    return {"O", Word.drop_front()};
  return Word.contains('=') ? Word.split('=') : std::pair(Word, StringRef("1"));
}

static bool isAboutABI(StringRef Name) {
  return is_contained({"mtriple", "march", "mcpu", "mattr", "target-abi",
                       "float-abi", "relocation-model", "code-model",
                       "emulated-tls", "aarch64-sve-vector-bits-min",
                       "riscv-v-vector-bits-min"},
                      Name);
}

Expected<LlcFlags> LlcFlags::parse(ArrayRef<std::string> Typed,
                                   std::vector<std::string> &Files) {
  LlcFlags Flags;
  while (!Typed.empty()) {
    std::string Word = Typed.consume_front();
    if (Word == "-" || !Word.starts_with('-')) {
      Files.push_back(std::move(Word));
      continue;
    }
    std::string Name = splitFlag(Word).first.str();
    bool IsForOutput = Name == "o" || Name == "filetype";
    if (StringRef(Word).ltrim('-') == Name && !Typed.empty() &&
        (IsForOutput || Name == "O" || Name == "regalloc" || Name == "load" ||
         Name == "global-isel-abort" || Name == "frame-pointer" ||
         (isAboutABI(Name) && Name != "emulated-tls")))
      Word += "=" + Typed.consume_front();
    if (is_contained({"stop-after", "stop-before", "start-after",
                      "start-before", "run-pass", "passes", "opt-bisect-limit",
                      "enable-new-pm", "split-dwarf-output"},
                     Name))
      return badUsage(
          "`codegen` runs all of llc's passes, and so cannot take `" + Word +
              "`",
          Name == "passes" ? "`irwhy explain` takes opt's flags"
                           : "leave it out");
    if (!IsForOutput)
      Flags.Words.push_back(std::move(Word));
  }
  return Flags;
}

std::string LlcFlags::valueOf(StringRef Name) const {
  SmallVector<StringRef> Values;
  for (StringRef Word : Words)
    if (auto [Own, Value] = splitFlag(Word); Own == Name)
      Values.push_back(Value);
  return join(Values, ",");
}

bool LlcFlags::isOn(StringRef Name) const {
  return is_contained({"1", "true"}, StringRef(valueOf(Name)).lower());
}

LlcFlags LlcFlags::without(function_ref<bool(StringRef)> IsDropped) const {
  LlcFlags Result = *this;
  erase_if(Result.Words,
           [&](StringRef Word) { return IsDropped(splitFlag(Word).first); });
  return Result;
}

LlcFlags LlcFlags::with(ArrayRef<std::string> Others) const {
  LlcFlags Result = without([&](StringRef Name) {
    return any_of(
        Others, [&](StringRef Each) { return splitFlag(Each).first == Name; });
  });
  append_range(Result.Words, Others);
  return Result;
}

LlcFlags LlcFlags::forABI() const { return without(std::not_fn(isAboutABI)); }

bool relaxesFloatingPoint(StringRef Name) {
  return Name.contains("fp-math") ||
         is_contained({"fp-contract", "limit-float-precision", "recip"}, Name);
}

} // namespace irwhy::codegen
