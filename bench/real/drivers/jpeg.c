// Saves a pattern as a JPEG, and prints what stb_image's SSE2 decoder reads
// back.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

int main(void) {
  static unsigned char Pattern[96 * 64 * 3];
  for (unsigned At = 0; At < sizeof Pattern; ++At)
    Pattern[At] = At * At / 97;
  stbi_write_jpg("pattern.jpg", 96, 64, 3, Pattern, 80);
  int Width, Height, Channels;
  unsigned char *Read = stbi_load("pattern.jpg", &Width, &Height, &Channels, 4);
  for (int At = 0; At < Width * Height * 4; ++At)
    printf("%02x%s", Read[At], At % 32 == 31 ? "\n" : "");
  stbi_image_free(Read);
}
