// Evaluates the script that is named on the command line, and prints its value.

#include <duktape.h>
#include <stdio.h>

int main(int Count, char **Words) {
  static char Script[1 << 16];
  FILE *File = Count > 1 ? fopen(Words[1], "rb") : NULL;
  if (!File)
    return 2;
  size_t Size = fread(Script, 1, sizeof(Script), File);
  fclose(File);

  duk_context *Context = duk_create_heap_default();
  int Status = duk_peval_lstring(Context, Script, Size);
  puts(duk_safe_to_string(Context, -1));
  duk_destroy_heap(Context);
  return Status;
}
