// Floating point on a grid.
int printf(const char *, ...);

enum { Side = 100 };
static double Grids[2][Side][Side];

int main(void) {
  for (int X = 0; X < Side; ++X)
    Grids[0][0][X] = Grids[1][0][X] = 1000;
  for (int Step = 0; Step < 40; ++Step) {
    double (*From)[Side] = Grids[Step % 2], (*To)[Side] = Grids[1 - Step % 2];
    for (int Y = 1; Y < Side - 1; ++Y)
      for (int X = 1; X < Side - 1; ++X)
        To[Y][X] = (From[Y - 1][X] + From[Y + 1][X] + From[Y][X - 1] +
                    From[Y][X + 1]) /
                   4;
  }
  printf("%d\n", (int)Grids[0][5][Side / 2]);
}
