// Recursion, with an array and an out-parameter on the stack.
int printf(const char *, ...);

enum { Size = 9 };

static void place(const int *Above, int Row, int *Count) {
  int Columns[Size];
  for (int I = 0; I < Row; ++I)
    Columns[I] = Above[I];
  *Count += Row == Size;
  for (int Column = 0; Row < Size && Column < Size; ++Column) {
    int Safe = 1;
    for (int I = 0; Safe && I < Row; ++I) {
      int Apart = Columns[I] - Column;
      Safe = Apart != 0 && Apart != Row - I && Apart != I - Row;
    }
    Columns[Row] = Column;
    if (Safe)
      place(Columns, Row + 1, Count);
  }
}

int main(void) {
  int Count = 0;
  place(0, 0, &Count);
  printf("%d\n", Count);
}
