// Decodes the image that is named on the command line, and prints a checksum.

#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

int main(int Count, char **Words) {
  int Width = 0, Height = 0, Channels = 0;
  stbi_uc *Pixels =
      Count > 1 ? stbi_load(Words[1], &Width, &Height, &Channels, 4) : NULL;
  if (!Pixels)
    return 2;
  unsigned Sum = 0;
  for (int Index = 0; Index != 4 * Width * Height; ++Index)
    Sum = (Sum * 31) + Pixels[Index];
  printf("%d by %d, %d channels, checksum %08x\n", Width, Height, Channels,
         Sum);
  stbi_image_free(Pixels);
  return 0;
}
