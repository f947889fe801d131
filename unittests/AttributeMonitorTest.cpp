// The monitor, with its stack of tracked arguments and its shortcuts, against
// the plainest reading of the rules: each pointer carries the set of all the
// arguments that it is based on, and each access is compared with every earlier
// one.

#include "Harness.h"
#include "exec/monitor/ByteSet.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

class ProgramWriter {
public:
  explicit ProgramWriter(unsigned Seed) : Rng(Seed) {
    std::string Body;
    std::vector<Pointer> Pointers = {{"@data"}};
    statements(Body, Pointers, 0);
    Text += "@data = global [64 x i8] zeroinitializer\n"
            "@boxes = global [2 x ptr] [ptr @data, ptr @data]\n"
            "define void @entry() {\n" +
            Body + "ret void\n}\n";
  }

  std::string Text;
  bool IsUndefined = false;

private:
  struct Pointer {
    std::string Name;
    unsigned Offset = 0;
    std::set<size_t> BasedOn = {};
  };
  struct Access {
    unsigned Begin, End;
    bool Writes, IsOwn;
  };
  struct Parameter {
    StringRef Attribute;
    bool IsActive = true;
    std::vector<Access> Seen = {};
  };

  std::string fresh() { return "%v" + std::to_string(Names++); }
  Pointer pickFrom(const std::vector<Pointer> &Pointers) {
    return Pointers[Rng.below(Pointers.size())];
  }
  static std::string box(size_t Index) {
    return formatv("getelementptr (ptr, ptr @boxes, i64 {0})", Index);
  }
  void access(std::string &Body, const Pointer &Through);
  Pointer call(std::string &Body, const std::vector<Pointer> &Pointers,
               unsigned Depth);
  void statements(std::string &Body, std::vector<Pointer> &Pointers,
                  unsigned Depth);

  Random Rng;
  unsigned Names = 0;
  std::vector<Parameter> AllParameters;
  std::array<Pointer, 2> Boxes;
};

void ProgramWriter::access(std::string &Body, const Pointer &Through) {
  bool Writes = Rng.oneIn(2);
  unsigned Size = Rng.pick({1U, 2U, 4U});
  Body += Writes ? formatv("store i{0} 1, ptr {1}, align 1\n", 8 * Size,
                           Through.Name)
                       .str()
                 : formatv("{0} = load i{1}, ptr {2}, align 1\n", fresh(),
                           8 * Size, Through.Name)
                       .str();
  for (auto [Index, Param] : enumerate(AllParameters)) {
    Access New{Through.Offset, Through.Offset + Size, Writes,
               Through.BasedOn.contains(Index)};
    if (!Param.IsActive) {
      IsUndefined |= New.IsOwn && Param.Attribute == "captures(none)";
      continue;
    }
    IsUndefined |= New.IsOwn && Writes && Param.Attribute == "readonly";
    for (const Access &Old : Param.Seen)
      IsUndefined |= Param.Attribute == "noalias" && Old.IsOwn != New.IsOwn &&
                     (Old.Writes || Writes) && Old.Begin < New.End &&
                     New.Begin < Old.End;
    Param.Seen.push_back(New);
  }
}

ProgramWriter::Pointer ProgramWriter::call(std::string &Body,
                                           const std::vector<Pointer> &Pointers,
                                           unsigned Depth) {
  size_t First = AllParameters.size();
  std::vector<Pointer> Inside;
  std::vector<std::string> Parameters, Arguments;
  for (int Count = 0; Count != 2; ++Count) {
    Pointer Given = pickFrom(Pointers);
    auto Attribute = Rng.pick<StringRef>(
        {"", "", "noalias", "noalias", "readonly", "captures(none)"});
    bool IsOnCall = Rng.oneIn(3);
    Arguments.push_back(
        formatv("ptr {0} {1}", IsOnCall ? Attribute : "", Given.Name));
    Given.Name = fresh();
    Parameters.push_back(
        formatv("ptr {0} {1}", IsOnCall ? "" : Attribute, Given.Name));
    Given.BasedOn.insert(AllParameters.size());
    AllParameters.push_back({Attribute});
    Inside.push_back(Given);
  }
  if (Rng.oneIn(3))
    Inside.push_back({"@data"});

  std::string Callee;
  statements(Callee, Inside, Depth + 1);
  Pointer Result = pickFrom(Inside);
  Text += formatv("define ptr @f{0}({1}) {{\n{2}ret ptr {3}\n}\n", First,
                  join(Parameters, ", "), Callee, Result.Name);
  AllParameters[First].IsActive = AllParameters[First + 1].IsActive = false;
  Result.Name = fresh();
  Body += formatv("{0} = call ptr @f{1}({2})\n", Result.Name, First,
                  join(Arguments, ", "));
  return Result;
}

