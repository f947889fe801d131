#include "refine/harness/Encode.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::refine {

std::string encode(const Input &Given) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << Given.Seed;
  for (const auto &[Name, Drawn] : Given.Draws) {
    const InputValue &Value = Drawn.Value;
    OS << ' ' << Name << ' ' << Value.width() << ' '
       << toString(Value.Bits, 16, /*Signed=*/false) << ' '
       << unsigned(Value.What) << ' ' << Value.Region;
  }
  return Text;
}

Input decode(StringRef Text) {
  auto Word = [&] {
    StringRef First;
    std::tie(First, Text) = Text.split(' ');
    return First;
  };
  auto Number = [&] {
    uint64_t Value = 0;
    to_integer(Word(), Value, 10);
    return Value;
  };
  Input Given{.Seed = Number()};
  while (!Text.empty()) {
    Key Name = Number();
    auto Width = unsigned(Number());
    Given.Draws[Name] = {
        {ValueSpec::Role::Proposed, Width},
        {APInt(Width, Word(), 16), InputValue::Kind(Number()), Number()}};
  }
  return Given;
}

} // namespace irwhy::refine
