// printf, puts, fwrite and their relatives, which passes turn into one another.
//
// Such a call is an event that is spelt by what it writes, as a series of bytes
// and of strings that are not known yet. These two come to the same:
//
//   printf("%s%c", s, 10)        puts(s)        ; to stdout: the string s, 10
//
// Their results are unrelated, so a pass may make that change only if the
// result does not matter.

#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

constexpr int64_t MaxOutputBytes = 256;

class OutputEncoder {
public:
  OutputEncoder(Encoder &E, const CallBase &Site, Operands In)
      : E(E), Site(Site), In(In) {}

  std::optional<SymValue> run(LibFunc Which);

private:
  std::optional<std::string> constantAt(const SymScalar &Pointer);
  void add(const SymScalar &Value, Type *Ty, char Kind);
  void addByte(const SymScalar &Value) {
    add(derive(Value.Bits.resize(8), Value), Type::getInt8Ty(Site.getContext()),
        'c');
  }
  void addByte(char Byte) {
    addByte(SymScalar::of(E.Z.number(8, uint8_t(Byte))));
  }
  void addStream(unsigned Index) {
    add(In[Index][0], Site.getArgOperand(Index)->getType(), 'f');
  }
  void addString(unsigned Index);
  bool addFormat(unsigned Index);
  bool addItems();
  bool addAll(LibFunc Which);

  Encoder &E;
  const CallBase &Site;
  Operands In;
  /// Its name has a letter for each value: a file, a character or a string.
  Meaning Written{"output "};
  bool IsEmpty = true;
  /// The pointers that are read, and for at least how many bytes.
  SmallVector<std::pair<SymScalar, uint64_t>, 2> Reads;
};

std::optional<std::string> OutputEncoder::constantAt(const SymScalar &Pointer) {
  if (!Pointer.Poison.isFalse() || E.Out.Nondet.mayVary(Pointer.Bits))
    return std::nullopt;
  std::string Text;
  for (int64_t Index : seq(MaxOutputBytes)) {
    SymScalar Byte =
        E.Out.History.read(E.Now.Mem, {Pointer.offsetBy(Index), 1}).Value;
    std::optional<APInt> Bits = Byte.Bits.constant();
    if (!Bits || !Byte.Poison.isFalse())
      break;
    if (Bits->isZero()) {
      Reads.emplace_back(Pointer, Index + 1);
      return Text;
    }
    Text += char(Bits->getZExtValue());
  }
  return std::nullopt;
}

void OutputEncoder::add(const SymScalar &Value, Type *Ty, char Kind) {
  Written.Name += Kind;
  IsEmpty &= Kind == 'f';
  Written.Values.push_back(Value);
  Written.Types.push_back(Ty);
}

void OutputEncoder::addString(unsigned Index) {
  const SymScalar &Pointer = In[Index][0];
  if (std::optional<std::string> Text = constantAt(Pointer)) {
    for (char Each : *Text)
      addByte(Each);
    return;
  }
  Reads.emplace_back(Pointer, 1);
  add(Pointer, Site.getArgOperand(Index)->getType(), 's');
}

bool OutputEncoder::addFormat(unsigned Index) {
  std::optional<std::string> Format = constantAt(In[Index][0]);
  if (!Format)
    return false;
  for (StringRef Rest = *Format; !Rest.empty();) {
    Type *Next = Index + 1 < In.size()
                     ? Site.getArgOperand(Index + 1)->getType()
                     : nullptr;
    if (Rest.consume_front("%%")) {
      addByte('%');
    } else if (Next && Next->isPointerTy() && Rest.consume_front("%s")) {
      addString(++Index);
    } else if (Next == Site.getType() && Rest.consume_front("%c")) {
      addByte(In[++Index][0]);
    } else if (Rest.front() != '%') {
      addByte(Rest.front());
      Rest = Rest.drop_front();
    } else {
      return false;
    }
  }
  return true;
}

/// For fwrite.
bool OutputEncoder::addItems() {
  const Term &Size = In[1][0].Bits, &Count = In[2][0].Bits;
  std::optional<APInt> Bytes = (Size * Count).constant();
  if (!Bytes || Bytes->ugt(MaxOutputBytes) ||
      !overflows(Instruction::Mul, Size, Count, /*Signed=*/false).isFalse())
    return false;
  const SymScalar &Start = In[0][0];
  Reads.emplace_back(Start, Bytes->getZExtValue());
  for (int64_t Index : seq(Bytes->getSExtValue()))
    addByte(E.Out.History.read(E.Now.Mem, {Start.offsetBy(Index), 1}).Value);
  return true;
}

bool OutputEncoder::addAll(LibFunc Which) {
  switch (Which) {
  case LibFunc_printf:
    return addFormat(0);
  case LibFunc_putchar:
    addByte(In[0][0]);
    return true;
  case LibFunc_puts:
    addString(0);
    addByte('\n');
    return true;
  case LibFunc_fprintf:
    addStream(0);
    return addFormat(1);
  case LibFunc_fputc:
  case LibFunc_putc:
    addStream(1);
    addByte(In[0][0]);
    return true;
  case LibFunc_fputs:
    addStream(1);
    addString(0);
    return true;
  case LibFunc_fwrite:
    addStream(3);
    return addItems();
  default:
    return false;
  }
}

std::optional<SymValue> OutputEncoder::run(LibFunc Which) {
  if (!addAll(Which))
    return std::nullopt;
  for (const auto &[Pointer, Size] : Reads)
    reachBytes(E, Pointer, Pointer.Bits.like(int64_t(Size)));
  SmallVector<Term> DependsOn = {E.Now.Count};
  if (Which == LibFunc_fwrite)
    DependsOn.push_back(In[2][0].Bits);
  // There is no event then, but the stream must still be open.
  if (IsEmpty && !Written.Values.empty())
    E.mayBreak("a stream to which nothing is written");
  if (!IsEmpty)
    callUnknown(E, Site, In, &Written);
  else if (Which != LibFunc_fputs)
    return SymValue{
        SymScalar::of(E.Z.number(Site.getType()->getIntegerBitWidth(), 0))};
  else if (!Site.use_empty())
    E.approximate("the result of fputs with an empty string");
  SymInput Result = E.Shared.result(Site.getCalledFunction()->getName(),
                                    DependsOn, 0, Site.getType());
  return SymValue{SymScalar::of(Result.Value.Bits)};
}

} // namespace

std::optional<SymValue> callOutput(Encoder &E, const CallBase &Site,
                                   LibFunc Which, Operands In) {
  return OutputEncoder(E, Site, In).run(Which);
}

} // namespace irwhy::refine::smt
