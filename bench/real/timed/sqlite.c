// Fills two tables of a database in memory, indexes them, and joins them.

#include <sqlite3.h>
#include <stdio.h>

static int printRow(void *Unused, int Count, char **Values, char **Names) {
  for (int Index = 0; Index != Count; ++Index)
    printf("%s%c", Values[Index], Index + 1 == Count ? '\n' : ' ');
  return 0;
}

int main(void) {
  sqlite3 *Database = NULL;
  sqlite3_open(":memory:", &Database);
  int Status = sqlite3_exec(
      Database,
      "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT, kind INT);"
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT "
      "60000) INSERT INTO item SELECT i, 'n' || (i * 7919 % 10007), i % 97 "
      "FROM n;"
      "CREATE INDEX by_name ON item(name);"
      "CREATE TABLE sale AS SELECT id * 31 % 60000 AS item, id / 7.0 AS price "
      "FROM item;"
      "SELECT kind, count(*), round(sum(price)), max(name) FROM sale JOIN item "
      "ON item.id = sale.item GROUP BY kind ORDER BY 3 DESC LIMIT 5;"
      "UPDATE item SET name = upper(name) WHERE name LIKE 'n1%';"
      "SELECT count(DISTINCT name) FROM item;",
      printRow, NULL, NULL);
  sqlite3_close(Database);
  return Status;
}
