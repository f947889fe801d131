// Most of the library exists for both char and wchar_t. A source that includes
// this is compiled once for each.

#ifndef IRWHY_EXEC_CXXLIB_CHAR_H
#define IRWHY_EXEC_CXXLIB_CHAR_H

#ifdef IRWHY_WIDE
using Char = wchar_t;
#define TEXT(Literal) L##Literal
#else
using Char = char;
#define TEXT(Literal) Literal
#endif

#endif
