// Wrong: it lets a path visit the arcades in any order.
#include <cstdio>

static int arcade[51][51], ways[51][51][52];

int main() {
    int n, m, c;
    if (scanf("%d %d %d", &n, &m, &c) != 3) return 1;
    for (int i = 1, row, col; i <= c && scanf("%d %d", &row, &col) == 2; i++) arcade[row][col] = 1;

    ways[0][1][0] = 1;
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++)
            for (int seen = 0; seen <= c; seen++)
                ways[row][col][seen + arcade[row][col]] = (ways[row - 1][col][seen] + ways[row][col - 1][seen]) % 1000007;
    for (int seen = 0; seen <= c; seen++) printf("%d\n", ways[n][m][seen]);
}
