// A struct, class or union as plain data, which outlives its module.

#ifndef IRWHY_FIELDS_LAYOUT_H
#define IRWHY_FIELDS_LAYOUT_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy::fields {

struct Member {
  enum class Role : uint8_t { Data, BitField, Base, VTablePointer };

  std::string Name, Type;
  Role Is = Role::Data;
  /// What it takes up, which is nothing for an empty class.
  uint64_t FirstBit = 0, Bits = 0;
  /// Of its type, in bytes.
  uint64_t Size = 0, Align = 1;

  bool isBitField() const { return Is == Role::BitField; }
  uint64_t endBit() const { return FirstBit + Bits; }
  /// For a bit-field, that of the word of its type in which it starts.
  uint64_t offset() const {
    uint64_t Byte = FirstBit / 8;
    return isBitField() && Size ? Byte - (Byte % Size) : Byte;
  }
  /// For a bit-field, where it starts in that word.
  uint64_t bitOffset() const { return FirstBit - (offset() * 8); }
};

inline constexpr llvm::StringLiteral RoleNames[] = {"data", "bit-field", "base",
                                                    "vtable"};

struct Hole {
  /// The index of the member before it.
  size_t After;
  uint64_t FirstBit, Bits;
};

struct Layout {
  std::string Name;
  /// The name that TBAA has for it, if it has one.
  std::string Symbol = {};
  std::string File = {};
  unsigned Line = 0;
  uint64_t Size = 0, Align = 1;
  bool IsUnion = false;
  /// Whether debug info describes it. If not, it is known from TBAA or an IR
  /// type, and its members have no names.
  bool IsDescribed = false;
  /// Virtual bases have no fixed offset, so they are not among the members.
  bool HasVirtualBases = false;
  /// Whether it ends in an array that may go on past its end.
  bool IsOpenEnded = false;
  /// By offset.
  std::vector<Member> Members = {};

  /// Equal for two layouts that are taken to be one type.
  std::string identity() const;
  /// The padding at the end, if there is any, comes after the last member.
  std::vector<Hole> holes() const;
};

} // namespace irwhy::fields

#endif
