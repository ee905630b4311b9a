// A path meets each antidiagonal once, so an item shuts every other cell of its own.
#include <cstdio>

static bool shut[101][101];
static unsigned long long ways[101][101];

int main() {
    int n, m, items, obstacles;
    if (scanf("%d %d %d %d", &n, &m, &items, &obstacles) != 4) return 1;
    for (int i = 0, row, col; i < items + obstacles && scanf("%d %d", &row, &col) == 2; i++)
        for (int r = 1; r <= n; r++) {
            int c = row + col - r;
            if (1 <= c && c <= m && (i < items) == (r != row)) shut[r][c] = true;
        }

    ways[0][1] = 1;
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++)
            if (!shut[row][col]) ways[row][col] = ways[row - 1][col] + ways[row][col - 1];
    printf("%llu\n", ways[n][m]);
}