void ProgramWriter::statements(std::string &Body,
                               std::vector<Pointer> &Pointers, unsigned Depth) {
  for (uint64_t Left = 2 + Rng.below(5); Left != 0; --Left) {
    Pointer Chosen = pickFrom(Pointers);
    size_t Box = Rng.below(2);
    switch (Rng.below(8)) {
    case 0:
      Pointers.push_back({fresh(), Chosen.Offset + 2, Chosen.BasedOn});
      Body += formatv("{0} = getelementptr i8, ptr {1}, i64 2\n",
                      Pointers.back().Name, Chosen.Name);
      break;
    case 1:
      Body += formatv("store ptr {0}, ptr {1}\n", Chosen.Name, box(Box));
      Boxes[Box] = Chosen;
      break;
    case 2:
      Pointers.push_back({fresh(), Boxes[Box].Offset, Boxes[Box].BasedOn});
      Body +=
          formatv("{0} = load ptr, ptr {1}\n", Pointers.back().Name, box(Box));
      break;
    case 3:
      Body += formatv("call void @llvm.memcpy(ptr {0}, ptr {1}, i64 8, i1 0)\n",
                      box(Box), box(1 - Box));
      Boxes[Box] = Boxes[1 - Box];
      break;
    case 4:
    case 5:
      if (Depth != 3)
        Pointers.push_back(call(Body, Pointers, Depth));
      break;
    default:
      access(Body, Chosen);
    }
  }
}

TEST(AttributeMonitor, AgreesWithThePlainRules) {
  constexpr unsigned Programs = 3000;
  unsigned Undefined = 0;
  for (unsigned Seed = 0; Seed != Programs; ++Seed) {
    ProgramWriter Written(Seed);
    auto Loaded = load(Written.Text);
    Undefined += Written.IsUndefined;
    using enum exec::Tier;
    for (exec::Tier Speed : {Plain, Handlers, CompileAll}) {
      exec::Interpreter Program(*Loaded, {.Speed = Speed});
      // The second run finds the frames that let calls take the fast path.
      for (bool Record : {true, false, false})
        ASSERT_EQ(Program
                      .call(*Loaded->module().getFunction("entry"), {},
                            {.Record = Record})
                      .How,
                  Written.IsUndefined ? exec::Outcome::Ending::Undefined
                                      : exec::Outcome::Ending::Exited)
            << Written.Text;
    }
  }
  // Both kinds must be common for the test to mean anything.
  EXPECT_GT(Undefined, Programs / 5);
  EXPECT_LT(Undefined, Programs - (Programs / 5));
}

TEST(ByteSet, AgreesWithASetOfAddresses) {
  Random Rng(1);
  for (int Round = 0; Round != 300; ++Round) {
    exec::ByteSet Bytes;
    std::set<uint64_t> Model, Visited;
    for (int Step = 0; Step != 8; ++Step) {
      exec::ByteRange Range{Rng.below(400), Rng.below(Rng.oneIn(2) ? 150 : 9)};
      auto First = Model.lower_bound(Range.Address),
           End = Model.lower_bound(Range.Address + Range.Size);
      ASSERT_EQ(Bytes.firstPresent(Range),
                First == End ? std::nullopt : std::optional(*First));
      ASSERT_EQ(Bytes.containsAll(Range),
                uint64_t(std::distance(First, End)) == Range.Size);
      Bytes.insert(Range);
      for (uint64_t Offset = 0; Offset != Range.Size; ++Offset)
        Model.insert(Range.Address + Offset);
    }
    Bytes.forEach([&](uint64_t Address) { Visited.insert(Address); });
    ASSERT_EQ(Visited, Model);
  }
}

} // namespace
