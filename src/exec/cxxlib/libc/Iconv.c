// iconv between ASCII, Latin-1 and the forms of Unicode that have no byte order
// mark.

#include "Internal.h"
#include <errno.h>
#include <iconv.h>
#include <langinfo.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
  const char *Names[4];
  /// The bytes of one code unit.
  unsigned Unit;
  uint32_t Last;
  bool IsBigEndian;
} Encoding;

constexpr uint32_t LastUnicode = 0x10FFFF;

static const Encoding Encodings[] = {
    {{"ASCII", "US-ASCII", "ANSI_X3.4-1968"}, 1, 0x7F, false},
    {{"ISO-8859-1", "ISO8859-1", "LATIN1"}, 1, 0xFF, false},
    {{"UTF-8", "UTF8"}, 1, LastUnicode, false},
    {{"UTF-16LE", "UTF16LE"}, 2, LastUnicode, false},
    {{"UTF-16BE", "UTF16BE"}, 2, LastUnicode, true},
    {{"UTF-32LE", "UCS-4LE"}, 4, LastUnicode, false},
    {{"UTF-32BE", "UCS-4BE", "UCS-4"}, 4, LastUnicode, true},
    {{"WCHAR_T"}, 4, LastUnicode, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__}};

typedef struct {
  const Encoding *From, *To;
  /// Whether it has a suffix such as //TRANSLIT.
  bool IsLenient;
} Converter;

static const Encoding *findEncoding(const char *Name) {
  if (!*Name || *Name == '/')
    Name = nl_langinfo(CODESET);
  size_t Length = strcspn(Name, "/");
  for (size_t Index = 0; Index != sizeof Encodings / sizeof *Encodings; ++Index)
    for (const char *const *Each = Encodings[Index].Names; *Each; ++Each)
      if (strncasecmp(*Each, Name, Length) == 0 && !(*Each)[Length])
        return &Encodings[Index];
  __irwhy_unsupported("this encoding in iconv_open");
}

iconv_t iconv_open(const char *To, const char *From) {
  Converter *New = malloc(sizeof *New);
  *New = (Converter){findEncoding(From), findEncoding(To), strchr(To, '/')};
  return New;
}

int iconv_close(iconv_t Handle) {
  free(Handle);
  return 0;
}

static unsigned shiftOfByte(const Encoding *Form, unsigned Index) {
  return 8 * (Form->IsBigEndian ? Form->Unit - 1 - Index : Index);
}

static uint32_t unitAt(const Encoding *Form, const char *Bytes) {
  uint32_t Unit = 0;
  for (unsigned Index = 0; Index != Form->Unit; ++Index)
    Unit |= (uint32_t)(uint8_t)Bytes[Index] << shiftOfByte(Form, Index);
  return Unit;
}

/// Returns the size. \p To has room for four bytes.
static unsigned encode(const Encoding *Form, uint32_t Wide, char *To) {
  uint32_t Units[4] = {Wide};
  unsigned Count = 1;
  if (Form->Unit == 2 && Wide > 0xFFFF) {
    Units[0] = 0xD800 + ((Wide - 0x10000) >> 10);
    Units[Count++] = 0xDC00 + (Wide & 0x3FF);
  } else if (Form->Unit == 1 && Form->Last == LastUnicode && Wide > 0x7F) {
    Count = 2 + (Wide > 0x7FF) + (Wide > 0xFFFF);
    for (unsigned Index = Count - 1; Index != 0; --Index, Wide >>= 6)
      Units[Index] = 0x80 | (Wide & 0x3F);
    Units[0] = 0xFF00 >> Count | Wide;
  }
  for (unsigned Index = 0; Index != Count * Form->Unit; ++Index)
    To[Index] = (char)(Units[Index / Form->Unit] >>
                       shiftOfByte(Form, Index % Form->Unit));
  return Count * Form->Unit;
}

/// Returns the size, or an errno that is negated.
static int decode(const Encoding *Form, const char *Bytes, size_t Left,
                  uint32_t *Wide) {
  unsigned Size = Form->Unit;
  if (Left < Size)
    return -EINVAL;
  *Wide = unitAt(Form, Bytes);
  if (Size == 2 && *Wide >> 10 == 0xD800 >> 10) {
    Size = 4;
    if (Left < Size)
      return -EINVAL;
    *Wide =
        0x10000 + ((*Wide & 0x3FF) << 10 | (unitAt(Form, Bytes + 2) & 0x3FF));
  } else if (Size == 1 && Form->Last == LastUnicode && *Wide > 0xC1 &&
             *Wide < 0xF8) {
    Size = 2 + (*Wide > 0xDF) + (*Wide > 0xEF);
    *Wide &= 0x7F >> Size;
    for (unsigned Index = 1; Index != Size; ++Index) {
      if (Index == Left)
        return -EINVAL;
      if ((Bytes[Index] & 0xC0) != 0x80)
        return -EILSEQ;
      *Wide = *Wide << 6 | (Bytes[Index] & 0x3F);
    }
  }
  // Only one sequence stands for each character.
  char Again[4];
  bool IsValid = *Wide <= Form->Last && *Wide >> 11 != 0xD800 >> 11 &&
                 encode(Form, *Wide, Again) == Size &&
                 memcmp(Again, Bytes, Size) == 0;
  return IsValid ? (int)Size : -EILSEQ;
}

size_t iconv(iconv_t Handle, char **From, size_t *Left, char **To,
             size_t *Room) {
  const Converter *Own = Handle;
  while (From && *From && *Left != 0) {
    uint32_t Wide = 0;
    int Taken = decode(Own->From, *From, *Left, &Wide);
    int Error = Taken < 0 ? -Taken : Wide > Own->To->Last ? EILSEQ : 0;
    if (Error == EILSEQ && Own->IsLenient)
      __irwhy_unsupported("what //TRANSLIT and //IGNORE do in iconv");
    char Bytes[4];
    unsigned Size = Error ? 0 : encode(Own->To, Wide, Bytes);
    if (Error || Size > *Room) {
      errno = Error ? Error : E2BIG;
      return -1;
    }
    *To = mempcpy(*To, Bytes, Size);
    *Room -= Size;
    *From += Taken;
    *Left -= Taken;
  }
  return 0;
}
