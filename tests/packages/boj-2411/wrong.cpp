// Wrong: it counts the paths that collect the most items, even where those are not all of them.
#include <algorithm>
#include <cstdio>

static int kind[101][101], most[101][101];
static unsigned long long ways[101][101];

int main() {
    int n, m, items, obstacles;
    if (scanf("%d %d %d %d", &n, &m, &items, &obstacles) != 4) return 1;
    for (int i = 0, row, col; i < items + obstacles && scanf("%d %d", &row, &col) == 2; i++)
        kind[row][col] = i < items ? 1 : -1;

    ways[0][1] = 1;
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++) {
            if (kind[row][col] < 0) continue;
            int best = std::max(most[row - 1][col], most[row][col - 1]);
            if (most[row - 1][col] == best) ways[row][col] += ways[row - 1][col];
            if (most[row][col - 1] == best) ways[row][col] += ways[row][col - 1];
            if (ways[row][col]) most[row][col] = best + kind[row][col];
        }
    printf("%llu\n", ways[n][m]);
}
